/* The slow patches of the performance map (-log_variance), which are reported as noise. */
#include "findings/rule.h"

#include <math.h>

static bool overlap(const struct plog_patch *first, const struct plog_patch *second) {
    return first->start < second->end && second->start < first->end;
}

/* Returns the event that lost the most time on the patch's rank, or PLOG_ABSENT. */
static int event_of(const struct plog_analysis *analysis, const struct plog_patch *patch) {
    int found = PLOG_ABSENT;
    double most = 0;
    for (int row = 0; row < analysis->profile->tables[PLOG_TABLE_EVENTS].count; row++) {
        struct plog_stat lost = plog_event_stat(analysis, row, METRIC_LOST);
        if (lost.max_rank == patch->rank && lost.max > most) {
            most = lost.max;
            found = row;
        }
    }
    return found;
}

/* A lack of a CPU, or a spike or a drift on equal work, also shows as a slow patch, and is the more exact explanation.
 * Returns the cost of those already found for this rank. */
static double told_already(const struct plog_analysis *analysis, int rank) {
    double cost = 0;
    for (const struct plog_candidate *known = analysis->candidates; known < analysis->candidates + analysis->count;
         known++)
        if (known->part == PLOG_PART_DESCHEDULED ||
            (!known->patch && (known->rank == rank || known->rank == PLOG_ABSENT) &&
             plog_event_stat(analysis, known->event, METRIC_LOST).max > 0))
            cost += known->cost;
    return cost;
}

/* Returns the share of the patch's loss that delays the run. A rank with time to spare holds up the others only once it
 * is slower than the rank with the most work. */
static double share_that_delays(const struct plog_analysis *analysis, const struct plog_patch *patch, int event) {
    struct plog_stat self = plog_event_stat(analysis, event, METRIC_SELF);
    struct plog_stat lost = plog_event_stat(analysis, event, METRIC_LOST);
    if (self.max_rank == patch->rank || self.min == 0 || patch->performance >= 1)
        return 1;
    double slack = fmax((self.max - (lost.sum - lost.max)) / self.min, 1);
    return fmax(1 - slack * patch->performance, 0) / (1 - patch->performance);
}

/* The patches are sorted by cost, and a rank's costliest patch stands for all of that rank's patches. */
static bool is_first_of_rank(const struct plog_map *map, const struct plog_patch *patch) {
    for (const struct plog_patch *earlier = map->patches; earlier < patch; earlier++)
        if (earlier->rank == patch->rank)
            return false;
    return true;
}

/* Ranks that are slow at the same time delay the run only once, so overlapping patches share one candidate. */
static bool joins_known(struct plog_analysis *analysis, const struct plog_patch *patch) {
    for (struct plog_candidate *known = analysis->candidates; known < analysis->candidates + analysis->count; known++)
        if (known->patch && overlap(known->patch, patch)) {
            known->other_count += patch->cost >= known->patch->cost / 4;
            return true;
        }
    return false;
}

static void detect(struct plog_analysis *analysis) {
    const struct plog_map *map = &analysis->profile->map;
    if (plog_run_stat(analysis, METRIC_CORE_WAIT).max >= analysis->min_cost)
        return;
    for (const struct plog_patch *patch = map->patches; patch < map->patches + map->patch_count; patch++) {
        if (!is_first_of_rank(map, patch) || joins_known(analysis, patch) ||
            (patch->activity == PLOG_DOING_IO && plog_claimed(analysis, &plog_rule_output) > 0))
            continue;
        struct plog_candidate noise = plog_candidate_new(analysis, event_of(analysis, patch));
        double left = patch->cost_on_rank - told_already(analysis, patch->rank);
        noise.cost = left >= patch->cost_on_rank / 3 ? left * share_that_delays(analysis, patch, noise.event) : 0;
        noise.rank = patch->rank;
        noise.patch = patch;
        noise.waiting = plog_waiting_for_one(analysis, noise.cost);
        plog_candidate_add(analysis, &noise);
    }
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    static const char *const causes[PLOG_CAUSES] = {[PLOG_CAUSE_UNKNOWN] = "",
                                                    [PLOG_DESCHEDULED] = ", as it was descheduled",
                                                    [PLOG_BLOCKED] = ", as it was descheduled or blocked",
                                                    [PLOG_PAGE_FAULTS] = ", as it took page faults",
                                                    [PLOG_SLOWER_CORE] = ", on a slower core"};
    const struct plog_patch *patch = candidate->patch;
    plog_buffer_format(sentence->text,
                       "Rank %s ran its %s at %.0f%% of the best speed for the same work from %s to %s%s",
                       sentence->rank, patch->activity == PLOG_DOING_IO ? "I/O" : "computing", 100 * patch->performance,
                       plog_cell_seconds(patch->start).text, plog_cell_seconds(patch->end).text, causes[patch->cause]);
    if (patch->cost < 0.8 * patch->cost_on_rank)
        plog_buffer_add_text(sentence->text, ", and at other times too");
    if (candidate->other_count > 0)
        plog_buffer_add_text(sentence->text, ", and other ranks were slow then too");
    plog_buffer_add_text(sentence->advice, PLOG_SLOW_HOST_ADVICE);
    return "Its best speed";
}

const struct plog_rule plog_rule_slow_patch = {.kinds = {"noise"}, .detect = detect, .describe = describe};
