/* The single table of report formats. Each format is a function that writes a profile to a stream. */
#ifndef PLOG_VIEW_FORMATS_H
#define PLOG_VIEW_FORMATS_H

#include "base/out.h"
#include "profile/json/format.h"
#include "profile/profile.h"

typedef void plog_rank_visitor(void *context, const struct plog_profile *rank_profile);

struct plog_view {
    const struct plog_profile *profile;
    /* Visits each rank's own profile in order. Returns false if one was missed. */
    bool (*each_rank)(const void *source, plog_rank_visitor *visit, void *context);
    const void *source;
    bool per_rank;
    double threshold;                      /* The value of -log_threshold, in percent. */
    bool continues;                        /* The file already has this report's heading. */
    const struct plog_snapshot_mark *mark; /* Null unless this is a snapshot. */
};

enum plog_rank_use { PLOG_RANKS_UNUSED, PLOG_RANKS_ON_REQUEST, PLOG_RANKS_NEEDED };

struct plog_format {
    const char *name;
    const char *other_name; /* May be null. */
    const char *extension;  /* The extension that selects this format for a bare file name, or null. */
    bool takes_case;        /* The file name is a case name, by default the program's, plus the extension. */
    bool needs_sections, needs_tree, needs_bands;
    enum plog_rank_use rank_use;
    void (*write)(struct plog_out *out, const struct plog_view *view);
    /* For a format whose rows can be appended under an earlier heading, `heading` writes the line of column names, and
     * `heading_start` is the text with which every such line begins. */
    void (*heading)(struct plog_out *out, const struct plog_profile *profile);
    const char *heading_start;
    const char *purpose;
};

enum { PLOG_DEFAULT_FORMAT = 0 };

/* Returns null past the last. */
const struct plog_format *plog_format_at(int number);
/* These ignore case, and return -1 if no format matches. */
int plog_format_named(const char *name);
int plog_format_of_file(const char *file);
/* Returns the output of `write` as a string that the caller frees, or null if memory ran out. */
char *plog_text_written_by(void (*write)(struct plog_out *, const struct plog_profile *),
                           const struct plog_profile *profile);

void plog_write_summary(struct plog_out *out, const struct plog_view *view);
void plog_write_tree(struct plog_out *out, const struct plog_view *view);
void plog_write_detail(struct plog_out *out, const struct plog_view *view);
void plog_write_csv(struct plog_out *out, const struct plog_view *view);
void plog_write_steps_csv(struct plog_out *out, const struct plog_view *view);
void plog_write_json(struct plog_out *out, const struct plog_view *view);
void plog_write_tu(struct plog_out *out, const struct plog_view *view);
void plog_write_tu_csv(struct plog_out *out, const struct plog_view *view);
void plog_write_petsc_info(struct plog_out *out, const struct plog_view *view);
void plog_write_petsc_csv(struct plog_out *out, const struct plog_view *view);
void plog_write_petsc_detail(struct plog_out *out, const struct plog_view *view);
void plog_write_flamegraph(struct plog_out *out, const struct plog_view *view);
void plog_write_html(struct plog_out *out, const struct plog_view *view);

void plog_write_csv_heading(struct plog_out *out, const struct plog_profile *profile);
void plog_write_steps_csv_heading(struct plog_out *out, const struct plog_profile *profile);
void plog_write_tu_csv_heading(struct plog_out *out, const struct plog_profile *profile);
void plog_write_petsc_csv_heading(struct plog_out *out, const struct plog_profile *profile);

#endif
