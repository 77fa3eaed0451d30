#include "profile/efficiency.h"

#include <math.h>

/* The slowest rank's recorded time. The last term matters only if ranks paused for different times. */
static double run_time(const struct plog_profile *profile) {
    return plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).max -
           plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_PAUSED).min;
}

bool plog_profile_efficiencies(const struct plog_profile *profile, int stage, double values[PLOG_EFFICIENCIES]) {
    bool is_run = stage == PLOG_ABSENT;
    if (!plog_profile_has_mpi_time(profile) || (profile->ranks == 1 && profile->traffic.world_ranks != 1))
        return false;
    enum plog_table_id table = is_run ? PLOG_TABLE_MPI_TIME : PLOG_TABLE_STAGE_MPI_TIME;
    int row = is_run ? 0
                     : plog_profile_find(profile, table, PLOG_ABSENT,
                                         plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage));
    struct plog_stat useful = plog_profile_stat(profile, table, row, (enum plog_metric)PLOG_MPI_USEFUL);
    double transfer = plog_profile_stat(profile, table, row, (enum plog_metric)PLOG_MPI_TRANSFER).mean;
    double time = fmax(
        is_run ? run_time(profile) : plog_profile_stat(profile, PLOG_TABLE_STAGES, stage, METRIC_TIME).max, useful.max);
    if (row == PLOG_ABSENT || time <= 0)
        return false;
    values[PLOG_LOAD_BALANCE] = useful.max > 0 ? useful.mean / useful.max : 1;
    values[PLOG_COMMUNICATION] = useful.max / time;
    values[PLOG_PARALLEL] = values[PLOG_LOAD_BALANCE] * values[PLOG_COMMUNICATION];
    /* Transfers that the busiest rank had no part in did not lengthen the run. */
    values[PLOG_TRANSFER] = fmax(1 - transfer / time, values[PLOG_COMMUNICATION]);
    values[PLOG_SERIALIZATION] = values[PLOG_TRANSFER] > 0 ? values[PLOG_COMMUNICATION] / values[PLOG_TRANSFER] : 1;
    return true;
}
