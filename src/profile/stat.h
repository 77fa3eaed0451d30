/* One figure over a set of ranks. */
#ifndef PLOG_PROFILE_STAT_H
#define PLOG_PROFILE_STAT_H

#include <float.h>

struct plog_stat {
    double min, max, mean;
    double sd; /* Of the population. */
    double sum;
    int min_rank, max_rank; /* The lowest on a tie. */
};

/* The parts of a statistic, as the data formats list them. */
enum { PLOG_STAT_PARTS = 7 };
const char *plog_stat_part_name(int part);
double plog_stat_part(const struct plog_stat *stat, int part);

/* Every rank from `first_rank` on has this value. For more than one rank, only 0 makes sense. */
static inline struct plog_stat plog_stat_of(double value, int first_rank) {
    /* Absurd amounts can add up to infinity, which no format can hold. */
    value = value < DBL_MAX ? value : DBL_MAX;
    return (struct plog_stat){value, value, value, 0, value, first_rank, first_rank};
}

struct plog_stat plog_stat_merge(struct plog_stat first, int first_ranks, struct plog_stat second, int second_ranks);

/* A time in each step, over steps and ranks. */
struct plog_step_stat {
    double mean, min, max;
    double sd; /* The root of the mean over ranks of each rank's population variance between steps. */
    double max_step;
    int max_rank; /* The lowest rank, and then the earliest step, on a tie. */
};

/* What a step statistic is over. Ranks that counted no step are no part of it. */
struct plog_stepping {
    double steps; /* Summed over ranks. */
    int ranks;
    int first_rank;
    double first_step; /* That rank's. */
};

enum { PLOG_STEP_PARTS = 6 };
const char *plog_step_part_name(int part);
double plog_step_part(const struct plog_step_stat *stat, int part);
/* The first's ranks are the lower. */
struct plog_step_stat plog_step_stat_merge(struct plog_step_stat first, struct plog_stepping first_over,
                                           struct plog_step_stat second, struct plog_stepping second_over);

#endif
