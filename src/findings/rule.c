#include "findings/rule.h"

#include "profile/efficiency.h"

#include <math.h>
#include <stdio.h>

struct plog_candidate plog_candidate_new(const struct plog_analysis *analysis, int event) {
    int stage =
        event == PLOG_ABSENT ? PLOG_ABSENT : plog_profile_at(analysis->profile, PLOG_TABLE_EVENTS, event)->owner;
    return (struct plog_candidate){.rule = analysis->rule,
                                   .kind = analysis->rule->kinds[0],
                                   .part = PLOG_PARTS,
                                   .stage = stage,
                                   .event = event,
                                   .function = PLOG_ABSENT,
                                   .site = PLOG_ABSENT,
                                   .file = PLOG_ABSENT,
                                   .function_table = PLOG_TABLE_OWN_TIME,
                                   .rank = PLOG_ABSENT,
                                   .thread = PLOG_ABSENT,
                                   .step = PLOG_ABSENT,
                                   .wait_event = PLOG_ABSENT,
                                   .around = PLOG_ABSENT};
}

bool plog_candidate_add(struct plog_analysis *analysis, const struct plog_candidate *candidate) {
    struct plog_candidate *cheapest = analysis->candidates;
    if (!(candidate->cost >= analysis->min_cost))
        return false;
    analysis->waiting = fmax(analysis->waiting - candidate->waiting, 0);
    analysis->communication = fmax(analysis->communication - candidate->waiting, 0);
    if (candidate->rank == analysis->work.max_rank)
        analysis->lead -= candidate->waiting;
    analysis->lead = fmin(fmax(analysis->lead, 0), analysis->waiting);
    if (analysis->count < PLOG_MAX_CANDIDATES) {
        analysis->candidates[analysis->count++] = *candidate;
        return true;
    }
    for (int at = 1; at < analysis->count; at++)
        if (analysis->candidates[at].cost < cheapest->cost)
            cheapest = &analysis->candidates[at];
    if (cheapest->cost < candidate->cost)
        *cheapest = *candidate;
    return true;
}

struct plog_candidate *plog_candidate_find(struct plog_analysis *analysis, const struct plog_rule *rule, int event) {
    for (int at = 0; at < analysis->count; at++)
        if (analysis->candidates[at].rule == rule && analysis->candidates[at].event == event)
            return &analysis->candidates[at];
    return NULL;
}

double plog_claimed(const struct plog_analysis *analysis, const struct plog_rule *rule) {
    double cost = 0;
    for (int at = 0; at < analysis->count; at++)
        cost += !rule || analysis->candidates[at].rule == rule ? analysis->candidates[at].cost : 0;
    return cost;
}

double plog_after_other_cures(const struct plog_analysis *analysis, double cost) {
    double others = plog_claimed(analysis, NULL) - plog_claimed(analysis, analysis->rule);
    return cost * fmax(1 - others / analysis->run_time, 0);
}

double plog_waiting_for_one(const struct plog_analysis *analysis, double delay) {
    return delay * (analysis->profile->ranks - 1) / analysis->profile->ranks;
}

double plog_unexplained_transfer(const struct plog_analysis *analysis) {
    if (!plog_profile_has_mpi_time(analysis->profile))
        return analysis->communication - analysis->lead;
    return fmin(analysis->communication,
                plog_run_stat(analysis, METRIC_MOVING_DATA).mean - plog_claimed(analysis, &plog_rule_reductions));
}

bool plog_may_be_noise(const struct plog_analysis *analysis, double delay) {
    return plog_run_stat(analysis, METRIC_WITHOUT_CPU).max > 0.7 * delay;
}

const struct plog_whereabouts *plog_locate(struct plog_analysis *analysis, int rank) {
    if (rank != analysis->located_rank)
        analysis->located = analysis->locate(analysis->context, rank);
    analysis->located_rank = rank;
    return &analysis->located;
}

struct plog_cell plog_cell_roughly(double seconds) {
    struct plog_cell cell;
    if (seconds < 0.01)
        return plog_cell_seconds(seconds);
    if (seconds < 0.995)
        (void)snprintf(cell.text, sizeof cell.text, "%.0f ms",
                       seconds < 0.1 ? seconds * 1e3 : 10 * round(seconds * 100));
    else
        (void)snprintf(cell.text, sizeof cell.text, "%.*f s", seconds < 9.95, fmin(seconds, 1e20));
    return cell;
}

struct plog_stat plog_run_stat(const struct plog_analysis *analysis, enum plog_metric metric) {
    return plog_profile_stat(analysis->profile, PLOG_TABLE_RUN, 0, metric);
}

struct plog_stat plog_event_stat(const struct plog_analysis *analysis, int row, enum plog_metric metric) {
    return plog_profile_stat(analysis->profile, PLOG_TABLE_EVENTS, row, metric);
}
