/* Divides each site's time into waiting and transfer. */
#ifndef PLOG_COLLECT_SITES_WAITING_H
#define PLOG_COLLECT_SITES_WAITING_H

#include "collect/sites/matching.h"

/* Sets the sites' waiting. It is collective unless `is_alone`, and it reorders the calls. */
void plog_estimate_waiting(struct plog_survey *survey, bool is_alone);

/* Collective, and in lateness.c. Says of each collective in the profile's sites which rank comes last. `whole` has the
 * sites' own rows. */
void plog_name_late_ranks(struct plog_profile *profile, const struct plog_profile *whole,
                          const struct plog_survey *survey, const struct plog_matching *matching);

#endif
