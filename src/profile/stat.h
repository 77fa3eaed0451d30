/* The statistics of one metric over a set of ranks. */
#ifndef PLOG_PROFILE_STAT_H
#define PLOG_PROFILE_STAT_H

#include "schema/metrics.h"

#include <float.h>

struct plog_stat {
    double min, max, mean;
    double sd; /* The population standard deviation. */
    double sum;
    int min_rank, max_rank; /* On a tie, the lowest rank. */
};

/* The parts of a statistic, as the data formats list them. */
enum { PLOG_STAT_PARTS = 7 };
const char *plog_stat_part_name(int part);
double plog_stat_part(const struct plog_stat *stat, int part);
/* Returns the one number that stands for a column under its merge rule. For a whole statistic, that is the mean. */
double plog_stat_shown(const struct plog_stat *stat, enum plog_merge_rule merge);

/* Returns the statistic of ranks, starting at `first_rank`, that all have this value. For more than one rank it is
 * valid only if the value is 0. */
static inline struct plog_stat plog_stat_of(double value, int first_rank) {
    /* Absurd amounts can add up to infinity, which no format can hold. */
    value = value < DBL_MAX ? value : DBL_MAX;
    return (struct plog_stat){value, value, value, 0, value, first_rank, first_rank};
}

struct plog_stat plog_stat_merge(struct plog_stat first, int first_ranks, struct plog_stat second, int second_ranks);

/* The statistics of a time per step, over all steps and ranks. */
struct plog_step_stat {
    double mean, min, max;
    double sd; /* The square root of the mean, over ranks, of each rank's population variance between steps. */
    double max_step;
    int max_rank; /* The lowest rank, and then the earliest step, on a tie. */
};

/* The steps and ranks that a step statistic covers. Ranks that counted no step are excluded. */
struct plog_stepping {
    double steps; /* Summed over ranks. */
    int ranks;
    int first_rank;
    double first_step; /* The first counted step of `first_rank`. */
};

enum { PLOG_STEP_PARTS = 6 };
const char *plog_step_part_name(int part);
double plog_step_part(const struct plog_step_stat *stat, int part);
/* The ranks of `first` must be lower than those of `second`. */
struct plog_step_stat plog_step_stat_merge(struct plog_step_stat first, struct plog_stepping first_over,
                                           struct plog_step_stat second, struct plog_stepping second_over);

#endif
