/* What changed between two runs. Times are seconds, as means over ranks. */
#ifndef PLOG_CLI_SAVED_COMPARE_H
#define PLOG_CLI_SAVED_COMPARE_H

#include "profile/profile.h"

enum { PLOG_OLD, PLOG_NEW, PLOG_RUNS };

struct plog_change {
    const char *stage, *event; /* No event for the stage's own row. */
    bool ran[PLOG_RUNS];
    /* The old run's are as if it had taken the new one's number of steps. */
    double time[PLOG_RUNS], self[PLOG_RUNS];
    bool is_per_step; /* The step counts differ, and it ran mostly in steps. */
    bool is_noise;
};

struct plog_comparison {
    const struct plog_profile *runs[PLOG_RUNS];
    double steps[PLOG_RUNS];     /* A rank's mean; both 0 unless both runs have steps. */
    struct plog_change *changes; /* The largest first. */
    int count;
};

/* Returns false without memory. The changes are the caller's to free. */
bool plog_compare(struct plog_comparison *comparison, const struct plog_profile *before,
                  const struct plog_profile *after);

bool plog_steps_differ_by_noise(struct plog_step_stat before, struct plog_step_stat after);

#endif
