#include "event/wrapped.h"

#include "event/calls.h"
#include "event/listeners.h"
#include "event/overhead.h"
#include "event/recorder.h"
#include "event/work.h"

_Atomic(const struct plog_mpi_world *) plog_wrapped_world;
static _Atomic(const struct plog_mpi_listener *) the_listener, active_listener;

void plog_wrapped_listen(const struct plog_mpi_listener *listener, bool on) {
    the_listener = listener;
    active_listener = on ? listener : NULL;
}

PLOG_ALWAYS_INLINE struct plog_intent *tell_of_begin(struct plog_thread *thread, const struct plog_node *node,
                                                     const void *caller, const void *frame, const void *inside) {
    const struct plog_mpi_listener *listener = PLOG_ACQUIRE(active_listener);
    plog_overhead_add(thread,
                      (node ? PLOG_COST_OF_WRAPPER : PLOG_COST_OF_EXCLUDED_CALL) + (listener ? PLOG_COST_OF_SITE : 0));
    return listener ? listener->began(thread, node, caller, frame, inside) : NULL;
}

PLOG_ALWAYS_INLINE void tell_of_end(const struct plog_wrapped_call *call, const struct plog_node *node,
                                    const struct plog_traffic *traffic, int64_t now) {
    if (call->intent)
        PLOG_LOAD(the_listener)->ended(call->intent, node, traffic, now);
}

void plog_wrapped_moved(const struct plog_wrapped_call *call, const struct plog_transfer *transfer) {
    if (call->intent)
        PLOG_LOAD(the_listener)->moved(call->intent, transfer);
}

PLOG_ALWAYS_INLINE void open_counter(struct plog_node *counter, int64_t now) {
    PLOG_OWNER_ADD(counter->calls, 1);
    PLOG_OWNER_ADD(counter->ticks, -now);
}

static void open_general(struct plog_thread *thread, struct plog_wrapped_call *call, PLogEvent event, PLogEvent counter,
                         const void *caller) {
    call->run = PLOG_LOAD(thread->run);
    call->is_traced = plog_thread_is_traced(thread);
    if (!event || plog_thread_is_frozen(thread) || plog_event_is_off(thread, event)) {
        if (call->is_traced)
            plog_thread_now(thread);
        return;
    }
    const struct plog_node *parent = PLOG_LOAD(thread->current);
    call->event = event;
    thread->mpi_caller = caller;
    plog_call_begin_timed(event);
    struct plog_node *node = PLOG_LOAD(thread->current);
    if (node == parent || node->key != event)
        return;
    call->node = node;
    call->counter = counter ? plog_tree_child(thread, node, PLOG_NODE_COUNTER, &plog_events, counter) : NULL;
    if (call->counter)
        open_counter(call->counter, PLOG_LOAD(node->began));
}

static PLOG_NOINLINE void begin_general(struct plog_wrapped_call *call, PLogEvent event, PLogEvent counter,
                                        const void *caller, const void *frame, const void *inside) {
    *call = (struct plog_wrapped_call){0};
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return;
    open_general(thread, call, event, counter, caller);
    call->intent = tell_of_begin(thread, call->node, caller, frame, inside);
}

void plog_wrapped_begin(struct plog_wrapped_call *call, PLogEvent event, PLogEvent counter, const void *caller,
                        const void *frame) {
    const void *inside = __builtin_return_address(0);
    struct plog_thread *thread = plog_self;
    struct plog_node *node = plog_call_known_node(thread, event, 0, PLOG_MODE_BUDGETED);
    struct plog_node *leaf = node && counter ? node->first_child : NULL;
    if (leaf && PLOG_UNLIKELY(leaf->key != plog_key(PLOG_NODE_COUNTER, counter)))
        leaf = plog_tree_find(thread, node, plog_key(PLOG_NODE_COUNTER, counter));
    if (PLOG_UNLIKELY(!node || (counter && !leaf))) {
        begin_general(call, event, counter, caller, frame, inside);
        return;
    }
    int64_t now = plog_thread_fast_now(thread);
    *call = (struct plog_wrapped_call){node, leaf, event, .run = PLOG_LOAD(thread->run)};
    PLOG_OWNER_ADD(node->calls, 1);
    plog_thread_open(thread, node, now);
    if (leaf)
        open_counter(leaf, now);
    call->intent = tell_of_begin(thread, node, caller, frame, inside);
}

