/* A program's progress over time, for the findings about a run that marks no steps. */
#ifndef PLOG_COLLECT_SITES_BEATS_H
#define PLOG_COLLECT_SITES_BEATS_H

#include "collect/sites/survey.h"

/* Fills the beats of the profile's course. The survey's calls must still be in the order in which they were made. */
void plog_count_beats(struct plog_profile *profile, const struct plog_survey *survey);

#endif
