/* The verdict and the findings: sentences that say why a run was slow, derived from its merged profile.
 * docs/findings.md describes each rule, and rule.h says how to write one. */
#ifndef PLOG_FINDINGS_FINDINGS_H
#define PLOG_FINDINGS_FINDINGS_H

#include "profile/profile.h"

enum { PLOG_COSTLIEST_ROWS = 32 };

/* Where one rank ran, and where its time went. The merge keeps none of this. */
struct plog_whereabouts {
    char host[256], binding[256], placement[256];
    double host_cpus, host_ranks, host_threads;
    /* Its longest self times in events and stages, and then in its own functions. A key of 0 is no row. */
    struct plog_costly_row {
        uint64_t key;
        double seconds;
    } events[PLOG_COSTLIEST_ROWS], functions[PLOG_COSTLIEST_ROWS];
    struct plog_course course;
};

/* Adds what the rules need to a rank's profile, which must be complete and not yet merged. */
void plog_findings_prepare(struct plog_profile *profile);
struct plog_whereabouts plog_profile_whereabouts(const struct plog_profile *profile);

/* Fetches the whereabouts of a rank that a rule suspects. */
typedef struct plog_whereabouts plog_rank_locator(void *context, int rank);

void plog_findings_make(struct plog_profile *profile, plog_rank_locator *locate, void *context);

/* Makes a hang the profile's only finding, since the rules would take its time for slowness. Call it before they run.
 * `function` may be null. */
void plog_findings_declare_hang(struct plog_profile *profile, const struct plog_buffer *text, double seconds, int rank,
                                const char *function);

enum plog_activity plog_event_activity(const struct plog_profile *profile, int event);
/* Returns false for a finding in an invisible stage. */
bool plog_finding_is_visible(const struct plog_profile *profile, const struct plog_finding *finding);
/* Returns a static copy of the name if some rule reports that kind of finding, and null otherwise. */
const char *plog_finding_kind_named(const char *name);

#endif
