/* What the text reports say of MPI: the efficiencies, the call sites, who comes last, and the traffic. */
#include "base/files.h"
#include "profile/efficiency.h"
#include "profile/fields.h"
#include "view/text/sections.h"

#include <math.h>
#include <stdlib.h>

enum { SHOWN_SITES = 12, SHOWN_CALLERS = 2, SHOWN_LATE = 4 };

static const struct plog_cell nothing = {""};

static struct plog_stat of_site(const struct plog_profile *profile, int row, enum plog_site_column column) {
    return plog_profile_stat(profile, PLOG_TABLE_SITES, row, (enum plog_metric)column);
}

static double run_time(const struct plog_profile *profile) {
    return plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean;
}

static bool is_upper(double upper_wait, double wait) {
    return upper_wait > wait / 10;
}

void plog_write_efficiency(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_buffer value = {0};
    double values[PLOG_EFFICIENCIES];
    double wait = plog_mpi_time(profile, PLOG_MPI_WAIT).mean;
    if (profile->ranks == 1 || !plog_profile_efficiencies(profile, PLOG_ABSENT, values))
        return;
    plog_buffer_format(
        &value, "parallel %.0f%%: load balance %.0f%%, communication %.0f%% (serialization %.0f%%, transfer %.0f%%)",
        100 * values[PLOG_PARALLEL], 100 * values[PLOG_LOAD_BALANCE], 100 * values[PLOG_COMMUNICATION],
        100 * values[PLOG_SERIALIZATION], 100 * values[PLOG_TRANSFER]);
    plog_finish_field(out, "Efficiency", &value);
    if (wait > 0)
        plog_buffer_format(&value, "%s%s (%s) for other ranks",
                           is_upper(plog_mpi_time(profile, PLOG_MPI_UPPER_WAIT).mean, wait) ? "at most " : "",
                           plog_cell_seconds(wait).text, plog_cell_share(wait, run_time(profile)).text);
    plog_finish_field(out, "MPI waiting", &value);
}

static void write_stage_efficiencies(struct plog_out *out, const struct plog_profile *profile) {
    static const char *const labels[PLOG_EFFICIENCIES] = {"Parallel", "Load balance", "Communication", "Serialization",
                                                          "Transfer"};
    struct plog_grid grid = {.title = "Efficiency by stage"};
    struct plog_listing stages;
    plog_out_needs(out, plog_listing_make(&stages, profile, PLOG_TABLE_STAGES, PLOG_ORDER_TIME));
    for (int at = 0; at < stages.count && stages.count > 1 && profile->ranks > 1; at++) {
        int stage = stages.entries[at].row;
        double values[PLOG_EFFICIENCIES];
        if (!plog_profile_stage_is_visible(profile, stage) || !plog_profile_efficiencies(profile, stage, values))
            continue;
        plog_grid_row(&grid, plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage), 0);
        for (int column = 0; column < PLOG_EFFICIENCIES; column++)
            plog_grid_cell(&grid, labels[column], plog_cell_share(values[column], 1));
    }
    plog_grid_write(&grid, out);
    plog_listing_free(&stages);
}

/* Returns how many callers two sites have in common, if they are the same call on the same line. */
static int shared_callers(const struct plog_profile *profile, int row, int other_row) {
    struct plog_fields one = plog_profile_fields(profile, PLOG_TABLE_SITES, row);
    struct plog_fields other = plog_profile_fields(profile, PLOG_TABLE_SITES, other_row);
    bool looks_alike = !strcmp(one.text[PLOG_SITE_CALL], other.text[PLOG_SITE_CALL]) &&
                       !strcmp(one.text[PLOG_SITE_LINE], other.text[PLOG_SITE_LINE]);
    int count = 0;
    for (const char *own, *others; looks_alike && (own = plog_list_take(&one.text[PLOG_SITE_CALLERS])) &&
                                   (others = plog_list_take(&other.text[PLOG_SITE_CALLERS])) &&
                                   strcmp(own, others) == 0;)
        count++;
    plog_buffer_free(&one.storage);
    plog_buffer_free(&other.storage);
    return count;
}

/* A label has the first callers, and then each one that tells the site from another that is shown. */
static void add_label(struct plog_buffer *label, const struct plog_profile *profile, const struct plog_listing *shown,
                      int row) {
    struct plog_fields fields = plog_profile_fields(profile, PLOG_TABLE_SITES, row);
    const char *file = fields.text[PLOG_SITE_FILE], *caller;
    plog_buffer_add_text(label, fields.text[PLOG_SITE_CALL]);
    for (int depth = 0, last_shown = -1; (caller = plog_list_take(&fields.text[PLOG_SITE_CALLERS])); depth++) {
        bool is_shown = depth < SHOWN_CALLERS;
        for (int at = 0; at < shown->count && !is_shown; at++)
            is_shown = shown->entries[at].row != row && shared_callers(profile, row, shown->entries[at].row) == depth;
        if (!is_shown)
            continue;
        bool is_rest = depth == 0 && strcmp(caller, PLOG_OTHER_SITES) == 0 && !fields.text[PLOG_SITE_CALLERS];
        plog_buffer_format(label, "%s%s%s",
                           depth == 0                ? " in "
                           : last_shown == depth - 1 ? " < "
                                                     : " < ... < ",
                           caller, is_rest ? " places" : "");
        if (depth == 0 && *file)
            plog_buffer_format(label, " (%s:%s)", file + plog_folder_length(file), fields.text[PLOG_SITE_LINE]);
        last_shown = depth;
    }
    label->failed |= fields.storage.failed;
    plog_buffer_free(&fields.storage);
}

