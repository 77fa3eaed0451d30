/* Gives the stacks of a snapshot their files, lines and inlined functions. */
#ifndef PLOG_CLI_SAVED_SOURCE_LINES_H
#define PLOG_CLI_SAVED_SOURCE_LINES_H

#include "profile/position.h"

/* Appends the innermost of some places to the position's places again, this time with their lines, and changes the
 * range to that copy. A place stays as it is if its program is not on this machine, or has been rebuilt. */
void plog_find_source_lines(struct plog_position *position, int *first, int *count);

#endif
