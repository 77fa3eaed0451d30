#include "cli/saved/study.h"

#include "base/files.h"
#include "cli/saved/compare.h"
#include "profile/breakdown.h"
#include "profile/fields.h"

#include <math.h>
#include <stdlib.h>

static void add_part(struct plog_study *study, struct plog_trial *trial, enum plog_part_kind kind,
                     struct plog_buffer *name, double seconds, double share_in_steps) {
    struct plog_part_times *times = &trial->parts[kind];
    int id = name->failed ? -1 : plog_names_intern(&study->names[kind], plog_buffer_text(name));
    if (id >= 0 && PLOG_RESERVE(times->seconds, times->capacity, id + 1)) {
        times->seconds[id].whole += seconds;
        times->seconds[id].in_steps += seconds * share_in_steps;
    } else {
        study->failed = true;
    }
    plog_buffer_free(name);
}

/* Self times are taken, so that an event is not blamed for those inside it. */
static void add_events(struct plog_study *study, struct plog_trial *trial, const struct plog_profile *profile) {
    for (enum plog_table_id table = PLOG_TABLE_STAGES; table <= PLOG_TABLE_EVENTS; table++)
        for (int row = 0; row < profile->tables[table].count; row++) {
            struct plog_buffer name = {0};
            int stage = table == PLOG_TABLE_STAGES ? row : plog_profile_at(profile, table, row)->owner;
            plog_buffer_format(&name, "%s: %s", plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage),
                               table == PLOG_TABLE_STAGES ? "(untimed)" : plog_profile_row_name(profile, table, row));
            add_part(study, trial, PLOG_OF_EVENTS, &name, plog_profile_stat(profile, table, row, METRIC_SELF).mean,
                     plog_share_in_steps(profile, table, row));
        }
}

static void add_functions_and_sites(struct plog_study *study, struct plog_trial *trial,
                                    const struct plog_profile *profile) {
    for (int row = 0; row < profile->tables[PLOG_TABLE_FUNCTIONS].count; row++) {
        struct plog_fields fields = plog_profile_fields(profile, PLOG_TABLE_FUNCTIONS, row);
        struct plog_buffer name = {.failed = fields.storage.failed};
        struct plog_stat self =
            plog_profile_stat(profile, PLOG_TABLE_FUNCTIONS, row, (enum plog_metric)PLOG_FUNCTION_SELF);
        plog_buffer_add_text(&name, fields.text[PLOG_FIELD_NAME]);
        add_part(study, trial, PLOG_OF_FUNCTIONS, &name, self.mean / trial->size.threads, 0);
        plog_buffer_free(&fields.storage);
    }
    for (int row = 0; row < profile->tables[PLOG_TABLE_SITES].count; row++) {
        struct plog_fields fields = plog_profile_fields(profile, PLOG_TABLE_SITES, row);
        struct plog_buffer name = {.failed = fields.storage.failed};
        const char *caller = plog_list_take(&fields.text[PLOG_SITE_CALLERS]), *file = fields.text[PLOG_SITE_FILE];
        plog_buffer_format(&name, caller ? "%s in %s" : "%s", fields.text[PLOG_SITE_CALL], caller);
        if (*file)
            plog_buffer_format(&name, " (%s:%s)", file + plog_folder_length(file), fields.text[PLOG_SITE_LINE]);
        add_part(study, trial, PLOG_OF_SITES, &name,
                 plog_profile_stat(profile, PLOG_TABLE_SITES, row, (enum plog_metric)PLOG_SITE_TIME).mean, 0);
        plog_buffer_free(&fields.storage);
    }
}

void plog_study_add(struct plog_study *study, const struct plog_saved *saved) {
    const struct plog_profile *profile = &saved->profile;
    struct plog_trial *trial = plog_buffer_extend(&study->trials, sizeof *trial);
    struct plog_step_stat steps;
    study->failed |=
        !trial || plog_names_intern(&study->programs, plog_profile_metadata_text(profile, PLOG_METADATA_PROGRAM)) < 0 ||
        plog_names_intern(&study->processors, plog_profile_metadata_text(profile, PLOG_METADATA_CPU)) < 0;
    if (!trial)
        return;
    plog_profile_steps(profile, PLOG_TABLE_RUN, 0, &steps);
    *trial = (struct plog_trial){.size = plog_size_of(saved),
                                 .run_time = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).max,
                                 .steps = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_STEPS).max,
                                 .step_time = steps.mean,
                                 .useful = plog_mpi_time(profile, PLOG_MPI_USEFUL).mean};
    trial->has_factors = plog_profile_efficiencies(profile, PLOG_ABSENT, trial->factors);
    add_events(study, trial, profile);
    add_functions_and_sites(study, trial, profile);
}

