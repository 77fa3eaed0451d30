/* The figures that the report's charts draw. Only the costliest rows have any by rank, by step or by thread. */
#include "findings/findings.h"
#include "profile/breakdown.h"
#include "profile/fields.h"
#include "profile/json/write_why.h"
#include "profile/listing.h"
#include "schema/sites.h"
#include "view/html/html.h"

enum { STEPPED_ROWS = 32, TEAM_ROWS = 12, OTHER_ROWS = 12 };

struct frames {
    struct plog_json *json;
    enum plog_table_id table;
};

static void add_frame(void *context, const struct plog_profile *profile, int row, int depth) {
    struct plog_json *json = ((struct frames *)context)->json;
    enum plog_table_id table = ((struct frames *)context)->table;
    struct plog_fields fields = plog_profile_fields(profile, table, row);
    plog_json_open(json, NULL, '[', PLOG_JSON_ONE_LINE);
    plog_json_number(json, NULL, depth);
    plog_json_text(json, NULL, fields.text[PLOG_FIELD_NAME]);
    plog_json_number(json, NULL, plog_profile_stat(profile, table, row, plog_table_time_column(table)).mean);
    plog_json_number(json, NULL, plog_profile_at(profile, table, row)->flags & PLOG_ROW_STAGE);
    plog_json_close(json, ']');
    plog_out_needs(json->out, !fields.storage.failed);
    plog_buffer_free(&fields.storage);
}

static void write_frames(struct plog_json *json, const char *key, const struct plog_profile *profile,
                         enum plog_table_id table) {
    plog_json_open(json, key, '[', PLOG_JSON_LINES);
    plog_out_needs(json->out, plog_visit_visible_tree(profile, table, add_frame, &(struct frames){json, table}));
    plog_json_close(json, ']');
}

static void write_by_step(struct plog_json *json, const struct plog_step_history *history,
                          const struct plog_history_time *times, bool is_stage) {
    for (int self = is_stage; times && self <= 1; self++) {
        plog_json_open(json, self ? "self_by_step" : "by_step", '[', PLOG_JSON_ONE_LINE);
        for (int at = 0; at < history->step_count; at++)
            plog_json_number(json, NULL, plog_step_history_time(history, times[at], self));
        plog_json_close(json, ']');
    }
}

static void write_names(struct plog_json *json, const struct plog_profile *profile, enum plog_table_id table, int row) {
    struct plog_fields fields = plog_profile_fields(profile, table, row);
    struct plog_buffer label = {0};
    plog_json_text(json, "table",
                   table == PLOG_TABLE_EVENTS   ? "events"
                   : table == PLOG_TABLE_STAGES ? "stages"
                                                : plog_table_info(table)->key);
    plog_json_text(json, "name", fields.text[PLOG_FIELD_NAME]);
    if (table == PLOG_TABLE_EVENTS)
        plog_json_text(json, "stage",
                       plog_profile_row_name(profile, PLOG_TABLE_STAGES, plog_profile_at(profile, table, row)->owner));
    if (table == PLOG_TABLE_FUNCTIONS) {
        plog_profile_add_label(&label, profile, table, row);
        plog_json_text(json, "label", plog_buffer_text(&label));
    }
    plog_out_needs(json->out, !fields.storage.failed && !label.failed);
    plog_buffer_free(&label);
    plog_buffer_free(&fields.storage);
}

static void write_team(struct plog_json *json, const struct plog_team *team) {
    plog_json_open(json, "threads", '{', PLOG_JSON_ONE_LINE);
    for (int part = 0; part < PLOG_TEAM_PARTS; part++)
        plog_json_number(json, plog_team_part_name(part), plog_team_part(team, part));
    plog_json_close(json, '}');
}

static void write_worst_step(struct plog_json *json, const struct plog_profile *profile, enum plog_table_id table,
                             int row) {
    struct plog_step_stat steps;
    plog_profile_steps(profile, table, row, &steps);
    plog_json_number(json, "worst_step", steps.max_step);
    plog_json_number(json, "worst_time", steps.max);
}

static void write_waiting(struct plog_json *json, const struct plog_profile *profile, int row) {
    plog_json_number(json, "wait",
                     plog_profile_stat(profile, PLOG_TABLE_SITES, row, (enum plog_metric)PLOG_SITE_WAIT).mean);
    plog_json_number(json, "upper_wait",
                     plog_profile_stat(profile, PLOG_TABLE_SITES, row, (enum plog_metric)PLOG_SITE_UPPER_WAIT).mean);
}

