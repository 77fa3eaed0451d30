/* An event whose calls are so short that timing them costs a noticeable part of the run. */
#include "findings/rule.h"

#include <math.h>

static const double min_call_costs = 10;

static void detect(struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    double call_cost = profile->metadata[PLOG_METADATA_CALL_COST].number;
    for (int row = 0; row < profile->tables[PLOG_TABLE_EVENTS].count; row++) {
        struct plog_stat calls = plog_event_stat(analysis, row, METRIC_COUNT);
        /* The count may sum several threads' calls, or be one that the program supplied, so the run's total overhead
         * caps the estimate. */
        double cost = fmin(calls.max * call_cost, plog_run_stat(analysis, METRIC_OVERHEAD).max);
        /* Time in MPI, the timing of it included, belongs to earlier rules. */
        if (cost < analysis->min_cost || plog_is_communication(profile, row))
            continue;
        struct plog_candidate candidate = plog_candidate_new(analysis, row);
        candidate.found = plog_event_stat(analysis, row, METRIC_TIME).sum / calls.sum;
        candidate.usual = call_cost;
        candidate.cost = cost;
        if (candidate.found < min_call_costs * call_cost)
            plog_candidate_add(analysis, &candidate);
    }
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    plog_buffer_format(sentence->text, "%s is too short to time, at %s a call where timing one costs %s",
                       sentence->subject, plog_cell_seconds(candidate->found).text,
                       plog_cell_seconds(candidate->usual).text);
    bool is_thinned =
        plog_profile_at(sentence->analysis->profile, PLOG_TABLE_EVENTS, candidate->event)->flags & PLOG_ROW_ESTIMATED;
    plog_buffer_format(sentence->advice, "Time the loop around it instead%s.",
                       is_thinned ? "" : ", or use -log_budget 1");
    return "Not timing it";
}

const struct plog_rule plog_rule_overhead = {.kinds = {"overhead"}, .detect = detect, .describe = describe};
