/* Findings: sentences that say why a run was slow, derived from its merged profile. docs/findings.md describes each
 * rule, and rule.h says how to write one. */
#ifndef PLOG_FINDINGS_FINDINGS_H
#define PLOG_FINDINGS_FINDINGS_H

#include "profile/profile.h"

struct plog_whereabouts {
    char host[256], binding[256], placement[256];
};

struct plog_whereabouts plog_profile_whereabouts(const struct plog_profile *profile);

/* Returns a rank's host and CPU binding. A merged profile holds only its first rank's, so another rank's are fetched
 * when a finding names that rank. */
typedef struct plog_whereabouts plog_rank_locator(void *context, int rank);

void plog_findings_make(struct plog_profile *profile, plog_rank_locator *locate, void *context);

/* Makes a hang the profile's only finding, since the rules would take its time for slowness. Call it before they run.
 * `function` may be null. */
void plog_findings_declare_hang(struct plog_profile *profile, const struct plog_buffer *text, double seconds, int rank,
                                const char *function);

/* Returns false for a finding in an invisible stage. */
bool plog_finding_is_visible(const struct plog_profile *profile, const struct plog_finding *finding);
/* Returns a static copy of the name if some rule reports that kind of finding, and null otherwise. */
const char *plog_finding_kind_named(const char *name);

#endif
