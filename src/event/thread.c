#include "event/thread.h"

#include "base/warnings.h"
#include "event/overlap.h"

#include <stdlib.h>

_Thread_local struct plog_thread *plog_self __attribute__((tls_model(PLOG_TLS_MODEL)));
alignas(PLOG_CACHE_LINE) _Atomic(struct plog_node *) plog_stage_cell;

int64_t plog_thread_time_at(const struct plog_thread *thread, int64_t reading) {
    int64_t frozen = PLOG_LOAD(thread->frozen_ticks);
    if (frozen < 0)
        return -frozen;
    return reading > frozen ? reading - frozen : 1;
}

static void advance_to(struct plog_thread *thread, int64_t reading) {
    if (reading > PLOG_LOAD(thread->latest_reading))
        PLOG_STORE(thread->latest_reading, reading);
}

static int64_t time_open_call_from(struct plog_thread *thread, int64_t now) {
    struct plog_node *node = PLOG_LOAD(thread->current);
    if (PLOG_LIKELY(!node->countdown) || plog_node_is_open(node))
        return now;
    plog_thread_open(thread, node, now);
    /* No later call may stand for this one too. */
    if (thread->chosen != node)
        PLOG_LOAD(node->extras)->thinning.weight = node->countdown = 1;
    return now;
}

int64_t plog_thread_now(struct plog_thread *thread) {
    advance_to(thread, plog_clock_ticks());
    return time_open_call_from(thread, plog_thread_time_at(thread, PLOG_LOAD(thread->latest_reading)));
}

void plog_thread_settle(struct plog_thread *thread) {
    bool freeze = thread->pauses > 0 || thread->profiling_off || thread->stage_inactive;
    if (freeze != plog_thread_is_frozen(thread)) {
        int64_t reading = PLOG_LOAD(thread->latest_reading);
        PLOG_OWNER_ADD(thread->frozen_ticks, freeze ? -reading : reading);
        thread->origin = plog_clock_origin() + (uint64_t)PLOG_LOAD(thread->frozen_ticks);
        atomic_fetch_xor(&thread->mode, PLOG_MODE_FROZEN);
    }
    if (!thread->is_main)
        return;
    struct plog_node *stage = thread->stage;
    if (!freeze && PLOG_LOAD(stage->muted)) {
        PLOG_STORE(stage->muted, false);
        PLOG_STORE(stage->counted, true);
        PLOG_OWNER_ADD(stage->calls, 1);
    }
    PLOG_STORE(plog_stage_cell, thread->stage_inactive ? NULL : stage);
}

void plog_thread_reset(struct plog_thread *thread, int64_t reading) {
    advance_to(thread, reading);
    PLOG_STORE(thread->listening_nanoseconds, 0);
    PLOG_STORE(thread->other_costs, 0);
    thread->chosen = NULL;
    thread->spending.listening_nanoseconds = 0;
    int64_t restart = plog_thread_time_at(thread, reading);
    time_open_call_from(thread, plog_thread_time_at(thread, PLOG_LOAD(thread->latest_reading)));
    for (struct plog_node *node = &thread->root; node; node = node->next_of_thread) {
        PLOG_STORE(node->calls, plog_node_calls_in_progress(node));
        PLOG_STORE(node->ticks, plog_node_is_open(node) ? -restart : 0);
        PLOG_STORE(node->began, restart);
        PLOG_STORE(node->extra_calls, 0);
        for (int amount = 0; amount < PLOG_AMOUNTS; amount++) {
            _Atomic double *cell = plog_node_cell(node, amount);
            if (cell)
                PLOG_STORE(*cell, 0);
        }
        struct plog_extras *extras = PLOG_LOAD(node->extras);
        if (extras) {
            memset(&extras->phased, 0, sizeof extras->phased);
            extras->thinning = (struct plog_thinning){node->countdown > 0, .weight = 1};
        }
        node->countdown = node->countdown > 0;
        plog_overlap_reset(thread, node, restart);
    }
}

void *plog_thread_attachment(struct plog_thread *thread, const struct plog_attachment_type *type) {
    struct plog_attachment **link = &thread->attachments;
    for (; *link; link = &(*link)->next)
        if ((*link)->type == type)
            return *link;
    if (!(*link = calloc(1, type->size))) {
        plog_warn_no_memory("a thread's recorder");
        return NULL;
    }
    (*link)->type = type;
    if (type->start)
        type->start(*link, thread);
    return *link;
}
