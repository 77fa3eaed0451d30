#include "base/array.h"
#include "base/escape.h"
#include "profile/listing.h"
#include "schema/kinds.h"
#include "view/formats.h"

/* The optional columns come last, and only where they were measured, so that the others always keep their places. */
static void write_labels(struct plog_out *out, const struct plog_profile *profile, bool optional) {
    struct plog_columns columns = plog_profile_columns(profile, PLOG_TABLE_EVENTS);
    for (int at = 0; at < columns.count; at++) {
        enum plog_metric metric = columns.ids[at];
        const char *key = plog_metric_is_counter((int)metric)
                              ? plog_profile_counter_name(profile, (int)metric - METRIC_COUNTER)
                              : plog_metric_info(metric)->key;
        for (int part = 0; plog_metric_is_optional(metric) == optional && part < PLOG_STAT_PARTS; part++) {
            struct plog_buffer label = {0};
            plog_buffer_format(&label, "%s_%s", key, plog_stat_part_name(part));
            plog_out_needs(out, !label.failed);
            plog_out_text(out, ",");
            plog_out_csv_field(out, plog_buffer_text(&label));
            plog_buffer_free(&label);
        }
    }
}

static void write_metrics(struct plog_out *out, const struct plog_profile *profile, enum plog_table_id table, int row,
                          bool optional) {
    struct plog_columns columns = plog_profile_columns(profile, PLOG_TABLE_EVENTS);
    for (int at = 0; at < columns.count; at++) {
        struct plog_stat stat = plog_profile_stat(profile, table, row, columns.ids[at]);
        for (int part = 0; plog_metric_is_optional(columns.ids[at]) == optional && part < PLOG_STAT_PARTS; part++) {
            plog_out_text(out, ",");
            if (plog_profile_measured(profile, columns.ids[at]))
                plog_out_exact(out, plog_stat_part(&stat, part));
        }
    }
}

void plog_write_csv_heading(struct plog_out *out, const struct plog_profile *profile) {
    plog_out_text(out, "stage,event,class,kind,ranks");
    write_labels(out, profile, false);
    for (int part = 0; part < PLOG_STEP_PARTS; part++)
        plog_out_format(out, ",per_step_%s", plog_step_part_name(part));
    write_labels(out, profile, true);
    for (int part = 0; part < PLOG_TEAM_PARTS && plog_profile_has_teams(profile, PLOG_TABLE_EVENTS); part++)
        plog_out_format(out, ",threads_%s", plog_team_part_name(part));
    plog_out_text(out, "\r\n");
}

static void write_row(struct plog_out *out, const struct plog_profile *profile, int stage, enum plog_table_id table,
                      int row, bool with_teams) {
    const struct plog_row *described = plog_profile_at(profile, table, row);
    bool is_event = table == PLOG_TABLE_EVENTS;
    plog_out_csv_field(out, plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage));
    plog_out_text(out, ",");
    plog_out_csv_field(out, is_event ? plog_profile_text(profile, described->name) : "");
    plog_out_text(out, ",");
    plog_out_csv_field(out, plog_profile_text(profile, described->detail));
    plog_out_format(out, ",%s,%d", is_event ? plog_kind_info(described->kind)->key : "", described->ranks);
    write_metrics(out, profile, table, row, false);
    struct plog_step_stat steps;
    bool has_steps = is_event && plog_profile_steps(profile, table, row, &steps);
    for (int part = 0; part < PLOG_STEP_PARTS; part++) {
        plog_out_text(out, ",");
        if (has_steps)
            plog_out_exact(out, plog_step_part(&steps, part));
    }
    write_metrics(out, profile, table, row, true);
    struct plog_team team = plog_profile_team(profile, table, row);
    for (int part = 0; with_teams && part < PLOG_TEAM_PARTS; part++) {
        plog_out_text(out, ",");
        if (team.count > 0)
            plog_out_exact(out, plog_team_part(&team, part));
    }
    plog_out_text(out, "\r\n");
}

void plog_write_csv(struct plog_out *out, const struct plog_view *view) {
    const struct plog_profile *profile = view->profile;
    struct plog_listing stages, events;
    plog_out_needs(out, plog_listing_make(&stages, profile, PLOG_TABLE_STAGES, PLOG_ORDER_ARRIVAL));
    plog_out_needs(out, plog_listing_make(&events, profile, PLOG_TABLE_EVENTS, PLOG_ORDER_ARRIVAL));
    bool with_teams = plog_profile_has_teams(profile, PLOG_TABLE_EVENTS);
    if (!view->continues)
        plog_write_csv_heading(out, profile);
    for (int at = 0; at < stages.count; at++) {
        int stage = stages.entries[at].row;
        write_row(out, profile, stage, PLOG_TABLE_STAGES, stage, with_teams);
        for (struct plog_span span = plog_listing_span(&events, stage); span.first < span.end; span.first++)
            write_row(out, profile, stage, PLOG_TABLE_EVENTS, events.entries[span.first].row, with_teams);
    }
    plog_listing_free(&stages);
    plog_listing_free(&events);
}
