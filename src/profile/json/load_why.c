#include "findings/findings.h"
#include "profile/json/load.h"

#include <string.h>

static void load_activity(struct plog_profile *profile, const struct plog_item *item) {
    struct plog_activity_bins *activity = &profile->activity;
    double bin_seconds = plog_member_number(item, "bin_seconds");
    profile->incomplete |= bin_seconds > 0 && !plog_activity_start(activity, bin_seconds);
    for (enum plog_time_part part = 0; activity->seconds && part < PLOG_PARTS; part++) {
        if (!plog_activity_key(part))
            continue;
        struct plog_item bins = plog_item_member(item, plog_activity_key(part));
        for (struct plog_item bin = {0}; plog_item_next(&bins, &bin);) {
            if (bin.index == PLOG_ACTIVITY_BINS) {
                plog_item_fail(&bins, "has more than %d bins", PLOG_ACTIVITY_BINS);
                return;
            }
            activity->seconds[bin.index][part] = plog_item_number(&bin) * profile->ranks;
            activity->bins = bin.index < activity->bins ? activity->bins : bin.index + 1;
        }
    }
}

static void load_bands(struct plog_profile *profile, const struct plog_item *variance, enum plog_activity activity) {
    struct plog_map *map = &profile->map;
    struct plog_item bands = plog_item_required(variance, plog_activity_name(activity));
    int first = plog_member_whole(variance, "first_band", 0, PLOG_MAP_BANDS - 1);
    for (struct plog_item item = {0}; plog_item_next(&bands, &item);) {
        if (first + item.index >= PLOG_MAP_BANDS)
            plog_item_fail(&bands, "has more than %d bands", PLOG_MAP_BANDS);
        struct plog_band *band = plog_map_band(map, first + item.index);
        profile->incomplete |= !band;
        for (struct plog_item bin = {0}; band && plog_item_next(&item, &bin);) {
            if (bin.index == PLOG_MAP_BINS) {
                plog_item_fail(&item, "has more than %d bins", PLOG_MAP_BINS);
                return;
            }
            if (!plog_item_is_null(&bin))
                band->percent[activity][bin.index] = (uint8_t)plog_item_whole(&bin, 0, 100);
            map->bins = bin.index < map->bins ? map->bins : bin.index + 1;
        }
    }
}

static void load_patch(struct plog_map *map, const struct plog_item *item) {
    struct plog_patch patch = {.rank = plog_member_whole(item, "rank", 0, PLOG_MAX_RANKS),
                               .start = plog_member_number(item, "start"),
                               .end = plog_member_number(item, "end"),
                               .performance = plog_member_number(item, "performance"),
                               .cost = plog_member_number(item, "cost")};
    for (enum plog_activity activity = 0; activity < PLOG_ACTIVITIES; activity++)
        if (strcmp(plog_member_text(item, "activity"), plog_activity_name(activity)) == 0)
            patch.activity = activity;
    for (enum plog_cause cause = 0; cause < PLOG_CAUSES; cause++)
        if (strcmp(plog_member_text(item, "cause"), plog_cause_name(cause)) == 0)
            patch.cause = cause;
    plog_map_add_patch(map, &patch);
}

static void load_map(struct plog_profile *profile, const struct plog_item *variance) {
    struct plog_map *map = &profile->map;
    map->bin_seconds = plog_member_number(variance, "bin_seconds");
    map->ranks_per_band = plog_member_whole(variance, "ranks_per_band", 1, PLOG_MAX_RANKS / PLOG_MAP_BANDS);
    for (enum plog_activity activity = 0; activity < PLOG_ACTIVITIES; activity++)
        load_bands(profile, variance, activity);
    if (map->bins == 0)
        plog_item_fail(variance, "has no bins");
    struct plog_item patches = plog_item_member(variance, "patches");
    for (struct plog_item item = {0}; plog_item_next(&patches, &item);)
        load_patch(map, &item);
}

void plog_load_bands(struct plog_profile *profile, const struct plog_item *parent, enum plog_table_id table, int row) {
    struct plog_item item = plog_item_member(parent, "by_rank");
    if (!item.value || row == PLOG_ABSENT)
        return;
    profile->bands.ranks = plog_member_whole(&item, "ranks", profile->bands.ranks ? profile->bands.ranks : 1,
                                             profile->bands.ranks ? profile->bands.ranks : PLOG_MAX_RANKS);
    struct plog_banded_row *banded = plog_bands_add(&profile->bands, table, row);
    struct plog_item means = plog_item_required(&item, "mean"), mean = {0}, max = {0};
    struct plog_item maxima = plog_ranks_per_band(&profile->bands) > 1 ? plog_item_required(&item, "max") : means;
    for (int band = 0; banded && band < plog_band_count(&profile->bands); band++) {
        plog_item_next(&means, &mean);
        plog_item_next(&maxima, &max);
        banded->mean[band] = plog_item_number(&mean);
        banded->max[band] = plog_item_number(&max);
    }
}

static int name_in(struct plog_profile *profile, const struct plog_item *finding, const char *key) {
    struct plog_item item = plog_item_member(finding, key);
    return item.value ? plog_profile_name(profile, plog_item_text(&item)) : PLOG_ABSENT;
}

/* A finding of an unknown kind, from a newer PLog, is skipped. */
static void load_finding(struct plog_profile *profile, const struct plog_item *item) {
    struct plog_item step = plog_item_member(item, "step");
    const char *kind = plog_finding_kind_named(plog_member_text(item, "kind"));
    if (kind)
        profile->findings[profile->finding_count++] =
            (struct plog_finding){.kind = kind,
                                  .cost = plog_member_number(item, "cost"),
                                  .text = plog_profile_name(profile, plog_member_text(item, "text")),
                                  .advice = name_in(profile, item, "advice"),
                                  .site = name_in(profile, item, "site"),
                                  .file = name_in(profile, item, "file"),
                                  .stage = name_in(profile, item, "stage"),
                                  .event = name_in(profile, item, "event"),
                                  .function = name_in(profile, item, "function"),
                                  .thread = plog_member_count_or(item, "thread", PLOG_ABSENT),
                                  .host = name_in(profile, item, "host"),
                                  .rank = plog_member_count_or(item, "rank", PLOG_ABSENT),
                                  .step = step.value ? plog_item_number(&step) : PLOG_ABSENT};
}

void plog_load_why(struct plog_profile *profile, const struct plog_item *root) {
    struct plog_item activity = plog_item_member(root, "activity");
    if (activity.value)
        load_activity(profile, &activity);
    struct plog_item traffic = plog_item_member(root, "traffic");
    if (traffic.value)
        plog_load_traffic(profile, &traffic);
    struct plog_item history = plog_item_member(root, "history");
    struct plog_item variance = plog_item_member(root, "variance");
    struct plog_item findings = plog_item_member(root, "findings");
    struct plog_item verdict = plog_item_member(root, "verdict");
    if (verdict.value)
        profile->verdict = (struct plog_verdict){true, plog_profile_name(profile, plog_member_text(&verdict, "bound")),
                                                 plog_profile_name(profile, plog_member_text(&verdict, "text"))};
    if (history.value)
        plog_load_history(profile, &history);
    if (variance.value)
        load_map(profile, &variance);
    for (struct plog_item item = {0}; plog_item_next(&findings, &item) && profile->finding_count < PLOG_MAX_FINDINGS;)
        load_finding(profile, &item);
}
