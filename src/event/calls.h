/* Begin and end. Each has a fast path for the common case, and a general path that is right in every case. */
#ifndef PLOG_EVENT_CALLS_H
#define PLOG_EVENT_CALLS_H

#include "event/events.h"
#include "event/tree.h"

PLogErr plog_call_begin_general(PLogEvent event);
PLogErr plog_call_end_general(PLogEvent event);
/* The same for a valid event, at a time of the thread's that the caller has just read. */
void plog_call_end_at(struct plog_thread *thread, PLogEvent event, int64_t now);
PLogErr plog_warn_lone_end(const char *name);

/* Gives the node that a begin would open, or null if the general path is needed. */
PLOG_ALWAYS_INLINE struct plog_node *plog_call_known_node(const struct plog_thread *thread, PLogEvent event) {
    if (PLOG_UNLIKELY(!plog_thread_is_fast(thread) || (unsigned)event >= (unsigned)thread->slot_count))
        return NULL;
    struct plog_slot *slot = &thread->slots[event];
    struct plog_node *parent = PLOG_LOAD(thread->current);
    struct plog_node *node = slot->recent;
    /* With a node the event is known to be valid. */
    if (PLOG_UNLIKELY(!node || (slot->loose | PLOG_LOAD(plog_event_off[event]))))
        return NULL;
    if (parent->key == PLOG_ANCHOR_KEY && PLOG_UNLIKELY(parent->parent != PLOG_LOAD(plog_stage_cell)))
        return NULL;
    if (PLOG_UNLIKELY(node->parent != parent)) {
        node = plog_tree_find(thread, parent, event);
        if (PLOG_UNLIKELY(!node))
            return NULL;
        slot->recent = node;
    }
    return node;
}

PLOG_ALWAYS_INLINE PLogErr plog_call_begin(PLogEvent event) {
    struct plog_thread *thread = plog_self;
    struct plog_node *node = plog_call_known_node(thread, event);
    if (PLOG_UNLIKELY(!node))
        return plog_call_begin_general(event);
    PLOG_OWNER_ADD(node->calls, 1);
    plog_thread_open(thread, node, plog_thread_fast_now(thread));
    return PLOG_SUCCESS;
}

/* Gives the node that it closed, or null if the general path is needed. */
PLOG_ALWAYS_INLINE struct plog_node *plog_call_try_end(PLogEvent event) {
    struct plog_thread *thread = plog_self;
    if (PLOG_UNLIKELY(!plog_thread_is_fast(thread) || (unsigned)event >= (unsigned)thread->slot_count))
        return NULL;
    struct plog_node *node = PLOG_LOAD(thread->current);
    if (PLOG_UNLIKELY(node->key != event || thread->slots[event].loose))
        return NULL;
    plog_thread_close(thread, node, plog_thread_fast_now(thread));
    return node;
}

#endif
