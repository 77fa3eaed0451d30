#include "profile/json/load.h"

#include "base/errors.h"
#include "profile/json/format.h"

#include <string.h>

/* Returns the version. */
static int check_format(const struct plog_item *root) {
    struct plog_item format = plog_item_member(root, "format");
    if (!plog_item_is_text(&format) || strcmp(plog_item_text(&format), PLOG_PROFILE_FORMAT) != 0)
        plog_item_fail(&format, "is not \"%s\", so this is no profile; -log_view json:FILE writes one",
                       PLOG_PROFILE_FORMAT);
    struct plog_item version = plog_item_member(root, "version");
    int number = plog_item_whole(&version, 1, INT_MAX);
    if (number > PLOG_COMPACT_VERSION)
        plog_item_fail(&version, "is %d, and this plogperf reads up to version %d; use a newer one", number,
                       PLOG_COMPACT_VERSION);
    return number;
}

static void load_metadata(struct plog_profile *profile, const struct plog_item *parent, enum plog_metadata field) {
    struct plog_item item = plog_item_member(parent, plog_metadata_info(field)->key);
    if (item.value && plog_metadata_info(field)->is_text)
        plog_profile_set_text(profile, field, plog_item_text(&item));
    else if (item.value)
        plog_profile_set_number(profile, field, plog_item_number(&item));
}

static void load_gpus(struct plog_profile *profile, const struct plog_item *parent) {
    struct plog_item gpus = plog_item_member(parent, "gpus");
    for (struct plog_item gpu = {0}; plog_item_next(&gpus, &gpu);) {
        int row = plog_profile_row(profile, PLOG_TABLE_GPUS, plog_member_count_or(&gpu, "device", 0),
                                   plog_profile_name(profile, plog_member_text(&gpu, "name")), 0);
        struct plog_item memory = plog_item_member(&gpu, plog_metric_info(METRIC_GPU_MEMORY)->key);
        struct plog_item bus = plog_item_member(&gpu, "bus");
        plog_profile_set_text(profile, PLOG_METADATA_GPU_RUNTIME, plog_member_text(&gpu, "runtime"));
        plog_profile_set_text(profile, PLOG_METADATA_GPU_DRIVER, plog_member_text(&gpu, "driver"));
        if (row == PLOG_ABSENT)
            continue;
        profile->tables[PLOG_TABLE_GPUS].rows[row].ranks = plog_member_count_or(&gpu, "ranks", 1);
        if (bus.value)
            profile->tables[PLOG_TABLE_GPUS].rows[row].detail = plog_profile_name(profile, plog_item_text(&bus));
        if (memory.value)
            plog_profile_set(profile, PLOG_TABLE_GPUS, row, METRIC_GPU_MEMORY, plog_item_number(&memory));
    }
}

static void load_info(struct plog_profile *profile, const struct plog_item *run) {
    struct plog_item order = plog_item_member(run, "info_keys");
    struct plog_item info = plog_item_member(run, "info");
    for (struct plog_item key = {0}; plog_item_next(&order, &key);) {
        struct plog_item value = plog_item_member(&info, plog_item_text(&key));
        if (value.value)
            plog_profile_set_note(profile, value.key, plog_item_text(&value));
    }
    for (struct plog_item value = {0}; plog_item_next_member(&info, &value);)
        plog_profile_set_note(profile, value.key, plog_item_text(&value));
}

static void load_counter_names(struct plog_profile *profile, const struct plog_item *run) {
    struct plog_item names = plog_item_member(run, "counter_names");
    for (struct plog_item name = {0}; plog_item_next(&names, &name) && name.index < PLOG_MAX_COUNTERS;)
        plog_profile_set_text(profile, (enum plog_metadata)(PLOG_METADATA_COUNTER + name.index), plog_item_text(&name));
}

/* Creates a column for each kind of work that was measured, even if all its values are zero. */
static void load_what_was_measured(struct plog_profile *profile, const struct plog_item *run) {
    struct plog_item unmeasured = plog_item_member(run, "not_measured");
    for (enum plog_metric metric = 0; unmeasured.value && (int)metric < PLOG_AMOUNTS; metric++) {
        bool measured = !plog_metric_is_extra((int)metric);
        for (struct plog_item key = {0}; plog_item_next(&unmeasured, &key);)
            measured &= strcmp(plog_item_text(&key), plog_metric_info(metric)->key) != 0;
        if (measured && profile->tables[PLOG_TABLE_STAGES].count > 0)
            plog_profile_column(profile, PLOG_TABLE_STAGES, metric);
    }
}

