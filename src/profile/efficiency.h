/* POP's efficiencies, from how the sites collector has divided each rank's time. */
#ifndef PLOG_PROFILE_EFFICIENCY_H
#define PLOG_PROFILE_EFFICIENCY_H

#include "profile/profile.h"
#include "schema/sites.h"

enum plog_efficiency {
    PLOG_PARALLEL,
    PLOG_LOAD_BALANCE,
    PLOG_COMMUNICATION,
    PLOG_SERIALIZATION,
    PLOG_TRANSFER,
    PLOG_EFFICIENCIES
};

static inline struct plog_stat plog_mpi_time(const struct plog_profile *profile, enum plog_mpi_time_column column) {
    return plog_profile_stat(profile, PLOG_TABLE_MPI_TIME, 0, (enum plog_metric)column);
}

static inline bool plog_profile_has_mpi_time(const struct plog_profile *profile) {
    return profile->tables[PLOG_TABLE_MPI_TIME].count > 0 &&
           plog_profile_at(profile, PLOG_TABLE_MPI_TIME, 0)->ranks == profile->ranks;
}

/* Gets those of a stage or, for PLOG_ABSENT, of the run. Returns false if they were not measured, or if the profile is
 * one rank's out of several. */
bool plog_profile_efficiencies(const struct plog_profile *profile, int stage, double values[PLOG_EFFICIENCIES]);

#endif
