#include "profile/breakdown.h"

#include <math.h>
#include <stdlib.h>

double plog_profile_sampling(const struct plog_profile *profile, int column) {
    struct plog_stat stat = plog_profile_stat(profile, PLOG_TABLE_SAMPLING, 0, (enum plog_metric)column);
    return plog_stat_shown(&stat, plog_column_info(PLOG_TABLE_SAMPLING, (enum plog_metric)column)->merge);
}

/* A count of n samples has a standard error of at most the square root of n. One look can stand for a long sleep, which
 * says nothing of the other samples, so their weight is capped at the longest period. */
double plog_profile_sampling_error(const struct plog_profile *profile, double seconds) {
    double samples = plog_profile_sampling(profile, PLOG_SAMPLING_SAMPLES);
    double longest = fmax(0.02, 1 / fmax(plog_profile_sampling(profile, PLOG_SAMPLING_RATE), 1)) / profile->ranks;
    return samples > 0 ? sqrt(seconds * fmin(plog_profile_sampling(profile, PLOG_SAMPLING_TIME) / samples, longest))
                       : seconds;
}

double *plog_profile_self_times(const struct plog_profile *profile, enum plog_table_id table) {
    double *times = calloc((size_t)profile->tables[table].count + 1, sizeof *times);
    for (int row = 0; times && row < profile->tables[table].count; row++) {
        int parent = plog_profile_at(profile, table, row)->owner;
        bool is_exact = table == PLOG_TABLE_TREE;
        times[row] =
            plog_profile_stat(profile, table, row, is_exact ? METRIC_SELF : plog_table_time_column(table)).mean;
        if (!is_exact && parent != PLOG_ABSENT)
            times[parent] = fmax(times[parent] - times[row], 0);
    }
    return times;
}

void plog_breakdown_split_mpi(struct plog_profile *profile, double transfer) {
    struct plog_stat all = plog_breakdown_part(profile, PLOG_PART_MPI_TRANSFER);
    if (all.max == 0)
        return;
    struct plog_stat *waits = plog_profile_column(profile, PLOG_TABLE_BREAKDOWN, (enum plog_metric)PLOG_PART_MPI_WAIT);
    struct plog_stat *transfers =
        plog_profile_column(profile, PLOG_TABLE_BREAKDOWN, (enum plog_metric)PLOG_PART_MPI_TRANSFER);
    if (!waits || !transfers)
        return;
    *transfers = plog_stat_of(transfer, profile->first_rank);
    transfers->sum *= profile->ranks;
    *waits = all;
    waits->min -= transfer;
    waits->max -= transfer;
    waits->mean -= transfer;
    waits->sum = waits->mean * profile->ranks;
}
