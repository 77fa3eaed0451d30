/* Runs the viewers, writing each format to its file, or to standard error if that fails. The caller holds a guard. */
#ifndef PLOG_VIEW_DELIVER_H
#define PLOG_VIEW_DELIVER_H

#include "view/formats.h"
#include "view/path.h"
#include "view/spec.h"

/* What the formats need beyond the merged tables. */
struct plog_needs {
    bool ranks, sections, tree, bands;
};

struct plog_needs plog_outputs_needs(const struct plog_outputs *outputs, bool per_rank);
/* Warns of each path that could not be written now, and marks it. */
PLogErr plog_outputs_probe(struct plog_outputs *outputs, const struct plog_path_codes *codes);
/* Replaces the file, without any warning on failure. Returns 0 or an errno value. */
int plog_write_file(int format, const char *path, const struct plog_view *view);
/* A stream, if given, takes the place of every file. */
PLogErr plog_outputs_write(const struct plog_outputs *outputs, FILE *stream, const struct plog_view *view,
                           const struct plog_path_codes *codes);

#endif
