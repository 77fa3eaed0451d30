/* Puts the sites, the time in MPI and the traffic into a profile. */
#ifndef PLOG_COLLECT_SITES_TABLES_H
#define PLOG_COLLECT_SITES_TABLES_H

#include "profile/profile.h"

/* It is collective unless `is_alone`. A rank that has not recorded takes part with `is_on` false. */
struct plog_sites_request {
    int64_t reading;
    bool is_on, is_alone;
};
void plog_site_tables_fill(struct plog_profile *profile, struct plog_sites_request request);

#endif
