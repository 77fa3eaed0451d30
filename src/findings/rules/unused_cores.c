/* OpenMP regions that have only as many threads as their rank is bound to cores, while other cores stand unused. */
#include "findings/rule.h"
#include "profile/breakdown.h"

#include <math.h>

static const double least_share = 0.1;

static void detect(struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    struct plog_stat spare = plog_run_stat(analysis, METRIC_SPARE_CORES);
    double own = plog_run_stat(analysis, METRIC_OWN_CORES).max;
    if (spare.min < 1 || plog_run_stat(analysis, METRIC_SHARES_CORE).max > 0 ||
        fmax(plog_openmp_stat(profile, PLOG_OPENMP_THREADS).max, 1) < own)
        return;
    struct plog_candidate candidate = plog_candidate_new(analysis, PLOG_ABSENT);
    for (int row = 0; row < profile->tables[PLOG_TABLE_REGIONS].count; row++) {
        struct plog_team team = plog_profile_team(profile, PLOG_TABLE_REGIONS, row);
        double time = plog_profile_stat(profile, PLOG_TABLE_REGIONS, row, (enum plog_metric)PLOG_SAMPLED_SECONDS).mean;
        candidate.found += time;
        candidate.cost += (team.count > 0 ? fmin(team.mean, time) : time) * spare.min / (own + spare.min);
    }
    candidate.cost = plog_after_other_cures(analysis, candidate.cost);
    candidate.part = PLOG_PART_DESCHEDULED;
    candidate.rank = spare.min_rank;
    candidate.usual = spare.min;
    if (candidate.cost > least_share * analysis->run_time + 3 * plog_profile_sampling_error(profile, candidate.cost))
        plog_candidate_add(analysis, &candidate);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    plog_buffer_format(
        sentence->text,
        "OpenMP regions take %s of the run, yet rank %s has only %s, and its binding leaves %.0f core%s%s unused",
        plog_cell_share(candidate->found, sentence->analysis->run_time).text, sentence->rank,
        sentence->place->placement, candidate->usual, plog_plural(candidate->usual),
        sentence->analysis->profile->ranks > 1 ? " a rank" : "");
    plog_advise_binding(sentence, candidate->usual + plog_run_stat(sentence->analysis, METRIC_OWN_CORES).max);
    return "At best, using them";
}

const struct plog_rule plog_rule_unused_cores = {.kinds = {"binding"}, .detect = detect, .describe = describe};
