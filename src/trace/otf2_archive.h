/* Sets up an OTF2 archive and writes its definitions. to_otf2.c writes the events. */
#ifndef PLOG_TRACE_OTF2_ARCHIVE_H
#define PLOG_TRACE_OTF2_ARCHIVE_H

#include "trace/timeline.h"

#include <otf2/otf2.h>

enum { PLOG_OTF2_TEXT, PLOG_OTF2_STEP };

struct plog_otf2 {
    struct plog_timeline *timeline;
    OTF2_Archive *archive;
    OTF2_GlobalDefWriter *definitions;
    OTF2_StringRef strings;
    OTF2_RegionRef regions;
    struct plog_queues region_of_name;
    uint64_t *event_counts; /* Indexed by lane. */
};

/* An error in libotf2 is recorded as the timeline's failure. */
bool plog_otf2_open(struct plog_otf2 *otf2, struct plog_timeline *timeline, const char *folder, const char *name);
void plog_otf2_close(struct plog_otf2 *otf2);

OTF2_StringRef plog_otf2_string(struct plog_otf2 *otf2, const char *text);
/* Returns the region for one of the timeline's names or, if `own_name` is not null, an artificial region of that name.
 * `own_name` is identified by its address. A region is defined at its first use. */
OTF2_RegionRef plog_otf2_region(struct plog_otf2 *otf2, int name, const char *own_name);

/* The archive has only the ranks that have a file, and numbers them from 0. Returns -1 for any other world rank. */
static inline int plog_otf2_member(const struct plog_otf2 *otf2, int world_rank) {
    const struct plog_timeline_rank *rank = world_rank < 0 ? NULL : plog_timeline_rank(otf2->timeline, world_rank);
    return rank ? (int)(rank - otf2->timeline->ranks) : -1;
}

static inline OTF2_LocationRef plog_otf2_location(int member, int thread) {
    return (uint64_t)thread << 32 | (uint32_t)member;
}

#endif
