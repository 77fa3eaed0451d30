/* How a run compares with one on another number of cores. */
#ifndef PLOG_CLI_SAVED_GROWTH_H
#define PLOG_CLI_SAVED_GROWTH_H

#include "cli/saved/source.h"

/* Strong scaling keeps the problem, and weak scaling its size on each core. Declared elements may do neither. */
enum plog_scaling { PLOG_STRONG, PLOG_WEAK, PLOG_MIXED };

struct plog_run_size {
    int ranks, threads;
    double elements; /* 0 if none are declared. */
};

struct plog_run_size plog_size_of(const struct plog_saved *saved);

static inline double plog_cores_of(struct plog_run_size size) {
    return (double)size.ranks * size.threads;
}

/* Without elements on both sides, the scaling is taken to be strong. */
enum plog_scaling plog_scaling_between(struct plog_run_size base, struct plog_run_size other);
const char *plog_scaling_name(enum plog_scaling scaling);
/* Returns how many times as much work the other run does. */
double plog_work_ratio(enum plog_scaling scaling, struct plog_run_size base, struct plog_run_size other);

#endif
