/* Says where the initializing thread is, for snapshots, timelines and the report of a job that is told to end. */
#ifndef PLOG_COLLECT_SITES_LOCATE_H
#define PLOG_COLLECT_SITES_LOCATE_H

#include "profile/position.h"

/* Only a rank that reports alone may ask for lines. */
enum plog_locating { PLOG_WITHOUT_STACKS, PLOG_WITH_ADDRESSES, PLOG_WITH_LINES };

/* Any thread may call this. The position must have only its `texts`, and must be freed. Returns false if neither the
 * wrappers nor the sampler know anything of the thread. */
bool plog_sites_locate(struct plog_position *position, int64_t reading, enum plog_locating locating);

#endif
