/* Bringing the ranks' profiles to rank 0: merged over a tree, or one at a time. */
#ifndef PLOG_COMM_GATHER_H
#define PLOG_COMM_GATHER_H

#include "base/array.h"
#include "profile/profile.h"

/* Collective, in log P rounds. Leaves the profile of all ranks on rank 0, and partial ones elsewhere. */
void plog_gather_merged(struct plog_profile *profile);

/* Rank 0 makes any number of passes over the ranks' own profiles, while the others serve theirs. It holds one at a
 * time. A pass returns false if a rank was missed. */
bool plog_gather_each(const struct plog_buffer *own_packed, void (*visit)(void *, const struct plog_profile *),
                      void *context);
/* Collective: the other ranks serve until rank 0 gets here. Returns rank 0's `result`. */
PLogErr plog_gather_finish(const struct plog_buffer *own_packed, PLogErr result);

#endif