static int compare_sizes(const void *first, const void *second) {
    const struct plog_trial *one = first, *other = second;
    double gap = plog_cores_of(one->size) - plog_cores_of(other->size);
    return gap != 0 ? (gap > 0) - (gap < 0) : one->size.threads - other->size.threads;
}

/* The times are the last key, so that the order of the arguments changes no sum. */
static int compare_trials(const void *first, const void *second) {
    const struct plog_trial *one = first, *other = second;
    return compare_sizes(first, second) ? compare_sizes(first, second)
                                        : (one->run_time > other->run_time) - (one->run_time < other->run_time);
}

static void warn_if_several(struct plog_study *study, const struct plog_names *names, const char *what) {
    if (plog_names_count(names) < 2)
        return;
    plog_buffer_format(&study->warnings, "The profiles are of different %s: ", what);
    for (int id = 0; id < plog_names_count(names); id++)
        plog_buffer_format(&study->warnings, "%s\"%s\"", id ? ", " : "", plog_names_text(names, id));
    plog_buffer_add_word(&study->warnings, ".");
}

static void choose_basis(struct plog_study *study, const enum plog_scaling *asked) {
    const double nearly_all = 0.9;
    const struct plog_trial *base = (const void *)study->trials.bytes;
    bool have_elements = true, have_steps = true, steps_differ = false, is_strong = true, is_weak = true;
    PLOG_EACH (struct plog_trial, trial, study->trials) {
        enum plog_scaling scaling = plog_scaling_between(base->size, trial->size);
        have_elements &= trial->size.elements > 0;
        have_steps &= trial->step_time > 0 && trial->steps > 0;
        study->has_only_events |= trial->steps * trial->step_time < nearly_all * trial->run_time;
        steps_differ |= trial->steps != base->steps;
        is_strong &= scaling == PLOG_STRONG;
        is_weak &= scaling == (plog_cores_of(trial->size) == plog_cores_of(base->size) ? PLOG_STRONG : PLOG_WEAK);
    }
    study->is_per_step = have_steps && steps_differ;
    study->has_only_events &= study->is_per_step;
    study->scaling = asked ? *asked : is_strong || !have_elements ? PLOG_STRONG : is_weak ? PLOG_WEAK : PLOG_MIXED;
    study->reason = asked            ? "as asked"
                    : !have_elements ? "assumed, since not every run declares its elements; --weak says otherwise"
                    : is_strong      ? "since the runs have the same elements"
                    : is_weak        ? "since the runs have the same elements on each core"
                                     : "since the elements differ, so each run counts by the elements that it has";
}

/* The share of a whole run's times that counts: all, or that of one step. */
static double counted_share(const struct plog_study *study, const struct plog_trial *trial) {
    return study->is_per_step && trial->run_time > 0 ? trial->step_time / trial->run_time : 1;
}

/* The computation's factor is the time outside MPI for now. */
static struct plog_study_size average(const struct plog_study *study, const struct plog_trial *trials, int repeats) {
    const struct plog_trial *base = (const void *)study->trials.bytes;
    struct plog_study_size size = {trials, repeats, .min_time = INFINITY, .has_factors = true};
    for (const struct plog_trial *trial = trials; trial < trials + repeats; trial++) {
        double time = study->is_per_step ? trial->step_time : trial->run_time;
        size.time += time / repeats;
        size.min_time = fmin(size.min_time, time);
        size.max_time = fmax(size.max_time, time);
        size.work += plog_work_ratio(study->scaling, base->size, trial->size) / repeats;
        size.core_hours += trial->run_time * plog_cores_of(trial->size) / 3600 / repeats;
        size.has_factors &= trial->has_factors;
        for (int factor = 0; factor < PLOG_EFFICIENCIES; factor++)
            size.factors[factor] += trial->factors[factor] / repeats;
        size.factors[PLOG_COMPUTATION] += trial->useful * counted_share(study, trial) / repeats;
    }
    return size;
}

