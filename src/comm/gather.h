/* Brings the ranks' profiles to rank 0, either merged over a tree or one at a time. */
#ifndef PLOG_COMM_GATHER_H
#define PLOG_COMM_GATHER_H

#include "base/array.h"
#include "findings/findings.h"

/* Calls `take` for each child in a binomial tree, and then `give` for the parent. Each subtree covers consecutive
 * ranks, so the order of merging is fixed. */
void plog_gather_climb(void (*take)(void *context, int from), void (*give)(void *context, int to), void *context);

/* Collective, in log P rounds. Leaves the profile of all ranks on rank 0, and partial ones elsewhere. */
void plog_gather_merged(struct plog_profile *profile);

/* Collective, after the merge. Gives rank 0's profile its bands, from the times that each rank listed before. */
void plog_gather_bands(struct plog_profile *merged, const struct plog_buffer *own_times);

/* Collective. Combines the buffers of all ranks with `join`, and gives every rank the result. Returns false if memory
 * ran out. */
typedef void plog_buffer_joiner(struct plog_buffer *bytes, const struct plog_buffer *later);
bool plog_gather_everywhere(struct plog_buffer *bytes, plog_buffer_joiner *join);

/* Rank 0 calls this to fetch a rank's whereabouts, while the others wait in plog_gather_finish(). `own` points to the
 * whereabouts of rank 0. */
struct plog_whereabouts plog_gather_whereabouts(void *own, int rank);

/* Rank 0 calls this, any number of times, to visit each rank's own profile while the others wait in
 * plog_gather_finish(). It holds one profile at a time. Returns false if a rank was missed. */
bool plog_gather_each(const struct plog_buffer *own_packed, void (*visit)(void *, const struct plog_profile *),
                      void *context);
/* Collective. The other ranks answer rank 0's requests until it also calls this. Returns rank 0's `result`. */
PLogErr plog_gather_finish(const struct plog_buffer *own_packed, struct plog_whereabouts own_place, PLogErr result);

#endif
