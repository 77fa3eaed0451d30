/* Fills a profile's sampled tables from the store. */
#ifndef PLOG_COLLECT_SAMPLE_TABLES_H
#define PLOG_COLLECT_SAMPLE_TABLES_H

#include "profile/profile.h"

struct plog_sampled_run {
    int rate;
    bool has_store;     /* False on a rank where sampling could not start. */
    bool is_alone;      /* For a snapshot: make no MPI call, and read no debug information. */
    double mpi_seconds; /* The initializing thread's exact time in wrapped MPI calls. */
};

/* Collective, unless the run is alone. */
void plog_sampled_tables_fill(struct plog_profile *profile, const struct plog_sampled_run *run);

#endif
