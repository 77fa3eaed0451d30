/* Joining profiles, whose rows are matched by name. */
#ifndef PLOG_PROFILE_MERGE_H
#define PLOG_PROFILE_MERGE_H

#include "profile/profile.h"

/* Adds the ranks of `from`, which come after those of `into`. Associative up to rounding. A rank that lacks a row
 * counts as zero in it. */
void plog_profile_merge(struct plog_profile *into, const struct plog_profile *from);
/* Adds another thread of the same rank. */
void plog_profile_join_thread(struct plog_profile *into, const struct plog_profile *from);

#endif
