/* Validates one rank's file from start to end, and reads its definitions. */
#ifndef PLOG_TRACE_SCAN_H
#define PLOG_TRACE_SCAN_H

#include "trace/timeline.h"

/* Stops at the first block that is cut off or damaged, and records that in `rank`. It fails only if the timeline cannot
 * be used at all. */
bool plog_timeline_scan(struct plog_timeline *timeline, struct plog_timeline_rank *rank);

/* Reads the record at the start of `bytes`. Returns its size, or 0 if it is incomplete. */
size_t plog_record_take(const char *bytes, size_t size, struct plog_record *record);
/* Returns whether a thread's record is well formed and uses only names that the rank has defined. */
bool plog_record_is_sound(const struct plog_timeline_rank *rank, const struct plog_record *record);
/* Returns the offset of a worker's first block at or after this place, or the end of the good data if there is none. */
int64_t plog_worker_block_from(const struct plog_timeline_rank *rank, struct plog_block_place from);

#endif
