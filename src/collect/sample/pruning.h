/* Keeps a profile small however many ranks and functions a run has. */
#ifndef PLOG_COLLECT_SAMPLE_PRUNING_H
#define PLOG_COLLECT_SAMPLE_PRUNING_H

#include "profile/profile.h"

/* Copies the functions, libraries, files and stacks that are among the costliest on any rank. Every rank keeps the same
 * ones, so their means are right. It is collective unless `is_alone`. */
void plog_copy_costliest_rows(struct plog_profile *into, const struct plog_profile *whole, bool is_alone);

#endif
