/* Takes one sample: unwinds a stack, and charges time to it under the stage or event that is open. */
#ifndef PLOG_COLLECT_SAMPLE_SAMPLER_H
#define PLOG_COLLECT_SAMPLE_SAMPLER_H

#include "collect/sample/blocked.h"
#include "collect/sample/store.h"
#include "collect/sample/trail.h"

/* The signal handler writes the first, and the helper thread the others. */
enum plog_trail_id {
    PLOG_TRAIL_SAMPLED,
    PLOG_TRAIL_NOT_SAMPLED,
    PLOG_TRAIL_BLOCKED,
    PLOG_TRAIL_DESCHEDULED,
    PLOG_TRAILS
};

/* A slot is a thread's place in the sampler's table, in the order in which the threads were found. */
enum { PLOG_MAIN_SLOT = 0, PLOG_SLOTS = 4096 };

/* Returns why there can be no samples, or null. */
const char *plog_sampler_start(void);
void plog_sampler_reset(void);
/* Waits for the samples that other threads are taking. No more are taken after it. */
void plog_sampler_stop(void);
struct plog_trail *plog_sampler_trail(enum plog_trail_id trail);

/* Returns the context for the initializing thread, or for a thread that has no event of its own open. Its `open` is
 * null during a pause. */
struct plog_sample_context plog_sampler_context(enum plog_sample_kind kind);

/* Samples the calling thread, in its signal handler. Returns false if its time is left for a later sample. */
bool plog_sampler_interrupted(const ucontext_t *interrupted, int slot, int64_t nanoseconds);

/* Returns what plog_team_node() does for a blocked thread's stack. */
int plog_sampler_blocked_worker(int slot, const struct plog_blocked_thread *thread);
/* Returns the node of the initializing thread's stack, or PLOG_NO_NODE. */
int plog_sampler_blocked(struct plog_sample_context context, const struct plog_blocked_thread *thread);

#endif
