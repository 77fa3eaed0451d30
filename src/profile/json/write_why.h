/* Writes the parts of the json profile that explain lost time. The history and the map are omitted if they are
 * empty. */
#ifndef PLOG_PROFILE_JSON_WRITE_WHY_H
#define PLOG_PROFILE_JSON_WRITE_WHY_H

#include "profile/json/writer.h"
#include "profile/position.h"
#include "profile/profile.h"

void plog_json_columns(struct plog_json *json, const struct plog_profile *profile);
/* Writes nothing for a row that has no bands. */
void plog_json_bands(struct plog_json *json, const struct plog_profile *profile, enum plog_table_id table, int row);
void plog_json_findings(struct plog_json *json, const struct plog_profile *profile);
/* `stage` is PLOG_ABSENT for the run's. */
void plog_json_efficiency(struct plog_json *json, const struct plog_profile *profile, int stage);
void plog_json_history(struct plog_json *json, const struct plog_profile *profile, bool with_events);
void plog_json_activity(struct plog_json *json, const struct plog_profile *profile);
void plog_json_map(struct plog_json *json, const struct plog_profile *profile);

/* These are in write_mpi.c. Unless `is_whole`, the matrix has only the rows that are stored. */
void plog_json_traffic(struct plog_json *json, const struct plog_traffic_map *map, bool is_whole);
void plog_json_position(struct plog_json *json, const struct plog_position *position);

#endif
