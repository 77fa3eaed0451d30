/* Computes what changed between two runs. Times are in seconds, as means over ranks. */
#ifndef PLOG_CLI_SAVED_COMPARE_H
#define PLOG_CLI_SAVED_COMPARE_H

#include "profile/profile.h"

enum { PLOG_OLD, PLOG_NEW, PLOG_RUNS };

struct plog_change {
    const char *stage, *event; /* `event` is null in a stage's own row. */
    bool ran[PLOG_RUNS];
    /* The old run's times are scaled as if it had taken as many steps as the new run. */
    double time[PLOG_RUNS], self[PLOG_RUNS];
    bool is_per_step; /* The step counts differ, and this row's time is mostly inside steps. */
    bool is_noise;
};

struct plog_comparison {
    const struct plog_profile *runs[PLOG_RUNS];
    double steps[PLOG_RUNS];     /* The mean number of steps per rank; both are 0 unless both runs have steps. */
    struct plog_change *changes; /* Sorted with the largest change first. */
    int count;
};

/* Returns false if memory runs out. The caller frees `changes`. */
bool plog_compare(struct plog_comparison *comparison, const struct plog_profile *before,
                  const struct plog_profile *after);

/* Returns the part of a stage's or an event's time that is inside steps. */
double plog_share_in_steps(const struct plog_profile *profile, enum plog_table_id table, int row);
bool plog_steps_differ_by_noise(struct plog_step_stat before, struct plog_step_stat after);

#endif
