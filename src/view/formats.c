#include "view/formats.h"

#include "base/text.h"

#include <stdlib.h>

static const struct plog_format formats[] = {
    {"summary", .extension = ".txt", .write = plog_write_summary,
     .purpose = "stages, events and steps, over all ranks"},
    {"tree", .needs_tree = true, .write = plog_write_tree, .purpose = "the call tree, with total and self time"},
    {"detail", .rank_use = PLOG_RANKS_NEEDED, .write = plog_write_detail,
     .purpose = "each rank's own tables, host and CPU binding"},
    {"csv", .extension = ".csv", .write = plog_write_csv, .heading = plog_write_csv_heading,
     .heading_start = "stage,event,class,kind,", .purpose = "a row for each stage and event"},
    {"steps_csv", .write = plog_write_steps_csv, .heading = plog_write_steps_csv_heading,
     .heading_start = "step,step_time_min,",
     .purpose = "a row for each kept step, with its values and its events' times"},
    {"json", .extension = ".json", .needs_sections = true, .rank_use = PLOG_RANKS_ON_REQUEST, .needs_tree = true,
     .needs_bands = true, .write = plog_write_json, .purpose = "the whole profile"},
    {"tu", .extension = ".TU", .takes_case = true, .needs_sections = true, .write = plog_write_tu,
     .purpose = "TRUST's overview; tu:CASE writes CASE.TU"},
    {"tu_csv", .extension = "_csv.TU", .takes_case = true, .needs_sections = true, .rank_use = PLOG_RANKS_ON_REQUEST,
     .write = plog_write_tu_csv, .heading = plog_write_tu_csv_heading, .heading_start = "Overall_simulation_step",
     .purpose = "TRUST's table of counters; tu_csv:CASE writes CASE_csv.TU"},
    {"ascii_info", "default", .write = plog_write_petsc_info, .purpose = "PETSc's table"},
    {"ascii_csv", .rank_use = PLOG_RANKS_NEEDED, .write = plog_write_petsc_csv, .heading = plog_write_petsc_csv_heading,
     .heading_start = "Stage Name,Event Name,", .purpose = "PETSc's CSV, with a row for each rank"},
    {"ascii_info_detail", .rank_use = PLOG_RANKS_NEEDED, .write = plog_write_petsc_detail,
     .purpose = "PETSc's Python data"},
    {"flamegraph", "ascii_flamegraph", .needs_tree = true, .write = plog_write_flamegraph,
     .purpose = "folded stacks, for flamegraph.pl and speedscope"},
    {"html", .extension = ".html", .needs_tree = true, .needs_bands = true, .write = plog_write_html,
     .purpose = "one page, with sortable tables and graphs"},
};

const struct plog_format *plog_format_at(int number) {
    return number >= 0 && number < PLOG_COUNT_OF(formats) ? &formats[number] : NULL;
}

int plog_format_named(const char *name) {
    for (int number = 0; number < PLOG_COUNT_OF(formats); number++)
        if (plog_text_same_caseless(name, formats[number].name) ||
            (formats[number].other_name && plog_text_same_caseless(name, formats[number].other_name)))
            return number;
    return -1;
}

int plog_format_of_file(const char *file) {
    /* Backwards, so that _csv.TU is tried before .TU. */
    for (int number = PLOG_COUNT_OF(formats) - 1; number >= 0; number--)
        if (formats[number].extension && plog_text_ends_caseless(file, formats[number].extension))
            return number;
    return -1;
}

char *plog_text_written_by(void (*write)(struct plog_out *, const struct plog_profile *),
                           const struct plog_profile *profile) {
    char *text = NULL;
    size_t size = 0;
    struct plog_out *out = calloc(1, sizeof *out);
    bool is_whole = out && (out->stream = open_memstream(&text, &size));
    if (is_whole) {
        write(out, profile);
        is_whole = plog_out_close(out) == 0;
    }
    free(out);
    if (is_whole)
        return text;
    free(text);
    return NULL;
}