static bool is_visible(const struct plog_profile *profile, enum plog_table_id table, int row) {
    return table > PLOG_TABLE_EVENTS ||
           plog_profile_stage_is_visible(
               profile, table == PLOG_TABLE_STAGES ? row : plog_profile_at(profile, table, row)->owner);
}

static bool is_in_a_finding(const struct plog_profile *profile, enum plog_table_id table, int row) {
    for (int at = 0; table == PLOG_TABLE_EVENTS && at < profile->finding_count; at++)
        if (profile->findings[at].event == plog_profile_at(profile, table, row)->name)
            return true;
    return false;
}

/* `place` is the row's place in its table on the page. */
static void write_subjects(struct plog_json *json, const struct plog_profile *profile, enum plog_table_id table,
                           int leading_rows) {
    struct plog_listing listing;
    plog_out_needs(json->out, plog_listing_make(&listing, profile, table, PLOG_ORDER_TIME_UNGROUPED));
    for (int place = 0, teams = 0; place < listing.count; place++) {
        int row = listing.entries[place].row;
        struct plog_team team = plog_profile_team(profile, table, row);
        bool has_team = team.count > 0 && teams++ < TEAM_ROWS;
        if (!is_visible(profile, table, row) ||
            !(place < leading_rows || has_team || is_in_a_finding(profile, table, row) ||
              plog_bands_find(&profile->bands, table, row)))
            continue;
        plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
        write_names(json, profile, table, row);
        plog_json_number(json, "place", place);
        plog_json_number(json, "time", plog_profile_stat(profile, table, row, plog_table_time_column(table)).mean);
        if (table == PLOG_TABLE_SITES)
            write_waiting(json, profile, row);
        if (table == PLOG_TABLE_EVENTS)
            write_worst_step(json, profile, table, row);
        if (has_team)
            write_team(json, &team);
        plog_json_bands(json, profile, table, row);
        write_by_step(json, &profile->history, plog_step_history_find(&profile->history, table, row),
                      table == PLOG_TABLE_STAGES);
        plog_json_close(json, '}');
    }
    plog_listing_free(&listing);
}

static void write_findings(struct plog_json *json, const struct plog_profile *profile) {
    struct plog_profile shown = *profile;
    shown.finding_count = 0;
    for (int at = 0; at < profile->finding_count; at++)
        if (plog_finding_is_visible(profile, &profile->findings[at]))
            shown.findings[shown.finding_count++] = profile->findings[at];
    plog_json_findings(json, &shown);
}

void plog_html_report_data(struct plog_json *json, const void *source) {
    const struct plog_profile *profile = source;
    plog_json_number(json, "ranks", profile->ranks);
    plog_json_number(json, "first_rank", profile->first_rank);
    plog_json_number(json, "steps", plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_STEPS).max);
    write_worst_step(json, profile, PLOG_TABLE_RUN, 0);
    plog_json_open(json, "breakdown", '{', PLOG_JSON_ONE_LINE);
    for (enum plog_time_part part = 0; part < PLOG_PARTS && profile->tables[PLOG_TABLE_BREAKDOWN].count > 0; part++)
        plog_json_number(json, plog_column_info(PLOG_TABLE_BREAKDOWN, (enum plog_metric)part)->key,
                         plog_breakdown_part(profile, part).mean);
    plog_json_close(json, '}');
    write_findings(json, profile);
    plog_json_open(json, "subjects", '[', PLOG_JSON_LINES);
    write_subjects(json, profile, PLOG_TABLE_EVENTS, STEPPED_ROWS);
    write_subjects(json, profile, PLOG_TABLE_STAGES, STEPPED_ROWS);
    write_subjects(json, profile, PLOG_TABLE_FUNCTIONS, OTHER_ROWS);
    write_subjects(json, profile, PLOG_TABLE_SITES, OTHER_ROWS);
    write_subjects(json, profile, PLOG_TABLE_REGIONS, 0);
    plog_json_close(json, ']');
    write_frames(json, "tree", profile, PLOG_TABLE_TREE);
    write_frames(json, "stacks", profile, PLOG_TABLE_STACKS);
    plog_json_activity(json, profile);
    plog_json_history(json, profile, false);
    plog_json_map(json, profile);
    plog_json_traffic(json, &profile->traffic, true);
}
