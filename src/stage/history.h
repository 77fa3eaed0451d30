/* A bounded sample of the steps: those whose numbers have the smallest hash. Every rank so keeps the same ones with no
 * communication, and no period of the program's can fall in step with them. The caller holds the recorder's lock. */
#ifndef PLOG_STAGE_HISTORY_H
#define PLOG_STAGE_HISTORY_H

#include "event/node.h"

enum { PLOG_KEPT_STEPS = 1024, PLOG_KEPT_PAIRS = 1000 };

/* In ticks, of the slowest thread. */
struct plog_kept_time {
    float self, total;
};

/* An event in a stage, or the stage's own time under no event. */
struct plog_kept_pair {
    const struct plog_node *node;
    struct plog_kept_time *times; /* By the steps' places. */
};

struct plog_kept_steps {
    int count;
    struct plog_kept_step {
        int64_t number, ticks;
        uint64_t hash;
    } steps[PLOG_KEPT_STEPS]; /* In no order. */
    int pair_count;
    struct plog_kept_pair pairs[PLOG_KEPT_PAIRS];
    bool lacks_pairs; /* Some had time in a kept step, and found no room. */
};

/* `may_repeat` if the program numbers the steps itself; of two with one number, the first counts. */
void plog_history_begin_step(int64_t reading, int64_t number, bool may_repeat);
/* For a step that counts. */
void plog_history_end_step(int64_t reading, int64_t ticks);

/* Null if no step has been kept. */
const struct plog_kept_steps *plog_history_kept(void);
void plog_history_free(void);

#endif
