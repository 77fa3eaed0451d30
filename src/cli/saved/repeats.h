/* The runs on each side of a diff, and whether they differ by more than runs of one side do. */
#ifndef PLOG_CLI_SAVED_REPEATS_H
#define PLOG_CLI_SAVED_REPEATS_H

#include "cli/saved/compare.h"

enum plog_speed { PLOG_RUN_TIME, PLOG_STEP_TIME, PLOG_SPEEDS };

struct plog_repeat {
    const char *path;
    double times[PLOG_SPEEDS]; /* The step's is 0 if the run has none. */
};

struct plog_side_runs {
    struct plog_repeat *runs;
    int count;
};

struct plog_speed_change {
    double mean[PLOG_RUNS], min[PLOG_RUNS], max[PLOG_RUNS];
    bool has_repeats;
    double noise; /* With repeats, chance alone would make a change over this in one comparison out of twenty. */
};

struct plog_speed_change plog_compare_repeats(const struct plog_side_runs sides[PLOG_RUNS], enum plog_speed speed);
/* Returns the run whose time is in the middle, or the faster of two such. */
const struct plog_repeat *plog_median_run(const struct plog_side_runs *side, enum plog_speed speed);

#endif
