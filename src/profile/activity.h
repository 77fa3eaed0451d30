/* The breakdown over time: the seconds that the initializing threads spent on each part, in bins of equal width. */
#ifndef PLOG_PROFILE_ACTIVITY_H
#define PLOG_PROFILE_ACTIVITY_H

#include "base/array.h"
#include "schema/sampled.h"

enum { PLOG_ACTIVITY_BINS = 256 };

struct plog_activity_bins {
    double bin_seconds; /* 0 if there are no bins. The widths of two ranks differ by a power of two. */
    int bins;
    /* Summed over ranks. It has room for PLOG_ACTIVITY_BINS bins. All time in MPI is under PLOG_PART_MPI_TRANSFER,
     * because waiting is not known for each bin. */
    double (*seconds)[PLOG_PARTS];
};

/* The functions that return a bool return false if memory ran out. */
bool plog_activity_start(struct plog_activity_bins *activity, double bin_seconds);
/* Returns the part's key in json, or null if the activity leaves that part out. */
const char *plog_activity_key(enum plog_time_part part);
/* The result has the wider bins of the two. */
bool plog_activity_merge(struct plog_activity_bins *into, const struct plog_activity_bins *from);
void plog_activity_pack(const struct plog_activity_bins *activity, struct plog_buffer *packed);
void plog_activity_unpack(struct plog_activity_bins *activity, struct plog_reader *reader);
void plog_activity_free(struct plog_activity_bins *activity);

#endif
