/* Writes the parts of the json profile that explain lost time. The history and the map are omitted if they are
 * empty. */
#ifndef PLOG_PROFILE_JSON_WRITE_WHY_H
#define PLOG_PROFILE_JSON_WRITE_WHY_H

#include "profile/json/writer.h"
#include "profile/profile.h"

void plog_json_findings(struct plog_json *json, const struct plog_profile *profile);
void plog_json_efficiency(struct plog_json *json, const struct plog_profile *profile);
void plog_json_history(struct plog_json *json, const struct plog_step_history *history);
void plog_json_activity(struct plog_json *json, const struct plog_profile *profile);
void plog_json_map(struct plog_json *json, const struct plog_profile *profile);

#endif