static void load_warnings(struct plog_profile *profile, const struct plog_item *root) {
    struct plog_item warnings = plog_item_member(root, "warnings");
    for (struct plog_item item = {0}; plog_item_next(&warnings, &item);) {
        PLogErr kind = plog_error_with_key(plog_member_text(&item, "kind"));
        struct plog_row warning = {.owner = kind ? kind : PLOG_ERR_BAD_ARGUMENT,
                                   .name = plog_profile_name(profile, plog_member_text(&item, "name")),
                                   .detail = plog_profile_name(profile, plog_member_text(&item, "text")),
                                   .ranks = plog_member_count_or(&item, "ranks", 1),
                                   .first_rank = plog_member_count_or(&item, "rank", 0),
                                   .order = item.index};
        plog_profile_set(profile, PLOG_TABLE_WARNINGS, plog_profile_insert(profile, PLOG_TABLE_WARNINGS, &warning),
                         METRIC_COUNT, plog_member_number(&item, "count"));
    }
}

static void check_memory(const struct plog_profile *profile, const struct plog_item *item) {
    if (profile->incomplete)
        plog_item_fail(item, PLOG_NO_MEMORY_TO_READ);
}

void plog_load_profile(struct plog_profile *profile, const struct plog_item *root) {
    const struct plog_loading loading = {profile, .is_compact = check_format(root) == PLOG_COMPACT_VERSION};
    struct plog_item run = plog_item_required(root, "run");
    struct plog_item machine = plog_item_member(root, "machine");
    struct plog_item snapshot = plog_item_member(root, "snapshot");
    int lone_rank = plog_member_count_or(&run, plog_metadata_info(PLOG_METADATA_LONE_RANK)->key, 0);
    plog_profile_init(profile, plog_member_count_or(&snapshot, "rank", lone_rank));
    profile->ranks = plog_member_whole(&run, "ranks", 1, PLOG_MAX_RANKS);
    for (enum plog_metadata field = 0; field < PLOG_METADATA_FIELDS; field++)
        if (plog_metadata_info(field)->key)
            load_metadata(profile, plog_metadata_info(field)->of_machine ? &machine : &run, field);
    load_counter_names(profile, &run);
    load_gpus(profile, &machine);
    load_info(profile, &run);
    plog_load_metrics(loading, &run, PLOG_TABLE_RUN, plog_profile_run_row(profile));
    plog_load_tables(loading, root);
    load_what_was_measured(profile, &run);
    plog_load_why(profile, root);
    load_warnings(profile, root);
    check_memory(profile, root);
    profile->incomplete = plog_member_flag_or(&run, "incomplete", false);
    profile->unfinished =
        !plog_member_flag_or(&run, "finished", true) || !plog_member_flag_or(&snapshot, "finished", true);
}

void plog_load_rank(struct plog_profile *profile, const struct plog_item *rank, const struct plog_profile *all) {
    const struct plog_loading loading = {profile, .one_rank = true};
    plog_profile_init(profile, plog_member_whole(rank, "rank", 0, PLOG_MAX_RANKS));
    load_metadata(profile, rank, PLOG_METADATA_HOST);
    load_metadata(profile, rank, PLOG_METADATA_BINDING);
    profile->metadata[PLOG_METADATA_MPI_WRAPPERS] = all->metadata[PLOG_METADATA_MPI_WRAPPERS];
    profile->metadata[PLOG_METADATA_LATENCY] = all->metadata[PLOG_METADATA_LATENCY];
    profile->map.bin_seconds = all->map.bin_seconds;
    for (int place = 0; place < PLOG_MAX_COUNTERS; place++)
        plog_profile_set_text(profile, (enum plog_metadata)(PLOG_METADATA_COUNTER + place),
                              plog_profile_counter_name(all, place));
    load_gpus(profile, rank);
    plog_load_metrics(loading, rank, PLOG_TABLE_RUN, plog_profile_run_row(profile));
    plog_load_tables(loading, rank);
    check_memory(profile, rank);
}
