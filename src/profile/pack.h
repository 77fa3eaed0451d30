/* A profile as bytes, for another rank of the same job. Not a format for storing. */
#ifndef PLOG_PROFILE_PACK_H
#define PLOG_PROFILE_PACK_H

#include "base/array.h"
#include "profile/profile.h"

void plog_profile_pack(const struct plog_profile *profile, struct plog_buffer *packed);
/* Initializes `profile`, which the caller frees even on failure. */
/* Its rows can be merged as they are; to be found by name, they need plog_profile_index(). */
bool plog_profile_unpack(struct plog_profile *profile, const struct plog_buffer *packed);

#endif
