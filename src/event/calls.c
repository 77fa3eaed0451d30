#include "event/calls.h"

#include "base/warnings.h"
#include "event/listeners.h"
#include "event/overhead.h"
#include "event/overlap.h"
#include "event/recorder.h"
#include "event/work.h"

static PLogErr begin_under(struct plog_thread *thread, struct plog_node *parent, PLogEvent event) {
    struct plog_slot *slot = &thread->slots[event];
    struct plog_node *node = plog_tree_child(thread, parent, PLOG_NODE_EVENT, &plog_events, event);
    if (!node) {
        plog_overlap_suppress(slot);
        return PLOG_ERR_LIMIT;
    }
    if (PLOG_LOAD(node->dormant))
        plog_tree_wake(thread, node);
    if (slot->loose)
        plog_overlap_begin(slot, node);
    slot->recent = node;
    PLOG_OWNER_ADD(node->calls, 1);
    plog_thread_open_and_notify(thread, node, plog_thread_now(thread));
    return PLOG_SUCCESS;
}

static PLOG_NOINLINE PLogErr begin_in_any_case(PLogEvent event) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return PLOG_SUCCESS;
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, "PLogEventBegin", event);
    struct plog_slot *slot = plog_tree_slot(thread, event);
    if (!slot) {
        thread->unslotted++;
        return PLOG_ERR_LIMIT;
    }
    struct plog_node *parent = PLOG_LOAD(thread->current);
    bool needs_anchor = parent->key == PLOG_ANCHOR_KEY;
    if (needs_anchor)
        parent = PLOG_LOAD(plog_stage_cell);
    if (!parent || plog_thread_is_frozen(thread) || plog_event_is_off(thread, event)) {
        plog_overlap_suppress(slot);
        plog_overhead_add(thread, plog_thread_is_frozen(thread) ? 0 : PLOG_COST_OF_DEACTIVATED_CALL);
        return PLOG_SUCCESS;
    }
    return begin_under(thread, needs_anchor ? plog_tree_anchor(thread, parent) : parent, event);
}

PLOG_NOINLINE PLogErr plog_call_begin_timed(PLogEvent event) {
    return plog_call_try_begin(event, PLOG_MODE_TRACED) ? PLOG_SUCCESS : begin_in_any_case(event);
}

static PLOG_NOINLINE PLogErr begin_reviewed(struct plog_node *node, PLogEvent event) {
    plog_budget_before_timed(plog_self, node);
    return plog_call_try_begin(event, PLOG_MODE_BUDGETED) ? PLOG_SUCCESS : begin_in_any_case(event);
}

PLOG_NOINLINE PLogErr plog_call_begin_general(PLogEvent event) {
    struct plog_thread *thread = plog_self;
    struct plog_node *node =
        plog_call_known_node(thread, event, PLOG_MODE_BUDGETED, PLOG_MODES_OF_THINNING ^ PLOG_MODE_BUDGETED);
    if (PLOG_UNLIKELY(!node || node->is_mpi_call))
        return plog_call_begin_timed(event);
    if (PLOG_UNLIKELY(node->countdown <= 1))
        return begin_reviewed(node, event);
    plog_budget_begin_untimed(thread, node);
    return PLOG_SUCCESS;
}

static struct plog_node *innermost_on_stack(const struct plog_thread *thread, PLogEvent event) {
    struct plog_node *node = PLOG_LOAD(thread->current);
    while (node && node->key != event)
        node = plog_node_below(node);
    return node;
}

PLogErr plog_warn_lone_end(const char *name) {
    return plog_warn(PLOG_ERR_END_WITHOUT_BEGIN, name, "was ended without a begin on that thread; the end is ignored");
}

/* Sets `*ended` to the node of the call that ended, if that call was recorded. If `now` is 0, the clock is read when it
 * is needed. */
static PLogErr end_on(struct plog_thread *thread, PLogEvent event, int64_t now, struct plog_node **ended) {
    struct plog_slot *slot = event < thread->slot_count ? &thread->slots[event] : NULL;
    if (slot && slot->suppressed) {
        slot->suppressed--;
        slot->loose--;
    } else if (slot && slot->detached) {
        *ended = plog_overlap_end_detached(thread, slot, now ? now : plog_thread_now(thread));
    } else if ((*ended = innermost_on_stack(thread, event))) {
        plog_overlap_close(thread, *ended, now ? now : plog_thread_now(thread));
    } else if (thread->unslotted) {
        thread->unslotted--;
    } else {
        return plog_warn_lone_end(plog_registry_name(&plog_events, event));
    }
    return PLOG_SUCCESS;
}

