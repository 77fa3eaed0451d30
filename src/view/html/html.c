/* Writes the html report by filling each {{slot}} of page.html. */
#include "view/html/html.h"

#include "base/escape.h"
#include "findings/findings.h"
#include "profile/fields.h"
#include "profile/json/write_why.h"
#include "view/declared.h"
#include "view/formats.h"
#include "view/text/sections.h"

#include <stdlib.h>
#include <string.h>

typedef void part_writer(struct plog_out *out, const struct plog_profile *profile);

static void write_title(struct plog_out *out, const struct plog_profile *profile) {
    plog_out_html(out, plog_profile_metadata_text(profile, PLOG_METADATA_PROGRAM), false);
    if (profile->metadata[PLOG_METADATA_LONE_RANK].known)
        plog_out_format(out, ", rank %d alone", profile->first_rank);
    else
        plog_out_format(out, ", %d rank%s", profile->ranks, profile->ranks == 1 ? "" : "s");
    plog_out_text(out, profile->incomplete ? " (INCOMPLETE: memory ran out, and figures are missing)" : "");
}

static void write_as_text(struct plog_out *out, const struct plog_profile *profile, part_writer *write) {
    char *text = plog_text_written_by(write, profile);
    if (plog_out_needs(out, text != NULL))
        plog_out_html(out, text, true);
    free(text);
}

static void write_findings(struct plog_out *out, const struct plog_profile *profile) {
    int shown = 0;
    plog_out_text(out, "<pre>");
    write_as_text(out, profile, plog_write_verdict);
    plog_out_text(out, "</pre>\n");
    for (int at = 0; at < profile->finding_count; at++) {
        const struct plog_finding *finding = &profile->findings[at];
        if (!plog_finding_is_visible(profile, finding))
            continue;
        plog_out_format(out, "%s<li><b>%s</b> ", shown++ ? "" : "<ol>\n", finding->kind);
        plog_out_html(out, plog_profile_text(profile, finding->text), false);
        plog_out_text(out, "<br>");
        plog_out_html(out, plog_profile_text(profile, finding->advice), false);
        plog_out_text(out, "</li>\n");
    }
    plog_out_text(out, shown ? "</ol>\n" : "");
}

static void write_plain_header(struct plog_out *out, const struct plog_profile *profile) {
    plog_write_header(out, profile);
    plog_write_run_time(out, profile);
}

static void write_header(struct plog_out *out, const struct plog_profile *profile) {
    write_as_text(out, profile, write_plain_header);
}

static void write_warnings(struct plog_out *out, const struct plog_profile *profile) {
    write_as_text(out, profile, plog_write_thread_note);
    write_as_text(out, profile, plog_write_sampling_note);
    write_as_text(out, profile, plog_write_warnings);
}

static void write_mpi(struct plog_out *out, const struct plog_profile *profile) {
    if (profile->tables[PLOG_TABLE_SITES].count == 0)
        return;
    plog_out_text(out, "<section id=\"sites\">\n<h2>MPI</h2>\n<div class=\"scroller\"><pre class=\"grid\">");
    write_as_text(out, profile, plog_write_mpi);
    write_as_text(out, profile, plog_write_sites_note);
    plog_out_text(out, "</pre></div>\n</section>\n");
}

static void write_stages(struct plog_out *out, const struct plog_profile *profile) {
    plog_html_table(out, profile, PLOG_TABLE_STAGES);
}

static void write_events(struct plog_out *out, const struct plog_profile *profile) {
    plog_html_table(out, profile, PLOG_TABLE_EVENTS);
}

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

static void write_data(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_json json = {.out = out, .in_html = true};
    struct plog_step_stat steps;
    plog_profile_steps(profile, PLOG_TABLE_RUN, 0, &steps);
    plog_json_open(&json, NULL, '{', PLOG_JSON_LINES);
    plog_json_number(&json, "ranks", profile->ranks);
    plog_json_number(&json, "first_rank", profile->first_rank);
    plog_json_number(&json, "steps", plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_STEPS).max);
    plog_json_number(&json, "worst_step", steps.max_step);
    plog_json_number(&json, "worst_time", steps.max);
    plog_json_number(&json, "worst_rank", steps.max_rank);
    write_frames(&json, "tree", profile, PLOG_TABLE_TREE);
    if (profile->tables[PLOG_TABLE_STACKS].count > 0)
        write_frames(&json, "stacks", profile, PLOG_TABLE_STACKS);
    plog_json_activity(&json, profile);
    plog_json_history(&json, profile, false);
    plog_json_map(&json, profile);
    plog_json_close(&json, '}');
}

void plog_write_html(struct plog_out *out, const struct plog_view *view) {
    static const struct slot {
        const char *name;
        part_writer *write;
        const unsigned char *text;
    } slots[] = {{"{{title}}", write_title, NULL},      {"{{findings}}", write_findings, NULL},
                 {"{{header}}", write_header, NULL},    {"{{stages}}", write_stages, NULL},
                 {"{{events}}", write_events, NULL},    {"{{warnings}}", write_warnings, NULL},
                 {"{{data}}", write_data, NULL},        {"{{declared}}", plog_write_declared_html, NULL},
                 {"{{mpi}}", write_mpi, NULL},          {"{{style}}", NULL, plog_html_style},
                 {"{{script}}", NULL, plog_html_script}};
    for (const char *page = (const char *)plog_html_page; *page;) {
        const struct slot *slot = slots;
        while (slot < slots + PLOG_COUNT_OF(slots) && strncmp(page, slot->name, strlen(slot->name)) != 0)
            slot++;
        if (slot == slots + PLOG_COUNT_OF(slots)) {
            plog_out_bytes(out, page++, 1);
            continue;
        }
        if (slot->write)
            slot->write(out, view->profile);
        else
            plog_out_text(out, (const char *)slot->text);
        page += strlen(slot->name);
    }
}
