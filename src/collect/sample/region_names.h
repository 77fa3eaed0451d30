/* Tells which region a thread's time belongs to. A region is named after the function that holds it. */
#ifndef PLOG_COLLECT_SAMPLE_REGION_NAMES_H
#define PLOG_COLLECT_SAMPLE_REGION_NAMES_H

#include "collect/sample/folding.h"
#include "collect/sample/team.h"
#include "profile/profile.h"

#define PLOG_NO_FRAME ((struct plog_frame){.object = PLOG_OBJECT_MARK})

static inline bool plog_is_frame(struct plog_frame frame) {
    return frame.object < PLOG_NO_OBJECT;
}

/* Some time of one thread under the OpenMP runtime. Only the initializing thread's has a site. */
struct plog_stay {
    struct plog_frame site, body;
    int slot;
    bool is_working;
    double seconds;
    bool is_in_mpi;
    int row; /* In the table of regions, or PLOG_ABSENT. */
};

/* Adds a row for each region, and sets the row of each stay. */
void plog_name_regions(struct plog_profile *whole, const struct plog_folder *folder, struct plog_stay *stays,
                       int count);

#endif
