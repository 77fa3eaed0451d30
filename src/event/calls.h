/* Begin and end. Each has a fast path for the common case, and a general path that handles every case. The fast path is
 * compiled in variants, or lanes, selected by the constant `mode`: 0, PLOG_MODE_BUDGETED, or PLOG_MODE_TRACED, which
 * also writes a record to the trace buffer. The bits in `ignored` may have any value. */
#ifndef PLOG_EVENT_CALLS_H
#define PLOG_EVENT_CALLS_H

#include "event/events.h"
#include "event/tree.h"

PLogErr plog_call_begin_general(PLogEvent event);
PLogErr plog_call_end_general(PLogEvent event);
/* The same begin, without the budget. */
PLogErr plog_call_begin_timed(PLogEvent event);
/* Ends a call of a valid event, at a time that the caller has just read from the thread's clock. */
void plog_call_end_at(struct plog_thread *thread, PLogEvent event, int64_t now);
PLogErr plog_warn_lone_end(const char *name);

PLOG_ALWAYS_INLINE bool plog_call_is_in_lane(const struct plog_thread *thread, PLogEvent event, unsigned mode,
                                             unsigned ignored) {
    return plog_thread_has_mode(thread, mode, ignored) && (unsigned)event < (unsigned)thread->slot_count &&
           (mode != PLOG_MODE_TRACED || plog_trace_buffer_has_room(&thread->trace));
}

PLOG_ALWAYS_INLINE int64_t plog_call_read_clock(struct plog_thread *thread, enum plog_record_type type, PLogEvent event,
                                                unsigned mode) {
    int64_t now = plog_thread_fast_now(thread);
    if (mode == PLOG_MODE_TRACED)
        plog_trace_buffer_put(&thread->trace, plog_record_tag(type, event), now + PLOG_LOAD(thread->frozen_ticks));
    return now;
}

/* Returns the node that a begin would open, or null if the general path is needed. */
PLOG_ALWAYS_INLINE struct plog_node *plog_call_known_node(const struct plog_thread *thread, PLogEvent event,
                                                          unsigned mode, unsigned ignored) {
    if (PLOG_UNLIKELY(!plog_call_is_in_lane(thread, event, mode, ignored)))
        return NULL;
    struct plog_slot *slot = &thread->slots[event];
    struct plog_node *parent = PLOG_LOAD(thread->current);
    struct plog_node *node = slot->recent;
    /* If the slot has a node, the event is known to be valid. */
    if (PLOG_UNLIKELY(!node || (slot->loose | PLOG_LOAD(plog_event_off[event]))))
        return NULL;
    if (parent->key == PLOG_ANCHOR_KEY && PLOG_UNLIKELY(parent->parent != PLOG_LOAD(plog_stage_cell)))
        return NULL;
    if (PLOG_UNLIKELY(node->parent != parent)) {
        node = plog_tree_find(thread, parent, event);
        if (PLOG_UNLIKELY(!node || PLOG_LOAD(node->dormant)))
            return NULL;
        slot->recent = node;
    }
    return node;
}

PLOG_ALWAYS_INLINE bool plog_call_try_begin(PLogEvent event, unsigned mode) {
    struct plog_thread *thread = plog_self;
    struct plog_node *node = plog_call_known_node(thread, event, mode, 0);
    if (PLOG_UNLIKELY(!node))
        return false;
    PLOG_OWNER_ADD(node->calls, 1);
    plog_thread_open(thread, node, plog_call_read_clock(thread, PLOG_RECORD_BEGIN, event, mode));
    return true;
}

PLOG_ALWAYS_INLINE PLogErr plog_call_begin(PLogEvent event) {
    return PLOG_LIKELY(plog_call_try_begin(event, 0)) ? PLOG_SUCCESS : plog_call_begin_general(event);
}

/* Returns the node that it closed, or null if the general path is needed. */
PLOG_ALWAYS_INLINE struct plog_node *plog_call_try_end(PLogEvent event, unsigned mode) {
    struct plog_thread *thread = plog_self;
    if (PLOG_UNLIKELY(!plog_call_is_in_lane(thread, event, mode, 0)))
        return NULL;
    struct plog_node *node = PLOG_LOAD(thread->current);
    if (PLOG_UNLIKELY(node->key != event || thread->slots[event].loose))
        return NULL;
    plog_thread_close(thread, node, plog_call_read_clock(thread, PLOG_RECORD_END, event, mode));
    return node;
}

PLOG_ALWAYS_INLINE PLogErr plog_call_end(PLogEvent event) {
    return PLOG_LIKELY(plog_call_try_end(event, 0)) ? PLOG_SUCCESS : plog_call_end_general(event);
}

#endif