static PLOG_NOINLINE bool passes_as_excluded(struct plog_untimed_poll *poll, PLogEvent event) {
    struct plog_thread *thread = plog_self;
    if (!plog_thread_has_mode(thread, 0, PLOG_MODES_OF_THINNING) || !plog_event_is_off(thread, event))
        return false;
    const struct plog_mpi_listener *listener = PLOG_ACQUIRE(active_listener);
    if (listener)
        listener->missed(thread);
    plog_overhead_add(thread, PLOG_COST_OF_EXCLUDED_POLL);
    poll->node = NULL;
    return true;
}

/* A chosen poll takes the same short way as those that it stands for, so that it lasts as long. A few take the long way
 * instead, and stand for no other, so that a snapshot knows which requests a loop is waiting for. */
static PLOG_NOINLINE bool begin_chosen(struct plog_untimed_poll *poll, const struct plog_mpi_listener *listener,
                                       const void *caller, const void *frame) {
    enum { CHOICES_PER_LONG_WAY = 31 };
    struct plog_thread *thread = plog_self;
    struct plog_node *node = poll->node;
    bool may_be_chosen = node->countdown && PLOG_LOAD(node->calls) % CHOICES_PER_LONG_WAY != 0;
    if (may_be_chosen || !node->countdown)
        plog_budget_before_timed(thread, node);
    if (thread->chosen != node)
        return false;
    node->countdown++;
    if (listener && !listener->polls(poll, caller, frame, thread)) {
        node->countdown--;
        thread->chosen = NULL;
        return false;
    }
    if (!listener)
        plog_wrapped_count_untimed(thread, node);
    plog_thread_now(thread);
    return true;
}

/* A poll fills only one of TRUST's counters, which is its node's first child. */
bool plog_wrapped_begin_untimed(struct plog_untimed_poll *poll, PLogEvent event, const void *caller,
                                const void *frame) {
    struct plog_thread *thread = plog_self;
    struct plog_node *node = plog_call_known_node(thread, event, 0, PLOG_MODES_OF_THINNING);
    if (PLOG_UNLIKELY(!node))
        return passes_as_excluded(poll, event);
    const struct plog_mpi_listener *listener = PLOG_ACQUIRE(active_listener);
    struct plog_node *counter = node->first_child;
    if (PLOG_UNLIKELY(!counter || plog_node_type(counter) != PLOG_NODE_COUNTER))
        return false;
    poll->node = node;
    poll->site = NULL;
    if (PLOG_UNLIKELY(node->countdown <= 1))
        return begin_chosen(poll, listener, caller, frame);
    if (listener)
        return listener->polls(poll, caller, frame, thread);
    plog_wrapped_count_untimed(thread, node);
    return true;
}

PLOG_ALWAYS_INLINE void take_back(const struct plog_untimed_poll *poll) {
    PLOG_OWNER_ADD(poll->node->calls, -1);
    PLOG_OWNER_ADD(poll->node->first_child->calls, -1);
    if (poll->site)
        PLOG_LOAD(the_listener)->unpolled(poll->site);
}

/* The poll was chosen, or else a callback of the program's has used PLog meanwhile. Its run may then be over. */
static PLOG_NOINLINE void end_timed(const struct plog_untimed_poll *poll, bool has_found) {
    struct plog_thread *thread = plog_recorder_enter();
    struct plog_node *node = thread ? PLOG_LOAD(thread->current) : NULL;
    while (node && node != poll->node)
        node = plog_node_below(node);
    if (!node)
        return;
    int64_t now = plog_thread_now(thread);
    int64_t ticks = now - PLOG_LOAD(node->began) + plog_budget_settle(thread, node, now);
    PLOG_OWNER_ADD(node->first_child->ticks, ticks);
    if (poll->site)
        PLOG_LOAD(the_listener)->timed(thread, poll->site, ticks, now, has_found);
    plog_call_end_at(thread, node->key, now);
    if (has_found)
        take_back(poll);
}

void plog_wrapped_end_untimed(const struct plog_untimed_poll *poll, bool has_found) {
    struct plog_thread *thread = plog_self;
    const struct plog_node *node = poll->node;
    if (PLOG_UNLIKELY(!plog_thread_is_up_to_date(thread) || node != PLOG_LOAD(thread->current) ||
                      plog_node_is_open(node))) {
        end_timed(poll, has_found);
        return;
    }
    PLOG_STORE(thread->current, node->parent);
    if (PLOG_UNLIKELY(has_found))
        take_back(poll);
}

