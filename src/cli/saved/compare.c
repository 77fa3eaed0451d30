#include "cli/saved/compare.h"

#include "schema/sections.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An event that runs only now and then has a large standard deviation. That must not hide a large change, so a change
 * of more than a quarter is never noise. */
bool plog_steps_differ_by_noise(struct plog_step_stat before, struct plog_step_stat after) {
    double change = fabs(after.mean - before.mean);
    return change > 0 && change <= sqrt((before.sd * before.sd + after.sd * after.sd) / 2) && change <= before.mean / 4;
}

static double mean_of(const struct plog_profile *profile, enum plog_table_id table, int row, enum plog_metric metric) {
    return plog_profile_stat(profile, table, row, metric).mean;
}

static double event_share_in_steps(const struct plog_profile *profile, int row) {
    struct plog_step_stat steps;
    double time = mean_of(profile, PLOG_TABLE_EVENTS, row, METRIC_TIME);
    plog_profile_steps(profile, PLOG_TABLE_EVENTS, row, &steps);
    return time > 0 ? fmin(steps.mean * mean_of(profile, PLOG_TABLE_RUN, 0, METRIC_STEPS) / time, 1) : 0;
}

/* A stage has no per-step times of its own, so its share is estimated from its events. */
static double stage_share_in_steps(const struct plog_profile *profile, int stage) {
    double timed = 0;
    double in_steps = 0;
    for (int row = 0; row < profile->tables[PLOG_TABLE_EVENTS].count; row++) {
        if (plog_profile_at(profile, PLOG_TABLE_EVENTS, row)->owner != stage)
            continue;
        double self = mean_of(profile, PLOG_TABLE_EVENTS, row, METRIC_SELF);
        timed += self;
        in_steps += self * event_share_in_steps(profile, row);
    }
    if (timed > 0)
        return in_steps / timed;
    return strcmp(plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage), plog_section_name(PLOG_SECTION_LOOP)) == 0;
}

double plog_share_in_steps(const struct plog_profile *profile, enum plog_table_id table, int row) {
    return table == PLOG_TABLE_EVENTS ? event_share_in_steps(profile, row) : stage_share_in_steps(profile, row);
}

static int find_row(const struct plog_profile *profile, const struct plog_change *change) {
    int stage = plog_profile_find(profile, PLOG_TABLE_STAGES, PLOG_ABSENT, change->stage);
    return change->event && stage != PLOG_ABSENT ? plog_profile_find(profile, PLOG_TABLE_EVENTS, stage, change->event)
                                                 : stage;
}

static void measure(const struct plog_comparison *comparison, struct plog_change *change) {
    enum plog_table_id table = change->event ? PLOG_TABLE_EVENTS : PLOG_TABLE_STAGES;
    struct plog_step_stat steps[PLOG_RUNS] = {{0}};
    bool mostly_in_steps = comparison->steps[PLOG_OLD] > 0;
    for (int run = 0; run < PLOG_RUNS; run++) {
        const struct plog_profile *profile = comparison->runs[run];
        int row = find_row(profile, change);
        change->ran[run] = row != PLOG_ABSENT;
        if (row == PLOG_ABSENT)
            continue;
        double share = plog_share_in_steps(profile, table, row);
        double scale =
            comparison->steps[run] > 0 ? 1 + share * (comparison->steps[PLOG_NEW] / comparison->steps[run] - 1) : 1;
        change->time[run] = scale * mean_of(profile, table, row, METRIC_TIME);
        change->self[run] = scale * mean_of(profile, table, row, METRIC_SELF);
        mostly_in_steps &= share > 0.9;
        /* A stage whose time makes up the steps takes the steps' standard deviation. */
        plog_profile_steps(profile, change->event ? table : PLOG_TABLE_RUN, change->event ? row : 0, &steps[run]);
        if (fabs(steps[run].mean * comparison->steps[PLOG_NEW] - change->time[run]) > change->time[run] / 10)
            steps[run].sd = 0;
        steps[run].mean = comparison->steps[run] > 0 ? change->time[run] / comparison->steps[PLOG_NEW] : 0;
    }
    change->is_per_step = mostly_in_steps && comparison->steps[PLOG_OLD] != comparison->steps[PLOG_NEW];
    change->is_noise = mostly_in_steps && plog_steps_differ_by_noise(steps[PLOG_OLD], steps[PLOG_NEW]);
}

static int compare_changes(const void *first_change, const void *second_change) {
    const struct plog_change *first = first_change;
    const struct plog_change *second = second_change;
    double gap =
        fabs(second->time[PLOG_NEW] - second->time[PLOG_OLD]) - fabs(first->time[PLOG_NEW] - first->time[PLOG_OLD]);
    int by_stage = strcmp(first->stage, second->stage);
    if (gap > 0 || gap < 0)
        return gap > 0 ? 1 : -1;
    return by_stage ? by_stage : strcmp(first->event ? first->event : "", second->event ? second->event : "");
}

static void add_changes(struct plog_comparison *comparison, int run, enum plog_table_id table) {
    const struct plog_profile *profile = comparison->runs[run];
    for (int row = 0; row < profile->tables[table].count; row++) {
        int stage = table == PLOG_TABLE_STAGES ? row : plog_profile_at(profile, table, row)->owner;
        struct plog_change change = {.stage = plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage),
                                     .event = table == PLOG_TABLE_EVENTS ? plog_profile_row_name(profile, table, row)
                                                                         : NULL};
        if (run == PLOG_NEW && find_row(comparison->runs[PLOG_OLD], &change) != PLOG_ABSENT)
            continue;
        measure(comparison, &change);
        comparison->changes[comparison->count++] = change;
    }
}

bool plog_compare(struct plog_comparison *comparison, const struct plog_profile *before,
                  const struct plog_profile *after) {
    *comparison = (struct plog_comparison){.runs = {before, after}};
    size_t rows = 1;
    bool both_step = true;
    for (int run = 0; run < PLOG_RUNS; run++) {
        const struct plog_profile *profile = comparison->runs[run];
        rows += (size_t)profile->tables[PLOG_TABLE_STAGES].count + (size_t)profile->tables[PLOG_TABLE_EVENTS].count;
        both_step &= profile->stepping.ranks > 0 && profile->stepping.steps > 0;
    }
    if (!(comparison->changes = calloc(rows, sizeof *comparison->changes)))
        return false;
    for (int run = 0; both_step && run < PLOG_RUNS; run++)
        comparison->steps[run] = comparison->runs[run]->stepping.steps / comparison->runs[run]->stepping.ranks;
    for (int run = 0; run < PLOG_RUNS; run++) {
        add_changes(comparison, run, PLOG_TABLE_STAGES);
        add_changes(comparison, run, PLOG_TABLE_EVENTS);
    }
    qsort(comparison->changes, (size_t)comparison->count, sizeof *comparison->changes, compare_changes);
    return true;
}
