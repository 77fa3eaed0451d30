/* Divides the initializing thread's time into the parts of the breakdown, in all and over time. */
#ifndef PLOG_COLLECT_SAMPLE_PARTS_H
#define PLOG_COLLECT_SAMPLE_PARTS_H

#include "collect/sample/folding.h"
#include "collect/sample/tables.h"

/* A node of the store, as the breakdown sees it. */
struct plog_timed_node {
    double seconds;
    double team_seconds; /* A thread leaf has these instead, since its time is under a stack as well. */
    enum plog_time_part part;
    bool is_workers, is_in_wrapped_call, is_off_cpu;
    int fortran_caller;
};

void plog_timed_node_judge(struct plog_timed_node *node, const struct plog_path *path);
/* Changes the part to text for the nodes that seem to be in formatted Fortran statements. `functions` is their number.
 */
void plog_judge_fortran_io(struct plog_timed_node *nodes, int last_node, int functions);
/* Collective, unless the run is alone. */
void plog_parts_fill(struct plog_profile *profile, const struct plog_sampled_run *run,
                     const struct plog_timed_node *nodes, int last_node);

#endif
