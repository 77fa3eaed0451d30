#include "event/suspension.h"

#include "base/array.h"
#include "base/warnings.h"
#include "event/listeners.h"
#include "event/overlap.h"
#include "event/tree.h"

/* A node may be used again during the pause, so the state of its suspended call is kept here, at its depth. */
static struct suspended_call {
    struct plog_node *node;
    int64_t age, buried_or_level;
    bool muted;
} * calls;
static int deepest, capacity;
static unsigned resets;

bool plog_calls_suspend(struct plog_thread *thread, int64_t now) {
    deepest = PLOG_LOAD(thread->current)->depth;
    if (!PLOG_RESERVE(calls, capacity, deepest + 1))
        return false;
    for (struct plog_node *node; (node = PLOG_LOAD(thread->current))->parent;) {
        calls[node->depth] =
            (struct suspended_call){node, now - PLOG_LOAD(node->began), node->buried, PLOG_LOAD(node->muted)};
        node->buried = 0;
        PLOG_STORE(node->muted, false);
        plog_thread_close_and_notify(thread, node, now);
    }
    thread->stage = &thread->root;
    resets = thread->resets;
    return true;
}

static PLogErr close_what_is_left(struct plog_thread *thread, int64_t now) {
    PLogErr error = PLOG_SUCCESS;
    for (struct plog_node *node; (node = PLOG_LOAD(thread->current))->parent;) {
        error =
            plog_warn(PLOG_ERR_LEFT_OPEN, node->name, "was still open at PLogEventsResume; it is counted up to then");
        PLOG_STORE(node->muted, false);
        plog_overlap_close(thread, node, now);
    }
    thread->stage = &thread->root;
    return error;
}

static void reopen(struct plog_thread *thread, const struct suspended_call *call, int64_t now) {
    struct plog_node *node = call->node;
    bool was_reset = resets != thread->resets;
    if (plog_node_is_dormant(node))
        plog_tree_wake(thread, node);
    if (plog_node_is_detached(node))
        plog_overlap_begin(&thread->slots[node->key], node);
    node->buried += call->buried_or_level;
    if (plog_node_type(node) == PLOG_NODE_STAGE) {
        node->buried = call->buried_or_level;
        thread->stage = node;
    }
    PLOG_STORE(node->muted, call->muted);
    PLOG_OWNER_ADD(node->calls, was_reset && !call->muted);
    plog_thread_open_and_notify(thread, node, now);
    PLOG_STORE(node->began, was_reset ? now : now - call->age);
}

PLogErr plog_calls_resume(struct plog_thread *thread, int64_t now) {
    PLogErr error = close_what_is_left(thread, now);
    for (int depth = 1; depth <= deepest; depth++)
        reopen(thread, &calls[depth], now);
    return error;
}
