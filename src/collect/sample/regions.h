/* Works out the OpenMP regions, the serial functions and the use of the threads, for one rank. */
#ifndef PLOG_COLLECT_SAMPLE_REGIONS_H
#define PLOG_COLLECT_SAMPLE_REGIONS_H

#include "collect/sample/parts.h"

struct plog_judged_samples {
    struct plog_folder *folder;
    struct plog_path *path; /* Scratch space. */
    const struct plog_timed_node *nodes;
    int last_node;
};

/* The regions and the serial functions go to `whole`, to be pruned. `profile` must have its breakdown. */
void plog_regions_fill(struct plog_profile *profile, struct plog_profile *whole,
                       const struct plog_judged_samples *samples);

#endif
