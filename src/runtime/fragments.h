/* -log_variance: cuts the initializing thread's run into fragments, and makes the performance map of them.
 * Callers hold the run's lock. */
#ifndef PLOG_RUNTIME_FRAGMENTS_H
#define PLOG_RUNTIME_FRAGMENTS_H

#include "profile/profile.h"

/* Before the recorder starts, and after the counters have. */
PLogErr plog_fragments_start(bool wanted, double period, int rank);
void plog_fragments_free(void);

/* Collective. Adds this rank's part of the map to its profile, whose rows are all there. */
void plog_fragments_map(struct plog_profile *profile, int ranks);

#endif
