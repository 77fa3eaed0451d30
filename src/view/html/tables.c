/* The stage and event tables of the html report. A cell's data-v attribute is its sort key. */
#include "base/escape.h"
#include "base/units.h"
#include "profile/listing.h"
#include "view/html/html.h"
#include "view/text/sections.h"

/* This must match the number in style.css. */
enum { ROWS_SHOWN_AT_FIRST = 200 };

enum part { MEAN, SUM, SHARE, MAX, MAX_OVER_MEAN, MAX_RANK, PER_STEP };

static const struct column {
    const char *label;
    enum plog_metric metric;
    enum part part;
} columns[] = {{"Calls", METRIC_COUNT, MEAN},
               {"Time", METRIC_TIME, MEAN},
               {"Share", METRIC_TIME, SHARE},
               {"Self", METRIC_SELF, MEAN},
               {"Per step", METRIC_TIME, PER_STEP},
               {"Max", METRIC_TIME, MAX},
               {"Max/mean", METRIC_TIME, MAX_OVER_MEAN},
               {"Slowest rank", METRIC_TIME, MAX_RANK},
               {"Device time", METRIC_GPU_TIME, MEAN},
               {"Flops", METRIC_FLOPS, SUM},
               {"Messages", METRIC_MESSAGES, SUM},
               {"Sent", METRIC_BYTES, SUM},
               {"Reductions", METRIC_REDUCTIONS, SUM}};

static bool is_shown(const struct plog_profile *profile, enum plog_table_id table, const struct column *column) {
    if (column->part == PER_STEP)
        return table == PLOG_TABLE_EVENTS && profile->stepping.ranks > 0;
    if (column->part == MAX || column->part == MAX_OVER_MEAN || column->part == MAX_RANK)
        return profile->ranks > 1;
    return plog_profile_measured(profile, column->metric);
}

static void write_cell(struct plog_out *out, const struct plog_profile *profile, enum plog_table_id table, int row,
                       const struct column *column) {
    struct plog_stat stat = plog_profile_stat(profile, table, row, column->metric);
    struct plog_step_stat steps;
    plog_profile_steps(profile, table, row, &steps);
    const double values[] = {[MEAN] = stat.mean,
                             [SUM] = stat.sum,
                             [SHARE] = stat.mean,
                             [MAX] = stat.max,
                             [MAX_OVER_MEAN] = stat.mean > 0 ? stat.max / stat.mean : 0,
                             [MAX_RANK] = stat.max_rank,
                             [PER_STEP] = steps.mean};
    double value = values[column->part];
    struct plog_cell cell = plog_cell_in_unit(value, plog_metric_info(column->metric)->unit);
    if (column->part == SHARE)
        cell = plog_cell_share(value, plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean);
    else if (column->part == MAX_OVER_MEAN)
        cell = plog_cell_ratio(stat.max, stat.mean);
    else if (column->part == MAX_RANK)
        cell = plog_cell_number(value);
    if (stat.max == 0 || (column->part == PER_STEP && value == 0))
        plog_out_text(out, "<td>-</td>");
    else
        plog_out_format(out, "<td data-v=\"%.9g\">%s</td>", value, cell.text);
}

static void write_team(struct plog_out *out, struct plog_team team) {
    for (int part = 0; part < PLOG_TEAM_PARTS; part++)
        if (team.count == 0)
            plog_out_text(out, "<td>-</td>");
        else
            plog_out_format(out, "<td data-v=\"%.9g\">%s</td>", plog_team_part(&team, part),
                            plog_team_cell(&team, part).text);
}

static void write_name(struct plog_out *out, const char *name) {
    plog_out_text(out, "<td class=\"name\">");
    plog_out_html(out, name, false);
    plog_out_text(out, "</td>");
}

static void write_headings(struct plog_out *out, const struct plog_profile *profile, enum plog_table_id table) {
    plog_out_text(out, "<div class=\"scroller\"><table>\n<thead><tr>");
    plog_out_text(out, table == PLOG_TABLE_EVENTS ? "<th class=\"name\">Event</th>" : "");
    plog_out_text(out, "<th class=\"name\">Stage</th>");
    for (const struct column *column = columns; column < columns + PLOG_COUNT_OF(columns); column++)
        if (is_shown(profile, table, column))
            plog_out_format(out, "<th%s>%s</th>",
                            column->metric == METRIC_TIME && column->part == MEAN ? " aria-sort=\"descending\"" : "",
                            table == PLOG_TABLE_STAGES && column->metric == METRIC_SELF ? "Untimed" : column->label);
    for (int part = 0; part < PLOG_TEAM_PARTS && plog_profile_has_teams(profile, table); part++)
        plog_out_format(out, "<th>%s</th>", plog_team_part_label(part));
    plog_out_text(out, "</tr></thead>\n<tbody>\n");
}

void plog_html_table(struct plog_out *out, const struct plog_profile *profile, enum plog_table_id table) {
    struct plog_listing listing;
    plog_out_needs(out, plog_listing_make(&listing, profile, table, PLOG_ORDER_TIME_UNGROUPED));
    if (table == PLOG_TABLE_EVENTS && listing.count > ROWS_SHOWN_AT_FIRST)
        plog_out_format(out,
                        "<input type=\"checkbox\" id=\"all\"> <label for=\"all\">Show more than the first %d</label>\n",
                        ROWS_SHOWN_AT_FIRST);
    write_headings(out, profile, table);
    bool with_teams = plog_profile_has_teams(profile, table);
    for (int at = 0; at < listing.count; at++) {
        int row = listing.entries[at].row;
        int stage = table == PLOG_TABLE_STAGES ? row : plog_profile_at(profile, table, row)->owner;
        if (!plog_profile_stage_is_visible(profile, stage))
            continue;
        plog_out_text(out, "<tr>");
        if (table == PLOG_TABLE_EVENTS)
            write_name(out, plog_profile_row_name(profile, table, row));
        write_name(out, plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage));
        for (const struct column *column = columns; column < columns + PLOG_COUNT_OF(columns); column++)
            if (is_shown(profile, table, column))
                write_cell(out, profile, table, row, column);
        if (with_teams)
            write_team(out, plog_profile_team(profile, table, row));
        plog_out_text(out, "</tr>\n");
    }
    plog_out_text(out, "</tbody>\n</table></div>\n");
    plog_listing_free(&listing);
}
