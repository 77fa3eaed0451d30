/* The verdict, the findings and the performance map, as text. */
#include "base/numbers.h"
#include "findings/findings.h"
#include "view/text/sections.h"

enum { LEAST_KIND_WIDTH = 16, LABEL_WIDTH = 20, MAX_ROWS = 16, MAX_COLUMNS = 96 };

void plog_write_verdict(struct plog_out *out, const struct plog_profile *profile) {
    if (profile->verdict.is_known)
        plog_write_field(out, "Verdict", plog_profile_text(profile, profile->verdict.text));
    plog_write_breakdown(out, profile);
}

static void write_indented(struct plog_out *out, const char *label, int width, const char *text) {
    plog_out_format(out, "%-*s", width, label);
    plog_out_wrapped(out, text, width, width, PLOG_LINE_WIDTH);
    plog_out_text(out, "\n");
}

void plog_write_findings(struct plog_out *out, const struct plog_profile *profile) {
    const struct plog_finding *end = profile->findings + profile->finding_count;
    int width = LEAST_KIND_WIDTH;
    for (const struct plog_finding *finding = profile->findings; finding < end; finding++)
        width = (int)plog_larger(width, (int64_t)strlen(finding->kind) + 2);
    for (const struct plog_finding *finding = profile->findings; finding < end; finding++) {
        if (!plog_finding_is_visible(profile, finding))
            continue;
        plog_out_text(out, "\n");
        write_indented(out, finding->kind, width, plog_profile_text(profile, finding->text));
        if (finding->advice != PLOG_ABSENT)
            write_indented(out, "", width, plog_profile_text(profile, finding->advice));
    }
}

static int parts_of(int whole, int part) {
    return (whole + part - 1) / part;
}

/* A character covers several bins and bands. It shows the worst band, by its mean over those bins. */
static char shade(const struct plog_map *map, enum plog_activity activity, struct plog_span bands,
                  struct plog_span bins) {
    int worst = PLOG_NOT_COVERED;
    for (int band = bands.first; band < bands.end && band < map->band_count; band++) {
        int sum = 0;
        int count = 0;
        for (int bin = bins.first; bin < bins.end && bin < map->bins; bin++) {
            int percent = map->bands[band].percent[activity][bin];
            sum += percent == PLOG_NOT_COVERED ? 0 : percent;
            count += percent != PLOG_NOT_COVERED;
        }
        worst = count && sum / count < worst ? sum / count : worst;
    }
    if (worst >= PLOG_SLOW_PERCENT)
        return worst == PLOG_NOT_COVERED ? ' ' : '.';
    return (char)('0' + worst / 10);
}

static void write_activity(struct plog_out *out, const struct plog_profile *profile, enum plog_activity activity) {
    static const char *const titles[PLOG_ACTIVITIES] = {"Compute", "Communication", "I/O"};
    const struct plog_map *map = &profile->map;
    int bins_per_column = parts_of(map->bins, MAX_COLUMNS);
    int bands_per_row = parts_of(map->band_count, MAX_ROWS);
    if (shade(map, activity, (struct plog_span){0, map->band_count}, (struct plog_span){0, map->bins}) == ' ')
        return;
    plog_out_format(out, "%s\n", titles[activity]);
    for (int band = 0; band < map->band_count; band += bands_per_row) {
        int first = (map->first_band + band) * map->ranks_per_band;
        int last = first + bands_per_row * map->ranks_per_band - 1;
        last = last < profile->first_rank + profile->ranks ? last : profile->first_rank + profile->ranks - 1;
        char label[48];
        (void)snprintf(label, sizeof label, first < last ? "ranks %d-%d" : "rank %d", first, last);
        plog_out_format(out, "  %-*s|", LABEL_WIDTH, label);
        for (int bin = 0; bin < map->bins; bin += bins_per_column)
            plog_out_repeat(out,
                            shade(map, activity, (struct plog_span){band, band + bands_per_row},
                                  (struct plog_span){bin, bin + bins_per_column}),
                            1);
        plog_out_text(out, "|\n");
    }
}

void plog_write_patches(struct plog_out *out, const struct plog_profile *profile) {
    const struct plog_map *map = &profile->map;
    double run_time = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean;
    struct plog_grid grid = {.title = "Slow patches"};
    for (const struct plog_patch *patch = map->patches; patch < map->patches + map->patch_count; patch++) {
        struct plog_cell cause = {""};
        if (patch->cost < run_time / 1000)
            break;
        if (patch->cause != PLOG_CAUSE_UNKNOWN)
            (void)snprintf(cause.text, sizeof cause.text, "%s", plog_cause_name(patch->cause));
        plog_grid_row(&grid, patch->activity == PLOG_DOING_IO ? "I/O" : "Compute", 0);
        plog_grid_cell(&grid, "Rank", plog_cell_number(patch->rank));
        plog_grid_cell(&grid, "From", plog_cell_seconds(patch->start));
        plog_grid_cell(&grid, "To", plog_cell_seconds(patch->end));
        plog_grid_cell(&grid, "Speed", plog_cell_share(patch->performance, 1));
        plog_grid_cell(&grid, "Lost", plog_cell_seconds(patch->cost));
        plog_grid_cell(&grid, "Likely cause", cause);
    }
    plog_grid_write(&grid, out);
}

void plog_write_map(struct plog_out *out, const struct plog_profile *profile) {
    const struct plog_map *map = &profile->map;
    double run_time = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean;
    double covered = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_COVERED).mean;
    if (map->bin_seconds == 0)
        return;
    if (covered == 0 || run_time == 0) {
        plog_write_paragraph(out, "Performance map: empty, as no work was repeated five times.");
        return;
    }
    plog_out_format(out,
                    "\nPerformance map, of %s of the run. A column is %s: a dot is %d%% or more of the best speed for\n"
                    "the same work, and a digit so many tenths of it. Communication is also slow where it waits.\n",
                    plog_cell_share(covered, run_time).text,
                    plog_cell_seconds(map->bin_seconds * parts_of(map->bins, MAX_COLUMNS)).text, PLOG_SLOW_PERCENT);
    for (enum plog_activity activity = 0; activity < PLOG_ACTIVITIES; activity++)
        write_activity(out, profile, activity);
    plog_write_patches(out, profile);
}
