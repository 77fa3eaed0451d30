/* What the network can do at best, against which each rank's waiting time is judged. */
#ifndef PLOG_RUNTIME_NETWORK_H
#define PLOG_RUNTIME_NETWORK_H

#include "profile/profile.h"

/* Collective, before the merge, on a profile with sections. If any rank communicated in the time loop, it measures the
 * latency, once a run. */
void plog_network_judge_waiting(struct plog_profile *profile);
void plog_network_forget(void);

#endif
