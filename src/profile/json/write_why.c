/* Writes the findings, the efficiency, the activity and the performance map as json. */
#include "profile/json/write_why.h"

#include "profile/breakdown.h"
#include "profile/efficiency.h"

#include <math.h>

static void write_name(struct plog_json *json, const struct plog_profile *profile, const char *key, int name) {
    if (name != PLOG_ABSENT)
        plog_json_text(json, key, plog_profile_text(profile, name));
}

void plog_json_findings(struct plog_json *json, const struct plog_profile *profile) {
    if (profile->verdict.is_known) {
        plog_json_open(json, "verdict", '{', PLOG_JSON_ONE_LINE);
        write_name(json, profile, "bound", profile->verdict.bound);
        write_name(json, profile, "text", profile->verdict.text);
        plog_json_close(json, '}');
    }
    plog_json_open(json, "findings", '[', PLOG_JSON_LINES);
    for (const struct plog_finding *finding = profile->findings; finding < profile->findings + profile->finding_count;
         finding++) {
        plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
        plog_json_text(json, "kind", finding->kind);
        plog_json_text(json, "text", plog_profile_text(profile, finding->text));
        plog_json_number(json, "cost", finding->cost);
        write_name(json, profile, "advice", finding->advice);
        write_name(json, profile, "stage", finding->stage);
        write_name(json, profile, "event", finding->event);
        write_name(json, profile, "function", finding->function);
        write_name(json, profile, "site", finding->site);
        write_name(json, profile, "file", finding->file);
        if (finding->rank != PLOG_ABSENT)
            plog_json_number(json, "rank", finding->rank);
        if (finding->thread != PLOG_ABSENT)
            plog_json_number(json, "thread", finding->thread);
        write_name(json, profile, "host", finding->host);
        if (finding->step >= 0)
            plog_json_number(json, "step", finding->step);
        plog_json_close(json, '}');
    }
    plog_json_close(json, ']');
}

void plog_json_efficiency(struct plog_json *json, const struct plog_profile *profile, int stage) {
    static const char *const keys[PLOG_EFFICIENCIES] = {"parallel", "load_balance", "communication", "serialization",
                                                        "transfer"};
    double values[PLOG_EFFICIENCIES];
    bool has_ranks = plog_profile_efficiencies(profile, stage, values);
    bool has_threads = stage == PLOG_ABSENT && plog_openmp_stat(profile, PLOG_OPENMP_AVAILABLE).sum > 0;
    if (!has_ranks && !has_threads)
        return;
    plog_json_open(json, "efficiency", '{', PLOG_JSON_ONE_LINE);
    for (int at = 0; has_ranks && at < PLOG_EFFICIENCIES; at++)
        plog_json_number(json, keys[at], values[at]);
    if (has_threads)
        plog_json_number(json, "threads", plog_thread_efficiency(profile));
    plog_json_close(json, '}');
}

void plog_json_activity(struct plog_json *json, const struct plog_profile *profile) {
    const struct plog_activity_bins *activity = &profile->activity;
    if (activity->bin_seconds == 0)
        return;
    plog_json_open(json, "activity", '{', PLOG_JSON_LINES);
    plog_json_number(json, "bin_seconds", activity->bin_seconds);
    for (enum plog_time_part part = 0; part < PLOG_PARTS; part++) {
        if (!plog_activity_key(part))
            continue;
        plog_json_open(json, plog_activity_key(part), '[', PLOG_JSON_ONE_LINE);
        /* Samples do not support more digits than whole microseconds. */
        for (int bin = 0; bin < activity->bins; bin++)
            plog_json_number(json, NULL, round(fmin(activity->seconds[bin][part], 1e300) / profile->ranks * 1e6) / 1e6);
        plog_json_close(json, ']');
    }
    plog_json_close(json, '}');
}

static void write_patch(struct plog_json *json, const struct plog_patch *patch) {
    plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
    plog_json_number(json, "rank", patch->rank);
    plog_json_text(json, "activity", plog_activity_name(patch->activity));
    plog_json_number(json, "start", patch->start);
    plog_json_number(json, "end", patch->end);
    plog_json_number(json, "performance", patch->performance);
    plog_json_number(json, "cost", patch->cost);
    plog_json_text(json, "cause", plog_cause_name(patch->cause));
    plog_json_close(json, '}');
}

static void write_band(struct plog_json *json, const uint8_t *percent, int bins) {
    plog_json_open(json, NULL, '[', PLOG_JSON_ONE_LINE);
    for (int bin = 0; bin < bins; bin++)
        if (percent[bin] == PLOG_NOT_COVERED)
            plog_json_null(json, NULL);
        else
            plog_json_number(json, NULL, percent[bin]);
    plog_json_close(json, ']');
}

void plog_json_map(struct plog_json *json, const struct plog_profile *profile) {
    const struct plog_map *map = &profile->map;
    double run_time = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean;
    if (map->bin_seconds == 0)
        return;
    plog_json_open(json, "variance", '{', PLOG_JSON_LINES);
    plog_json_number(json, "coverage",
                     run_time > 0 ? plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_COVERED).mean / run_time : 0);
    plog_json_number(json, "bin_seconds", map->bin_seconds);
    plog_json_number(json, "ranks_per_band", map->ranks_per_band);
    plog_json_number(json, "first_band", map->first_band);
    for (enum plog_activity activity = 0; activity < PLOG_ACTIVITIES; activity++) {
        plog_json_open(json, plog_activity_name(activity), '[', PLOG_JSON_LINES);
        for (int band = 0; band < map->band_count; band++)
            write_band(json, map->bands[band].percent[activity], map->bins);
        plog_json_close(json, ']');
    }
    plog_json_open(json, "patches", '[', PLOG_JSON_LINES);
    for (int at = 0; at < map->patch_count; at++)
        write_patch(json, &map->patches[at]);
    plog_json_close(json, ']');
    plog_json_close(json, '}');
}

void plog_json_bands(struct plog_json *json, const struct plog_profile *profile, enum plog_table_id table, int row) {
    const struct plog_banded_row *banded = plog_bands_find(&profile->bands, table, row);
    if (!banded)
        return;
    plog_json_open(json, "by_rank", '{', PLOG_JSON_ONE_LINE);
    plog_json_number(json, "ranks", profile->bands.ranks);
    for (int is_max = 0; is_max <= (plog_ranks_per_band(&profile->bands) > 1); is_max++) {
        plog_json_open(json, is_max ? "max" : "mean", '[', PLOG_JSON_ONE_LINE);
        for (int band = 0; band < plog_band_count(&profile->bands); band++)
            plog_json_number(json, NULL, is_max ? banded->max[band] : banded->mean[band]);
        plog_json_close(json, ']');
    }
    plog_json_close(json, '}');
}
