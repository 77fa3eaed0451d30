#include "event/wrapped.h"

#include "event/calls.h"
#include "event/recorder.h"
#include "event/work.h"

PLOG_ALWAYS_INLINE struct plog_node *open_counter(struct plog_thread *thread, struct plog_node *node,
                                                  PLogEvent counter) {
    struct plog_node *leaf = plog_tree_find(thread, node, plog_key(PLOG_NODE_COUNTER, counter));
    if (PLOG_UNLIKELY(!leaf))
        leaf = plog_tree_child(thread, node, PLOG_NODE_COUNTER, &plog_events, counter);
    if (leaf) {
        PLOG_OWNER_ADD(leaf->calls, 1);
        PLOG_OWNER_ADD(leaf->ticks, -PLOG_LOAD(node->began));
    }
    return leaf;
}

void plog_wrapped_begin(struct plog_wrapped_call *call, PLogEvent event, PLogEvent counter) {
    *call = (struct plog_wrapped_call){0};
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread || !event || plog_thread_is_frozen(thread) || PLOG_LOAD(plog_event_off[event]))
        return;
    const struct plog_node *parent = PLOG_LOAD(thread->current);
    call->event = event;
    call->run = PLOG_LOAD(thread->run);
    plog_call_begin(event);
    struct plog_node *node = PLOG_LOAD(thread->current);
    if (PLOG_UNLIKELY(node == parent || node->key != event))
        return;
    call->node = node;
    call->counter = counter ? open_counter(thread, node, counter) : NULL;
}

PLOG_ALWAYS_INLINE void declare_traffic(struct plog_thread *thread, const struct plog_traffic *traffic) {
    if (traffic->sends > 0) {
        plog_work_add(thread, PLOG_FIGURE_MESSAGES, traffic->sends);
        plog_work_add(thread, PLOG_FIGURE_BYTES, traffic->sent_bytes);
    }
    if (traffic->receives > 0) {
        plog_work_add(thread, PLOG_FIGURE_RECEIVES, traffic->receives);
        plog_work_add(thread, PLOG_FIGURE_RECEIVED_BYTES, traffic->received_bytes);
    }
    if (traffic->reductions > 0)
        plog_work_add(thread, PLOG_FIGURE_REDUCTIONS, traffic->reductions);
}

/* TRUST gives each counter the bytes that it moved. */
static double quantity_of_counter(const struct plog_node *counter, const struct plog_traffic *traffic) {
    return traffic->quantity + (counter->counts_receives ? traffic->received_bytes : traffic->sent_bytes);
}

void plog_wrapped_end(const struct plog_wrapped_call *call, const struct plog_traffic *traffic) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return;
    if (!plog_thread_is_frozen(thread))
        declare_traffic(thread, traffic);
    if (!call->event || call->run != PLOG_LOAD(thread->run))
        return;
    struct plog_node *node = call->node;
    /* Unlike traffic, a quantity never goes to the parent, whose own may be in another unit. */
    if (node && traffic->quantity > 0)
        plog_node_add(node, PLOG_FIGURE_QUANTITY, traffic->quantity);
    if (call->counter)
        plog_node_add(call->counter, PLOG_FIGURE_QUANTITY, quantity_of_counter(call->counter, traffic));
    int64_t now = PLOG_LIKELY(plog_thread_is_fast(thread)) ? plog_thread_fast_now(thread) : plog_thread_now(thread);
    if (call->counter)
        PLOG_OWNER_ADD(call->counter->ticks, now);
    if (PLOG_LIKELY(node == PLOG_LOAD(thread->current) && !thread->slots[call->event].loose))
        plog_thread_close(thread, node, now);
    else
        plog_call_end_general(call->event);
}