/* What a time of the smallest size would be at this one, if it scaled perfectly. */
static double ideal(const struct plog_study *study, const struct plog_study_size *size, double seconds) {
    return seconds * size->work / study->first->work * plog_cores_of(study->first->trials->size) /
           plog_cores_of(size->trials->size);
}

static double ratio(double part, double whole) {
    return whole > 0 && isfinite(part / whole) ? part / whole : 0;
}

static void compare_with_first(struct plog_study *study) {
    const struct plog_study_size first = *study->first;
    bool is_good = true;
    PLOG_EACH (struct plog_study_size, size, study->sizes) {
        size->speedup = ratio(first.time * size->work / first.work, size->time);
        size->efficiency = ratio(ideal(study, size, first.time), size->time);
        double computation =
            ratio(ideal(study, size, first.factors[PLOG_COMPUTATION]), size->factors[PLOG_COMPUTATION]);
        size->factors[PLOG_COMPUTATION] = first.has_factors && !study->has_only_events ? computation : 0;
        is_good &= size->efficiency >= PLOG_GOOD_EFFICIENCY * (1 - 1e-12);
        study->largest_good = is_good ? size : study->largest_good;
    }
}

/* Returns -1 if some run did not measure this kind. A run without MPI calls has no sites, and needs none. */
static double part_time(const struct plog_study *study, const struct plog_study_size *size, enum plog_part_kind kind,
                        int id) {
    double seconds = 0;
    for (const struct plog_trial *trial = size->trials; trial < size->trials + size->repeats; trial++) {
        if (!trial->parts[kind].seconds && (kind != PLOG_OF_SITES || trial->size.ranks > 1))
            return -1;
        if (id >= trial->parts[kind].capacity)
            continue;
        struct plog_part_time time = trial->parts[kind].seconds[id];
        seconds += study->is_per_step && kind == PLOG_OF_EVENTS ? time.in_steps / trial->steps
                                                                : time.whole * counted_share(study, trial);
    }
    return seconds / size->repeats;
}

static void find_lagging(struct plog_study *study, enum plog_part_kind kind) {
    const double least_share = 0.01;
    struct plog_lagging_part *parts = study->lagging[kind];
    for (int id = 0; id < plog_names_count(&study->names[kind]); id++) {
        struct plog_lagging_part part = {plog_names_text(&study->names[kind], id),
                                         part_time(study, study->first, kind, id),
                                         part_time(study, study->last, kind, id), 0};
        part.excess = part.last - ideal(study, study->last, part.first);
        if (part.first < 0 || !(part.excess > least_share * study->last->time))
            continue;
        for (int at = 0; at < PLOG_SHOWN_PARTS; at++)
            if (part.excess > parts[at].excess) {
                struct plog_lagging_part displaced = parts[at];
                parts[at] = part;
                part = displaced;
            }
    }
}

void plog_study_finish(struct plog_study *study, const enum plog_scaling *asked) {
    struct plog_trial *trials = (void *)study->trials.bytes;
    int count = (int)(study->trials.size / sizeof *trials);
    if (study->failed || count == 0)
        return;
    qsort(trials, (size_t)count, sizeof *trials, compare_trials);
    warn_if_several(study, &study->programs, "programs");
    warn_if_several(study, &study->processors, "processors");
    choose_basis(study, asked);
    for (int start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_sizes(&trials[start], &trials[end]) == 0)
            end++;
        struct plog_study_size size = average(study, trials + start, end - start);
        PLOG_PACK(&study->sizes, size);
    }
    if ((study->failed = study->sizes.failed || study->warnings.failed))
        return;
    study->first = study->largest_good = (const void *)study->sizes.bytes;
    study->last = study->first + study->sizes.size / sizeof *study->first - 1;
    compare_with_first(study);
    for (enum plog_part_kind kind = 0; kind < PLOG_PART_KINDS; kind++)
        if (kind == PLOG_OF_EVENTS || !study->has_only_events)
            find_lagging(study, kind);
}

void plog_study_free(struct plog_study *study) {
    for (enum plog_part_kind kind = 0; kind < PLOG_PART_KINDS; kind++) {
        PLOG_EACH (struct plog_trial, trial, study->trials)
            free(trial->parts[kind].seconds);
        plog_names_free(&study->names[kind]);
    }
    plog_names_free(&study->programs);
    plog_names_free(&study->processors);
    plog_buffer_free(&study->trials);
    plog_buffer_free(&study->sizes);
    plog_buffer_free(&study->warnings);
}
