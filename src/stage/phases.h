/* Splits the metrics of nodes outside the standard stages into sections: start-up before the first step, the time loop,
 * and post-resolution after the last step. No step is known to be the last, so these nodes are marked (their metrics
 * are copied) at the end of every step. The caller holds the recorder's lock. */
#ifndef PLOG_STAGE_PHASES_H
#define PLOG_STAGE_PHASES_H

#include "schema/sections.h"
#include "stage/paths.h"

enum plog_progress { PLOG_BEFORE_STEPS, PLOG_IN_A_STEP, PLOG_AFTER_A_STEP };

/* Returns the section of the innermost standard stage around the node, or PLOG_SECTIONS if there is none. */
enum plog_section plog_section_of(const struct plog_node *node);

/* Marks the nodes at the begin of the first step, or else at the end of a step. */
void plog_phases_mark(int64_t reading, bool at_first_begin);
/* Splits a node's metrics by the steps alone. The node, or at least its parent, must be outside the standard stages. */
void plog_phases_split(const struct plog_thread *thread, const struct plog_read_view *view,
                       const struct plog_node *node, enum plog_progress progress,
                       double parts[PLOG_SECTIONS][PLOG_MARKS]);
void plog_phases_read(const struct plog_read_view *view, const struct plog_node *node, double metrics[PLOG_MARKS]);

#endif
