#include "findings/rule.h"

#include "profile/fields.h"
#include "schema/kinds.h"

struct plog_candidate plog_candidate_new(const struct plog_analysis *analysis, int event) {
    int stage =
        event == PLOG_ABSENT ? PLOG_ABSENT : plog_profile_at(analysis->profile, PLOG_TABLE_EVENTS, event)->owner;
    return (struct plog_candidate){.rule = analysis->rule,
                                   .kind = analysis->rule->kinds[0],
                                   .stage = stage,
                                   .event = event,
                                   .rank = PLOG_ABSENT,
                                   .thread = PLOG_ABSENT,
                                   .function = PLOG_ABSENT,
                                   .step = PLOG_ABSENT,
                                   .waiting = PLOG_ABSENT,
                                   .around = PLOG_ABSENT};
}

void plog_candidate_add(struct plog_analysis *analysis, const struct plog_candidate *candidate) {
    struct plog_candidate *cheapest = analysis->candidates;
    if (analysis->count < PLOG_MAX_CANDIDATES) {
        analysis->candidates[analysis->count++] = *candidate;
        return;
    }
    for (int at = 1; at < analysis->count; at++)
        if (analysis->candidates[at].cost < cheapest->cost)
            cheapest = &analysis->candidates[at];
    if (cheapest->cost < candidate->cost)
        *cheapest = *candidate;
}

struct plog_candidate *plog_candidate_find(struct plog_analysis *analysis, const struct plog_rule *rule, int event) {
    for (int at = 0; at < analysis->count; at++)
        if (analysis->candidates[at].rule == rule && analysis->candidates[at].event == event)
            return &analysis->candidates[at];
    return NULL;
}

struct plog_stat plog_run_stat(const struct plog_analysis *analysis, enum plog_metric metric) {
    return plog_profile_stat(analysis->profile, PLOG_TABLE_RUN, 0, metric);
}

void plog_add_function_name(const struct plog_sentence *sentence, enum plog_table_id table, int row) {
    struct plog_fields fields = plog_profile_fields(sentence->analysis->profile, table, row);
    plog_buffer_format(sentence->text, "\"%s\"", fields.text[0]);
    sentence->text->failed |= fields.storage.failed;
    plog_buffer_free(&fields.storage);
}

enum plog_activity plog_event_activity(const struct plog_profile *profile, int event) {
    const struct plog_row *row = plog_profile_at(profile, PLOG_TABLE_EVENTS, event);
    return plog_kind_activity(row->kind, row->flags & PLOG_ROW_WRAPPED, plog_profile_text(profile, row->name));
}

/* A collective on a communicator of one rank talks to nobody. */
static double time_with_others(const struct plog_profile *profile, int event) {
    return plog_profile_stat(profile, PLOG_TABLE_EVENTS, event, METRIC_SELF).mean -
           plog_profile_stat(profile, PLOG_TABLE_EVENTS, event, METRIC_LOCAL).mean;
}

bool plog_is_communication(const struct plog_profile *profile, int event) {
    const struct plog_row *row = plog_profile_at(profile, PLOG_TABLE_EVENTS, event);
    /* If a wrapped reduction counted no reductions, it ran only on communicators of one rank. */
    if (row->kind == PLOG_KIND_REDUCTION && (row->flags & PLOG_ROW_WRAPPED) &&
        plog_profile_stat(profile, PLOG_TABLE_EVENTS, event, METRIC_REDUCTIONS).max == 0)
        return false;
    if (plog_profile_stat(profile, PLOG_TABLE_EVENTS, event, METRIC_LOCAL).max > 0 &&
        time_with_others(profile, event) <= 0)
        return false;
    return plog_event_activity(profile, event) == PLOG_COMMUNICATING;
}

static bool is_reduction(const struct plog_analysis *analysis, int event) {
    return event != PLOG_ABSENT &&
           plog_profile_at(analysis->profile, PLOG_TABLE_EVENTS, event)->kind == PLOG_KIND_REDUCTION;
}

double plog_explained_communication(const struct plog_analysis *analysis, bool in_reductions) {
    double ranks = analysis->profile->ranks;
    double time = 0;
    for (const struct plog_candidate *candidate = analysis->candidates;
         candidate < analysis->candidates + analysis->count; candidate++) {
        bool is_own = candidate->event != PLOG_ABSENT && plog_is_communication(analysis->profile, candidate->event);
        int where = is_own ? candidate->event : candidate->waiting;
        if (candidate->rule == &plog_rule_binding)
            time += candidate->cost;
        else if (where != PLOG_ABSENT && (!in_reductions || is_reduction(analysis, where)))
            time += is_own || candidate->is_gap ? candidate->cost : candidate->cost * (ranks - 1) / ranks;
    }
    return time;
}

double plog_communication_time(const struct plog_analysis *analysis, bool in_reductions, int *largest) {
    double time = 0;
    *largest = PLOG_ABSENT;
    for (int row = 0; row < analysis->profile->tables[PLOG_TABLE_EVENTS].count; row++) {
        double self = time_with_others(analysis->profile, row);
        if (in_reductions ? !is_reduction(analysis, row) : !plog_is_communication(analysis->profile, row))
            continue;
        time += self;
        if (*largest == PLOG_ABSENT || self > time_with_others(analysis->profile, *largest))
            *largest = row;
    }
    return time;
}
