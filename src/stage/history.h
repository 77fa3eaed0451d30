/* The step history: each event's time in a bounded set of steps, namely those whose numbers have the smallest hashes.
 * All ranks thus keep the same steps without communicating, and the choice cannot alias with a period in the program.
 * The caller holds the recorder's lock. */
#ifndef PLOG_STAGE_HISTORY_H
#define PLOG_STAGE_HISTORY_H

#include "base/registry.h"
#include "event/node.h"

enum { PLOG_KEPT_STEPS = 1024, PLOG_KEPT_PAIRS = 1000, PLOG_STEP_VALUES = 64 };

/* The names of PLogStepValue. */
extern PLOG_HIDDEN struct plog_registry plog_step_value_names;

/* Times in ticks, each taken from the slowest thread. */
struct plog_kept_time {
    float self, total;
};

/* A pair is an event in a stage, or a stage's own time under no event. */
struct plog_kept_pair {
    const struct plog_node *node;
    struct plog_kept_time *times; /* Indexed like `steps` below. */
};

/* What the initializing thread has declared. */
struct plog_step_work {
    double flops, quantity;
};

struct plog_kept_steps {
    int count;
    struct plog_kept_step {
        int64_t number, ticks;
        uint64_t hash;
        struct plog_step_work work;
    } steps[PLOG_KEPT_STEPS];      /* These are not sorted. */
    struct plog_kept_step longest; /* Of all steps, kept or not. */
    int pair_count;
    struct plog_kept_pair pairs[PLOG_KEPT_PAIRS];
    /* By name, and then indexed like `steps`, with the open step's last. A column is null until it is used. */
    struct plog_kept_value {
        double value;
        bool is_set;
    } * values[PLOG_STEP_VALUES];
    bool lacks_pairs; /* A pair had time in a kept step, but there was no room for it. */
};

/* `may_repeat` is true if the program numbers the steps itself. Of two steps with the same number, the first is
 * kept. */
void plog_history_begin_step(int64_t number, bool may_repeat);
/* Call this only for a step that is counted in the statistics. */
void plog_history_end_step(int64_t reading, int64_t ticks);

/* Sets a value of the open step, or else of the latest. Returns false if memory ran out. */
bool plog_history_set_value(int column, double value, bool is_open);

/* Returns null if no step has been kept. */
const struct plog_kept_steps *plog_history_kept(void);
void plog_history_free(void);

#endif
