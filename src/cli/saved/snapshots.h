/* Reads the latest run in a folder that -log_snapshot wrote. */
#ifndef PLOG_CLI_SAVED_SNAPSHOTS_H
#define PLOG_CLI_SAVED_SNAPSHOTS_H

#include "profile/json/format.h"
#include "view/formats.h"

struct plog_snapshots {
    const char *folder;
    struct plog_snapshot_mark *marks; /* Sorted by rank. */
    int count, capacity;
    int of_other_runs, unreadable;
    struct plog_buffer first_fault, status;
    struct plog_names texts; /* Holds the marks' strings. */
};

/* Initializes `merged` with the merge of the snapshots. Its notes say how old they are, which ranks are missing and
 * where the others are. */
bool plog_snapshots_merge(struct plog_snapshots *snapshots, const char *folder, struct plog_profile *merged,
                          struct plog_buffer *problem);
/* Reads the files again, so those of a running job may be newer than the ones that were merged. */
bool plog_snapshots_each_rank(const struct plog_snapshots *snapshots, plog_rank_visitor *visit, void *context);
/* Returns true if every rank has a snapshot and has finished. */
bool plog_snapshots_are_whole(const struct plog_snapshots *snapshots);
bool plog_snapshots_own_file(const struct plog_snapshots *snapshots, const char *path);
void plog_snapshots_free(struct plog_snapshots *snapshots);

/* Adds the notes to the profile, and keeps them in `status` as pairs of a label and a text. It is defined in
 * snapshot_notes.c. */
void plog_snapshots_describe(struct plog_snapshots *snapshots, struct plog_profile *profile);
/* Makes the finding, if the job hangs. It is defined in hang.c. */
void plog_snapshots_find_hang(const struct plog_snapshots *snapshots, struct plog_profile *profile);

#endif
