/* An event or an OpenMP region in which some threads of a rank wait for others. */
#include "findings/rule.h"
#include "profile/breakdown.h"

#include <math.h>
#include <stdlib.h>

/* The loss must be this share of the event or region. More is needed if no one thread is to blame, since
 * starting and joining threads takes some time in any region. */
static const double least_gap = 0.1, least_moving_gap = 0.2;

/* Returns the longest wait for a CPU that binding does not explain. Such a wait makes a thread look slow. */
static double noise(const struct plog_analysis *analysis) {
    bool is_crowded = plog_run_stat(analysis, METRIC_SHARES_CORE).max > 0;
    return is_crowded ? 0 : plog_run_stat(analysis, METRIC_LONGEST_CPU_WAIT).max;
}

/* Threads may have uneven times and yet never wait: they take other work, or lose their CPUs. The samples tell. */
static bool is_borne_out(const struct plog_analysis *analysis, double cost) {
    const struct plog_profile *profile = analysis->profile;
    double threads = plog_openmp_stat(profile, PLOG_OPENMP_THREADS).max;
    double in_regions = plog_openmp_stat(profile, PLOG_OPENMP_WAITING).max -
                        (threads - 1) * plog_openmp_stat(profile, PLOG_OPENMP_SERIAL).min;
    return threads == 0 || plog_run_stat(analysis, METRIC_SHARES_CORE).max > 0 || in_regions / threads > cost / 2;
}

static struct plog_candidate candidate_for(const struct plog_analysis *analysis, int event, struct plog_team team) {
    struct plog_candidate candidate = plog_candidate_new(analysis, event);
    candidate.part = PLOG_PART_THREADS_WAIT;
    candidate.rank = team.rank;
    candidate.thread = team.slowest;
    candidate.other_count = team.count;
    candidate.found = team.max;
    candidate.usual = team.mean;
    return candidate;
}

/* An event has the part of its gap that its self time accounts for, so that nested events do not count it twice.
 * Returns the cost of what it found. */
static double judge_event(struct plog_analysis *analysis, int event) {
    struct plog_team team = plog_profile_team(analysis->profile, PLOG_TABLE_EVENTS, event);
    /* Evening out these threads saves nothing if a rank with one thread takes longer. */
    bool bounds_event = team.max > (1 - least_gap) * plog_event_stat(analysis, event, METRIC_TIME).max;
    if (!bounds_event || team.is_max_in_turn || plog_is_communication(analysis->profile, event))
        return 0;
    struct plog_candidate candidate = candidate_for(analysis, event, team);
    double own_share = fmin(plog_event_stat(analysis, event, METRIC_SELF).max / team.max, 1);
    candidate.cost = (team.max - team.mean) * own_share;
    if (team.max - team.mean - noise(analysis) <= least_gap * team.max || candidate.cost < analysis->min_cost ||
        !is_borne_out(analysis, candidate.cost))
        return 0;
    double loss = candidate.cost;
    candidate.cost = plog_after_other_cures(analysis, loss);
    plog_candidate_add(analysis, &candidate);
    return loss;
}

/* A region's elapsed time is longer than its busiest thread's if threads take turns to be late. */
static double loss_in(const struct plog_analysis *analysis, int region) {
    struct plog_team team = plog_profile_team(analysis->profile, PLOG_TABLE_REGIONS, region);
    return fmax(team.max, team.elapsed - plog_run_stat(analysis, METRIC_LONGEST_CPU_WAIT).max) - team.mean;
}

/* An event's cost is also lost in the regions that ran it. Those whose losses come closest are taken to be these. */
static void explain(double *losses, int regions, double cost) {
    while (cost > 0) {
        double *closest = NULL;
        for (double *loss = losses; loss < losses + regions; loss++)
            if (*loss > 0 && (!closest || fabs(*loss - cost) < fabs(*closest - cost)))
                closest = loss;
        if (!closest)
            return;
        double explained = fmin(*closest, cost);
        *closest -= explained;
        cost -= explained;
    }
}

static void judge_region(struct plog_analysis *analysis, int region, double unexplained) {
    const struct plog_profile *profile = analysis->profile;
    struct plog_team team = plog_profile_team(profile, PLOG_TABLE_REGIONS, region);
    struct plog_candidate candidate = candidate_for(analysis, PLOG_ABSENT, team);
    double gap = team.max - team.mean, loss = loss_in(analysis, region);
    candidate.function_table = PLOG_TABLE_REGIONS;
    candidate.function = region;
    candidate.cost = plog_after_other_cures(analysis, unexplained);
    if (gap < loss / 2) {
        candidate.thread = PLOG_ABSENT;
        candidate.found = team.elapsed;
    }
    /* The threads' times are counts of samples, but vary less the more of the run they fill. */
    double varying = loss + team.elapsed * fmax(1 - team.elapsed / analysis->run_time, 0);
    double error = plog_profile_sampling_error(profile, varying) * sqrt(profile->ranks);
    if (candidate.cost > 3 * error && is_borne_out(analysis, loss) &&
        loss > (candidate.thread == PLOG_ABSENT ? least_moving_gap : least_gap) * team.elapsed)
        plog_candidate_add(analysis, &candidate);
}

static void detect(struct plog_analysis *analysis) {
    int regions = analysis->profile->tables[PLOG_TABLE_REGIONS].count;
    double *losses = calloc((size_t)regions + 1, sizeof *losses);
    if (!losses)
        return;
    for (int region = 0; region < regions; region++)
        losses[region] = loss_in(analysis, region);
    for (int event = 0; event < analysis->profile->tables[PLOG_TABLE_EVENTS].count; event++)
        explain(losses, regions, judge_event(analysis, event));
    for (int region = 0; region < regions; region++)
        judge_region(analysis, region, losses[region]);
    free(losses);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    struct plog_buffer *text = sentence->text;
    if (candidate->thread == PLOG_ABSENT)
        plog_buffer_format(text, "The %d threads of rank %s work for a mean of %s of the %s", candidate->other_count,
                           sentence->rank, plog_cell_seconds(candidate->usual).text,
                           plog_cell_seconds(candidate->found).text);
    else
        plog_buffer_format(text, "Thread %d of rank %s %s %s", candidate->thread, sentence->rank,
                           candidate->event == PLOG_ABSENT ? "works for" : "spends",
                           plog_cell_seconds(candidate->found).text);
    plog_buffer_format(text, " in %s%s", candidate->event == PLOG_ABSENT ? "the OpenMP region of " : "",
                       sentence->subject);
    if (candidate->thread == PLOG_ABSENT)
        plog_buffer_add_text(text, ", and take turns to wait at its barriers or locks");
    else
        plog_buffer_format(text, ", against a mean of %s over %d threads", plog_cell_seconds(candidate->usual).text,
                           candidate->other_count);
    plog_buffer_add_text(
        sentence->advice,
        candidate->thread == PLOG_ABSENT
            ? "Use fewer barriers, locks and single sections, or give each thread more work between them."
            : "Use a dynamic schedule or smaller chunks, and share out any code that one thread runs alone.");
    return "Keeping all threads busy";
}

const struct plog_rule plog_rule_thread_imbalance = {
    .kinds = {"thread_imbalance"}, .detect = detect, .describe = describe};
