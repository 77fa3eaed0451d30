/* Divides the initializing thread's time into the parts of the breakdown, in all and over time. */
#ifndef PLOG_COLLECT_SAMPLE_PARTS_H
#define PLOG_COLLECT_SAMPLE_PARTS_H

#include "collect/sample/folding.h"
#include "collect/sample/tables.h"

/* A node of the store, as the breakdown sees it. */
struct plog_timed_node {
    double seconds;
    enum plog_time_part part;
    bool is_workers, is_in_wrapped_call, is_in_fortran_io;
};

void plog_timed_node_judge(struct plog_timed_node *node, const struct plog_path *path);
/* Collective, unless the run is alone. It may change the nodes' parts. */
void plog_parts_fill(struct plog_profile *profile, const struct plog_sampled_run *run, struct plog_timed_node *nodes,
                     int last_node);

#endif
