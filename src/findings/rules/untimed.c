/* A large part of the run that is under no event, and that no samples explain. */
#include "findings/rule.h"
#include "profile/breakdown.h"

#include <math.h>

static const double max_share = 0.1;

/* Returns the most of a stage's untimed time that other threads' events may cover. The events' self times are those of
 * their slowest threads, so they add up to more than the initializing thread's own. Workers that run an event without
 * that thread may do so in turn, and so may a succession of threads. */
static double covered_by_workers(const struct plog_analysis *analysis, int stage) {
    const struct plog_profile *profile = analysis->profile;
    double covered = plog_profile_stat(profile, PLOG_TABLE_STAGES, stage, METRIC_SELF).mean -
                     plog_profile_stat(profile, PLOG_TABLE_STAGES, stage, METRIC_TIME).mean;
    for (int event = 0; event < profile->tables[PLOG_TABLE_EVENTS].count; event++) {
        struct plog_team team = plog_profile_team(profile, PLOG_TABLE_EVENTS, event);
        double turns = (team.first > 0 || team.is_max_in_turn) && team.max > 0 ? team.count * team.mean / team.max : 1;
        if (plog_profile_at(profile, PLOG_TABLE_EVENTS, event)->owner == stage)
            covered += turns * plog_event_stat(analysis, event, METRIC_SELF).mean;
    }
    return fmax(covered, 0);
}

/* Judges the rank with the least untimed time, since what the others have beyond that may be waiting. */
static void detect(struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    if (plog_profile_is_sampled(profile))
        return;
    struct plog_candidate candidate = plog_candidate_new(analysis, PLOG_ABSENT);
    for (int stage = 0; stage < profile->tables[PLOG_TABLE_STAGES].count; stage++) {
        double untimed = plog_profile_stat(profile, PLOG_TABLE_STAGES, stage, METRIC_SELF).min;
        if (plog_run_stat(analysis, METRIC_THREADS).max > 1)
            untimed = fmax(untimed - covered_by_workers(analysis, stage), 0);
        candidate.cost += untimed;
        if (untimed > candidate.found) {
            candidate.found = untimed;
            candidate.stage = stage;
        }
    }
    /* Threads that share a CPU wait for it between events too. */
    if (plog_run_stat(analysis, METRIC_BUSY_THREADS).max > 1)
        candidate.cost -= plog_run_stat(analysis, METRIC_CORE_WAIT).max;
    /* PLog's own time is not the program's, wherever it fell. A run on the program's own clock has no CPU time, and
     * none of that. */
    if (plog_run_stat(analysis, METRIC_CPU_TIME).max > 0)
        candidate.cost -= plog_run_stat(analysis, METRIC_OVERHEAD).max;
    candidate.cost = fmin(candidate.cost, analysis->run_time - plog_claimed(analysis, NULL));
    /* A program that defines no events of its own does not need to be told this. */
    bool has_own_events = false;
    for (int row = 0; row < profile->tables[PLOG_TABLE_EVENTS].count; row++)
        has_own_events |= !(plog_profile_at(profile, PLOG_TABLE_EVENTS, row)->flags & PLOG_ROW_WRAPPED);
    if (has_own_events && candidate.cost > max_share * analysis->run_time)
        plog_candidate_add(analysis, &candidate);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    plog_buffer_format(sentence->text, "No event says what %s of the run is spent on, most of all in \"%s\"",
                       plog_cell_share(candidate->cost, sentence->analysis->run_time).text,
                       plog_profile_row_name(sentence->analysis->profile, PLOG_TABLE_STAGES, candidate->stage));
    plog_buffer_add_text(sentence->advice, "Add events there, or use -log_sample.");
    return NULL;
}

const struct plog_rule plog_rule_untimed = {.kinds = {"untimed"}, .detect = detect, .describe = describe};
