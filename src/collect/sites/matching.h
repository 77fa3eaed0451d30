/* Finds each kept collective on all its ranks. Its shortest duration is its transfer, so no clock need be aligned. */
#ifndef PLOG_COLLECT_SITES_MATCHING_H
#define PLOG_COLLECT_SITES_MATCHING_H

#include "collect/sites/survey.h"

struct plog_match {
    uint64_t key;
    double shortest, chance;
    int keepers;
    /* The rank that came last, and what it ran before, as indexes of the labels, plus one. */
    float lateness;
    int rank;
    uint16_t functions[PLOG_RECENT_DRAWS], event;
};

struct plog_label {
    char text[128];
};

/* These arrays are the same on every rank. */
struct plog_matching {
    struct plog_buffer matches, labels;
};

/* Adds the frames that plog_match_collectives() needs to the survey's naming. */
void plog_matching_want_names(struct plog_survey *survey);
/* Collective. Gives the survey's calls their matches. Returns false if memory ran out. */
bool plog_match_collectives(struct plog_matching *matching, struct plog_survey *survey, int rank);
void plog_matching_free(struct plog_matching *matching);

#endif
