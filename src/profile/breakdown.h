/* Reads and completes what the sampler has put in a profile. */
#ifndef PLOG_PROFILE_BREAKDOWN_H
#define PLOG_PROFILE_BREAKDOWN_H

#include "profile/profile.h"

static inline bool plog_profile_is_sampled(const struct plog_profile *profile) {
    return profile->tables[PLOG_TABLE_SAMPLING].count > 0;
}

static inline struct plog_stat plog_breakdown_part(const struct plog_profile *profile, enum plog_time_part part) {
    return plog_profile_stat(profile, PLOG_TABLE_BREAKDOWN, 0, (enum plog_metric)part);
}

static inline struct plog_stat plog_openmp_stat(const struct plog_profile *profile, enum plog_openmp_column column) {
    return plog_profile_stat(profile, PLOG_TABLE_OPENMP, 0, (enum plog_metric)column);
}

/* The profile must have an OpenMP team. */
static inline double plog_thread_efficiency(const struct plog_profile *profile) {
    double working = plog_openmp_stat(profile, PLOG_OPENMP_WORKING).sum;
    double available = plog_openmp_stat(profile, PLOG_OPENMP_AVAILABLE).sum;
    return working < available ? working / available : 1;
}

/* Returns a column of the sampling record, by its merge rule. */
double plog_profile_sampling(const struct plog_profile *profile, int column);
/* Returns the standard error of a sampled time that is a mean over the ranks. */
double plog_profile_sampling_error(const struct plog_profile *profile, double seconds);
/* Returns the stacks if there are any, and otherwise the call tree. */
static inline enum plog_table_id plog_profile_fullest_tree(const struct plog_profile *profile) {
    return profile->tables[PLOG_TABLE_STACKS].count > 0 ? PLOG_TABLE_STACKS : PLOG_TABLE_TREE;
}

/* Returns the mean self time of each row of the call tree or the stacks, or null if memory ran out. The caller frees
 * it. A stack's self time includes the callees that were too small to keep. */
double *plog_profile_self_times(const struct plog_profile *profile, enum plog_table_id table);

/* Without the sites collector, a capture puts all time in MPI under transfer. This leaves `transfer` there, and moves
 * the rest to waiting. No rank may have less than `transfer`. */
void plog_breakdown_split_mpi(struct plog_profile *profile, double transfer);

#endif
