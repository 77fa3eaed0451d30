/* Writes the html report: the summary's parts in sections, among which report.js puts the charts. */
#include "view/html/html.h"

#include "base/escape.h"
#include "findings/findings.h"
#include "profile/breakdown.h"
#include "view/declared.h"
#include "view/formats.h"
#include "view/text/sections.h"

/* These lines of the header say how much of a job its snapshots show, so they stand beside the verdict too. */
static void write_snapshot_notes(struct plog_out *out, const struct plog_profile *profile) {
    static const char *const labels[] = {"Snapshot", "Missing", "Where"};
    for (int at = 0; at < PLOG_COUNT_OF(labels); at++) {
        int row = plog_profile_find(profile, PLOG_TABLE_NOTES, PLOG_ABSENT, labels[at]);
        if (row != PLOG_ABSENT)
            plog_write_field(out, labels[at],
                             plog_profile_text(profile, plog_profile_at(profile, PLOG_TABLE_NOTES, row)->detail));
        else if (at == 0)
            return;
    }
}

static void write_findings(struct plog_out *out, const struct plog_profile *profile) {
    if (profile->incomplete)
        plog_write_field(out, "INCOMPLETE", "Memory ran out while this report was made, and figures are missing.");
    plog_write_verdict(out, profile);
    write_snapshot_notes(out, profile);
    plog_out_text(out, "<ol>\n");
    for (const struct plog_finding *finding = profile->findings; finding < profile->findings + profile->finding_count;
         finding++) {
        if (!plog_finding_is_visible(profile, finding))
            continue;
        plog_out_format(out, "<li><b>%s</b> ", finding->kind);
        plog_out_html(out, plog_profile_text(profile, finding->text), false);
        plog_write_paragraph(out, plog_profile_text(profile, finding->advice));
        plog_out_text(out, "</li>\n");
    }
    plog_out_text(out, "</ol>\n");
}

static void write_events(struct plog_out *out, const struct plog_profile *profile) {
    plog_out_text(out, "<input type=\"search\" placeholder=\"Filter by name\" aria-label=\"Filter by name\" hidden>"
                       "<span class=\"hint\" role=\"status\"></span>\n");
    plog_write_event_tables(out, profile);
}

static void write_map(struct plog_out *out, const struct plog_profile *profile) {
    double run_time = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean;
    double covered = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_COVERED).mean;
    if (covered == 0 || run_time == 0)
        plog_write_map(out, profile);
    else
        plog_out_format(out,
                        "<p class=\"hint\">The map covers %s of the run: the work that was repeated often enough to "
                        "compare. Communication is also slow where it waits.</p>\n",
                        plog_cell_share(covered, run_time).text);
    plog_write_patches(out, profile);
}

static bool has_declared_tables(const struct plog_profile *profile) {
    for (enum plog_table_id table = PLOG_FIRST_DECLARED_TABLE; plog_table_info(table); table++)
        if (plog_table_info(table)->title && profile->tables[table].count > 0)
            return true;
    return false;
}

static void write_sections(struct plog_out *out, const struct plog_profile *profile) {
    /* A section without a writer stays hidden unless the script draws in it. */
    const struct section {
        const char *id, *title;
        void (*write)(struct plog_out *out, const struct plog_profile *profile);
    } sections[] = {
        {"findings", "Verdict and findings", write_findings},
        {"run", "The run", plog_write_run_time},
        {"activity", "Activity over time", NULL},
        {"steps", "Time per step", NULL},
        {"chosen", "By rank and by step", NULL},
        {"map", "Performance map", profile->map.bin_seconds > 0 ? write_map : NULL},
        {"flame", "Flame graph", NULL},
        {"stacks", "Sampled stacks", NULL},
        {"events", "Stages and events", write_events},
        {"functions", plog_profile_is_sampled(profile) ? "Functions" : "Other tables",
         has_declared_tables(profile) ? plog_write_declared : NULL},
        {"threads", "Threads", NULL},
        {"sites", "MPI",
         profile->tables[PLOG_TABLE_SITES].count > 0 || profile->traffic.world_ranks ? plog_write_mpi : NULL},
        {"machine", "Command and machine", plog_write_header},
        {"notes", "Notes", plog_write_notes}};
    for (const struct section *section = sections; section < sections + PLOG_COUNT_OF(sections); section++) {
        plog_out_format(out, "<section id=\"%s\"%s>\n<h2>%s</h2>\n", section->id, section->write ? "" : " hidden",
                        section->title);
        if (section->write)
            section->write(out, profile);
        if (section == sections)
            plog_write_warnings(out, profile);
        plog_out_text(out, "</section>\n");
    }
}

void plog_write_html(struct plog_out *out, const struct plog_view *view) {
    struct plog_markup markup;
    struct plog_buffer title = {0};
    plog_add_run_name(&title, view->profile);
    plog_out_needs(out, !title.failed);
    plog_html_begin(out, &markup, plog_buffer_text(&title));
    plog_out_text(out, "<noscript><p>The charts need JavaScript; the tables do not.</p></noscript>\n");
    write_sections(out, view->profile);
    plog_html_end(out, plog_html_report_data, view->profile);
    plog_buffer_free(&title);
}