void plog_wrapped_note(const struct plog_wrapped_call *call, const struct plog_record *record, bool is_late) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread || call->run != PLOG_LOAD(thread->run))
        return;
    /* A persistent request may outlast the pause in which it is created, so it is recorded even then. */
    bool is_paused = plog_thread_is_frozen(thread) || !PLOG_LOAD(plog_stage_cell);
    if (is_paused && !call->node && !(record->id & PLOG_NOTE_PREPARED))
        return;
    if (is_late)
        plog_thread_now(thread);
    plog_listeners_note(thread, record);
}

/* With a null `node`, the traffic goes to whichever node is open. */
PLOG_ALWAYS_INLINE void add(struct plog_thread *thread, struct plog_node *node, enum plog_metric metric,
                            double amount) {
    if (node)
        plog_work_add_to(thread, node, metric, amount);
    else
        plog_work_add(thread, metric, amount);
}

PLOG_ALWAYS_INLINE void add_traffic(struct plog_thread *thread, struct plog_node *node,
                                    const struct plog_traffic *traffic) {
    if (traffic->sends > 0) {
        add(thread, node, METRIC_MESSAGES, traffic->sends);
        add(thread, node, METRIC_BYTES, traffic->sent_bytes);
    }
    if (traffic->receives > 0) {
        add(thread, node, METRIC_RECEIVES, traffic->receives);
        add(thread, node, METRIC_RECEIVED_BYTES, traffic->received_bytes);
    }
    if (traffic->reductions > 0)
        add(thread, node, METRIC_REDUCTIONS, traffic->reductions);
}

/* Unlike traffic, a quantity never goes to a parent, whose own quantity may be in another unit. As in TRUST, a
 * counter's quantity is the bytes that it moved. */
PLOG_ALWAYS_INLINE void add_quantity_and_close_counter(const struct plog_wrapped_call *call,
                                                       const struct plog_traffic *traffic, int64_t now) {
    struct plog_node *counter = call->counter;
    if (traffic->quantity > 0)
        plog_node_add(call->node, METRIC_QUANTITY, traffic->quantity);
    if (!counter)
        return;
    /* Whether the call involved only this rank is known only afterwards, so the counter's begin is undone. */
    if (PLOG_UNLIKELY(traffic->is_local)) {
        PLOG_OWNER_ADD(counter->calls, -1);
        PLOG_OWNER_ADD(counter->ticks, PLOG_LOAD(call->node->began));
        return;
    }
    plog_node_add(counter, METRIC_QUANTITY,
                  traffic->quantity + (counter->counts_receives ? traffic->received_bytes : traffic->sent_bytes));
    PLOG_OWNER_ADD(counter->ticks, now);
}

static PLOG_NOINLINE void end_general(const struct plog_wrapped_call *call, const struct plog_traffic *traffic) {
    struct plog_thread *thread = plog_recorder_enter();
    if (thread && !plog_thread_is_frozen(thread))
        add_traffic(thread, NULL, traffic);
    bool is_open = thread && call->event && call->run == PLOG_LOAD(thread->run);
    int64_t now = is_open ? plog_thread_now(thread) : 0;
    tell_of_end(call, is_open ? call->node : NULL, traffic, now);
    if (!is_open)
        return;
    if (call->node)
        add_quantity_and_close_counter(call, traffic, now);
    thread->mpi_peer = traffic->peer;
    thread->declared[METRIC_QUANTITY] += traffic->quantity;
    plog_call_end_at(thread, call->event, now);
}

void plog_wrapped_end(const struct plog_wrapped_call *call, const struct plog_traffic *traffic) {
    struct plog_thread *thread = plog_self;
    struct plog_node *node = call->node;
    if (PLOG_UNLIKELY(!plog_thread_is_fast(thread) || node != PLOG_LOAD(thread->current) ||
                      call->run != PLOG_LOAD(thread->run) || thread->slots[call->event].loose)) {
        end_general(call, traffic);
        return;
    }
    int64_t now = plog_thread_fast_now(thread);
    add_traffic(thread, node, traffic);
    add_quantity_and_close_counter(call, traffic, now);
    plog_thread_close(thread, node, now);
    tell_of_end(call, node, traffic, now);
}
