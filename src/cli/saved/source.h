/* A saved run that is open for the viewers: a json profile, or a folder of snapshots. */
#ifndef PLOG_CLI_SAVED_SOURCE_H
#define PLOG_CLI_SAVED_SOURCE_H

#include "cli/saved/snapshots.h"
#include "profile/json/document.h"
#include "view/formats.h"

struct plog_saved {
    struct plog_profile profile;
    bool has_ranks; /* Each rank's own metrics are available. */
    bool is_folder;
    struct plog_document document;
    struct plog_snapshots snapshots;
};

/* On failure it adds the file, the place and the error to `problem`, and returns false. Close it either way. */
bool plog_saved_open(struct plog_saved *saved, const char *path, struct plog_buffer *problem);
/* Does the same, but prints the problem. */
bool plog_saved_open_or_complain(struct plog_saved *saved, const char *path);
void plog_saved_close(struct plog_saved *saved);

/* Returns why the profile may lack some of the run's time, or null. */
const char *plog_saved_flaw(const struct plog_saved *saved);
/* Works out the bands of a profile that lacks them, if each rank's own metrics are available. */
void plog_saved_add_bands(struct plog_saved *saved);

/* The `each_rank` function of a view whose source is a `struct plog_saved`. */
bool plog_saved_each_rank(const void *saved, plog_rank_visitor *visit, void *context);

#endif