static PLogErr end_call(const char *call, PLogEvent event, struct plog_node **ended) {
    *ended = NULL;
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return PLOG_SUCCESS;
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, call, event);
    return end_on(thread, event, 0, ended);
}

void plog_call_end_at(struct plog_thread *thread, PLogEvent event, int64_t now) {
    struct plog_node *ended;
    end_on(thread, event, now, &ended);
}

static PLOG_NOINLINE PLogErr end_in_any_case(PLogEvent event) {
    struct plog_node *ended;
    return end_call("PLogEventEnd", event, &ended);
}

/* Whatever comes before the reading of the clock is multiplied by the call's weight. */
static PLOG_NOINLINE struct plog_node *end_chosen(struct plog_thread *thread, struct plog_node *node) {
    bool has_counter = !(PLOG_LOAD(thread->mode) & PLOG_MODE_OTHER_CLOCK);
    plog_thread_close_and_notify(thread, node, has_counter ? plog_thread_fast_now(thread) : plog_thread_now(thread));
    return node;
}

/* Returns the node that it closed, or null if the general path is needed. */
PLOG_ALWAYS_INLINE struct plog_node *try_end_under_budget(PLogEvent event) {
    struct plog_thread *thread = plog_self;
    if (PLOG_UNLIKELY(
            !plog_call_is_in_lane(thread, event, PLOG_MODE_BUDGETED, PLOG_MODES_OF_THINNING ^ PLOG_MODE_BUDGETED)))
        return NULL;
    struct plog_node *node = PLOG_LOAD(thread->current);
    if (PLOG_UNLIKELY(node->key != event || thread->slots[event].loose))
        return NULL;
    if (PLOG_UNLIKELY(plog_node_is_open(node)))
        return thread->chosen == node ? end_chosen(thread, node) : plog_call_try_end(event, PLOG_MODE_BUDGETED);
    PLOG_STORE(thread->current, node->parent);
    return node;
}

PLOG_NOINLINE PLogErr plog_call_end_general(PLogEvent event) {
    bool has_ended = PLOG_LIKELY(try_end_under_budget(event)) || plog_call_try_end(event, PLOG_MODE_TRACED);
    return has_ended ? PLOG_SUCCESS : end_in_any_case(event);
}

PLogErr(PLogEventBegin)(PLogEvent event) {
    return plog_call_begin(event);
}

PLogErr(PLogEventEnd)(PLogEvent event) {
    return plog_call_end(event);
}

PLogErr PLogEventEndWith(PLogEvent event, int64_t calls, double quantity) {
    struct plog_node *node = plog_call_try_end(event, 0);
    node = PLOG_LIKELY(node) ? node : try_end_under_budget(event);
    /* Listeners read the call's work from the thread's totals as the call closes, so add the quantity first. */
    if ((node || plog_recorder_enter()) && plog_is_amount(quantity))
        plog_self->declared[METRIC_QUANTITY] += quantity;
    PLogErr error = node ? PLOG_SUCCESS : end_call(__func__, event, &node);
    if (!node)
        return error;
    if (calls >= 0)
        PLOG_OWNER_ADD(node->extra_calls, (double)(calls - 1));
    if (PLOG_UNLIKELY(plog_thread_is_traced(plog_self)) && calls >= 0 && calls != 1 && node->outermost)
        plog_listeners_note_number(plog_self, PLOG_RECORD_CALLS, event, calls);
    plog_node_add(node, METRIC_QUANTITY, plog_is_amount(quantity) ? quantity : 0);
    return calls >= 0 && plog_is_amount(quantity) ? PLOG_SUCCESS : plog_warn_bad_amount(__func__);
}

PLogErr PLogEventIsOpen(PLogEvent event, bool *open) {
    if (!open)
        return plog_warn_null(__func__);
    *open = false;
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, __func__, event);
    const struct plog_thread *thread = plog_self ? plog_recorder_enter() : NULL;
    *open = thread && event < thread->slot_count && (thread->slots[event].loose || innermost_on_stack(thread, event));
    return PLOG_SUCCESS;
}
