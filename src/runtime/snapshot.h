/* From this rank's recorder to a profile. */
#ifndef PLOG_RUNTIME_SNAPSHOT_H
#define PLOG_RUNTIME_SNAPSHOT_H

#include "profile/profile.h"

/* Adds every thread's figures, up to a reading of the run's clock. Needs the run's lock; the threads run on. */
void plog_snapshot_figures(struct plog_profile *profile, int64_t reading);
void plog_snapshot_warnings(struct plog_profile *profile);

#endif