static void add_site_cells(struct plog_grid *grid, const struct plog_profile *profile, int row) {
    struct plog_stat time = of_site(profile, row, PLOG_SITE_TIME), wait = of_site(profile, row, PLOG_SITE_WAIT);
    double bytes = of_site(profile, row, PLOG_SITE_BYTES).sum;
    struct plog_cell waiting;
    (void)snprintf(waiting.text, sizeof waiting.text, "%s%.24s",
                   is_upper(of_site(profile, row, PLOG_SITE_UPPER_WAIT).mean, wait.mean) ? "<=" : "",
                   plog_cell_seconds(wait.mean).text);
    plog_grid_cell(grid, "Calls", plog_cell_number(of_site(profile, row, PLOG_SITE_COUNT).mean));
    plog_grid_cell(grid, "Time", plog_cell_seconds(time.mean));
    plog_grid_cell(grid, "Share", plog_cell_share(time.mean, run_time(profile)));
    plog_grid_cell(grid, "Waiting", wait.max > 0 ? waiting : nothing);
    plog_grid_cell(grid, "Most on", wait.max > 0 && profile->ranks > 1 ? plog_cell_number(wait.max_rank) : nothing);
    plog_grid_cell(grid, "Bytes", bytes > 0 ? plog_cell_prefixed(bytes, "B") : nothing);
}

static void add_names(struct plog_buffer *text, const char *start, const char *list, const char *quote) {
    const char *name;
    for (int at = 0; (name = plog_list_take(&list)); at++)
        plog_buffer_format(text, "%s%s%s%s", at == 0 ? start : list ? ", " : " and ", quote, name, quote);
}

static void add_lateness(struct plog_buffer *text, const char *detail) {
    enum { STEADY_PERCENT = 67 };
    struct plog_fields fields = plog_fields_split(detail);
    const char *rank = fields.text[PLOG_LAST_RANK], *functions = fields.text[PLOG_LAST_FUNCTIONS];
    long percent = strtol(fields.text[PLOG_LAST_PERCENT], NULL, 10);
    if (percent >= STEADY_PERCENT)
        plog_buffer_format(text, ": rank %s comes last, for %ld%% of the waiting.", rank, percent);
    else if (percent > 0)
        plog_buffer_format(text, ": the last rank changes; it is most often rank %s, for %ld%% of the waiting.", rank,
                           percent);
    else
        plog_buffer_add_text(text, ": the last rank changes.");
    size_t size = text->size;
    bool has_functions = *functions;
    add_names(text, " Meanwhile it runs ", functions, "");
    add_names(text, has_functions ? ", in " : " Meanwhile it runs ", fields.text[PLOG_LAST_EVENTS], "\"");
    plog_buffer_add_text(text, text->size > size ? "." : "");
    plog_buffer_free(&fields.storage);
}

static void write_late_ranks(struct plog_out *out, const struct plog_profile *profile,
                             const struct plog_listing *shown) {
    const double least_share = 0.005;
    for (int at = 0, count = 0; at < shown->count && count < SHOWN_LATE; at++) {
        int row = shown->entries[at].row, detail = plog_profile_at(profile, PLOG_TABLE_SITES, row)->detail;
        struct plog_buffer text = {0};
        if (detail == PLOG_ABSENT || of_site(profile, row, PLOG_SITE_WAIT).mean < least_share * run_time(profile))
            continue;
        if (count++ == 0)
            plog_write_paragraph(out, "Who comes last to the collectives");
        plog_buffer_add_text(&text, "  ");
        add_label(&text, profile, shown, row);
        add_lateness(&text, plog_profile_text(profile, detail));
        plog_finish_line(out, &text, 4);
    }
}

static void write_sites(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_grid grid = {.title = "MPI call sites"};
    struct plog_listing shown;
    plog_out_needs(out, plog_listing_make(&shown, profile, PLOG_TABLE_SITES, PLOG_ORDER_TIME_UNGROUPED));
    int most = SHOWN_SITES * (out->markup ? PLOG_MORE_ROWS_ON_PAGE : 1);
    shown.count = shown.count < most ? shown.count : most;
    for (int at = 0; at < shown.count; at++) {
        struct plog_buffer label = {0};
        add_label(&label, profile, &shown, shown.entries[at].row);
        plog_out_needs(out, !label.failed);
        plog_grid_row(&grid, plog_buffer_text(&label), 0);
        add_site_cells(&grid, profile, shown.entries[at].row);
        plog_buffer_free(&label);
    }
    plog_grid_write(&grid, out);
    write_late_ranks(out, profile, &shown);
    plog_listing_free(&shown);
}

void plog_write_mpi(struct plog_out *out, const struct plog_profile *profile) {
    write_stage_efficiencies(out, profile);
    write_sites(out, profile);
    plog_write_traffic(out, &profile->traffic);
}

void plog_write_sites_note(struct plog_out *out, const struct plog_profile *profile) {
    if (profile->tables[PLOG_TABLE_SITES].count > 0)
        plog_write_paragraph(
            out, "A call site reads from the MPI call outwards, and \"Most on\" is the rank that waits longest there. "
                 "Waiting marked <= is only an upper estimate.");
}
