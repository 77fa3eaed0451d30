/* Loads a profile from the json format. Errors are recorded in the document. */
#ifndef PLOG_PROFILE_JSON_LOAD_H
#define PLOG_PROFILE_JSON_LOAD_H

#include "profile/json/document.h"
#include "profile/position.h"
#include "profile/profile.h"

#include <limits.h>

/* This limit keeps sums of rank numbers from overflowing. */
enum { PLOG_MAX_RANKS = INT_MAX / 2 };

/* About twice the deepest nesting, since a worker's calls are nested under the main thread's stages. */
enum { PLOG_LONGEST_PATH = 2100 };

/* Both loaders initialize the profile, which must be freed even after an error. */
void plog_load_profile(struct plog_profile *profile, const struct plog_item *root);
/* Loads one element of "per_rank". */
void plog_load_rank(struct plog_profile *profile, const struct plog_item *rank, const struct plog_profile *all);

/* These are in load_tables.c. With either flag, each metric is a plain number instead of a statistic. */
struct plog_loading {
    struct plog_profile *profile;
    bool one_rank, is_compact;
};

void plog_load_metrics(struct plog_loading loading, const struct plog_item *item, enum plog_table_id table, int row);
/* Loads the steps, stages, tree and sections. */
void plog_load_tables(struct plog_loading loading, const struct plog_item *parent);

/* The stages must have been loaded. */
void plog_load_columns(struct plog_profile *profile, const struct plog_item *columns);
void plog_load_bands(struct plog_profile *profile, const struct plog_item *parent, enum plog_table_id table, int row);
void plog_load_history(struct plog_profile *profile, const struct plog_item *history);
/* load_why.c: the history, the activity, the map and the findings. */
void plog_load_why(struct plog_profile *profile, const struct plog_item *root);

/* These are in load_mpi.c. The position must have its `texts`. */
void plog_load_traffic(struct plog_profile *profile, const struct plog_item *traffic);
void plog_load_position(struct plog_position *position, const struct plog_item *parent);

#endif
