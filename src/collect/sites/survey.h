/* A copy of all threads' records, in seconds, from which a report works out the waiting. */
#ifndef PLOG_COLLECT_SITES_SURVEY_H
#define PLOG_COLLECT_SITES_SURVEY_H

#include "collect/sample/store.h"
#include "collect/sites/record.h"
#include "profile/profile.h"
#include "stack/naming.h"

/* An estimate of the time of some calls, and of the waiting in it. */
struct plog_waited {
    double seconds, wait;
};

struct plog_seen_site {
    struct plog_site_key key;
    bool is_main;
    double count, seconds, bytes, polls, after_polls;
    double undivided; /* The seconds that are left for the kept calls to divide. */
    double wait, upper_wait;
    /* From the kept calls that stand for others too: those that were matched on all their ranks, and the rest. */
    struct plog_waited matched, unmatched;
    bool is_rooted;
    int kept_calls;
    int row; /* In the table of all this rank's sites. */
};

struct plog_seen_call {
    struct plog_kept_call kept;
    struct plog_seen_site *site;
    double seconds;
    double chance;                         /* It may be over 1. */
    uint16_t functions[PLOG_RECENT_DRAWS]; /* The labels of a collective's own samples. */
    const struct plog_match *match;        /* Null unless it is a collective that all its ranks kept. */
};

struct plog_survey {
    struct plog_buffer sites, calls; /* Arrays of the two structures above. */
    double rate;
    struct plog_naming naming;
};

/* The survey must start as zeros. */
void plog_survey_take(struct plog_survey *survey, int64_t reading);
void plog_survey_free(struct plog_survey *survey);

/* Calls `visit` for each of the program's own functions on a stack, the innermost first. `joined` is its fields.
 * A function that calls itself, or that the compiler has split, counts once. */
typedef void plog_caller_visitor(void *context, const char *joined, struct plog_frame frame);
void plog_visit_callers(const struct plog_naming *naming, const struct plog_frame *frames, int count,
                        plog_caller_visitor *visit, void *context);
struct plog_sample_context plog_context_of_sample(int node);
/* Gets the innermost frames of a sample's stack, and returns their number. */
int plog_frames_of_sample(int node, struct plog_frame frames[PLOG_MAX_CALLERS]);

#endif
