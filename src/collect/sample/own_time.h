/* Puts the initializing thread's time down to the program's own functions, which are what a finding names. */
#ifndef PLOG_COLLECT_SAMPLE_OWN_TIME_H
#define PLOG_COLLECT_SAMPLE_OWN_TIME_H

#include "collect/sample/regions.h"

/* Fills the table of own time in `whole`, and the functions of the profile's course. */
void plog_own_time_fill(struct plog_profile *profile, struct plog_profile *whole,
                        const struct plog_judged_samples *samples);

#endif
