/* A time step that makes many global reductions. */
#include "findings/rule.h"
#include "profile/derive.h"
#include "schema/standard_names.h"

#include <math.h>

static const double max_per_step = 30, least_share = 0.15;

/* One of the program's events may contain many wrapped reductions. TRUST's standard counters count each of those, so
 * this takes the larger of the two counts. */
static double reductions_in_loop(const struct plog_profile *profile) {
    double counted = 0;
    for (int place = 0; place < PLOG_STANDARD_NAMES; place++)
        if (plog_standard_at(place)->kind == PLOG_KIND_REDUCTION)
            counted += plog_profile_stat(profile, PLOG_TABLE_SECTION_EVENTS,
                                         plog_profile_find(profile, PLOG_TABLE_SECTION_EVENTS, PLOG_SECTION_LOOP,
                                                           plog_standard_at(place)->name),
                                         METRIC_COUNT)
                           .sum;
    return fmax(counted, plog_profile_kind_stat(profile, PLOG_SECTION_LOOP, PLOG_KIND_REDUCTION, METRIC_COUNT).sum);
}

static void detect(struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    double each_step = profile->stepping.steps > 0 ? reductions_in_loop(profile) / profile->stepping.steps : 0;
    int largest;
    if (each_step <= max_per_step || plog_communication_time(profile, true, &largest) == 0)
        return;
    struct plog_candidate candidate = plog_candidate_new(analysis, largest);
    candidate.found = each_step;
    candidate.part = PLOG_PART_MPI_TRANSFER;
    double in_reductions = plog_profile_kind_stat(profile, PLOG_SECTION_LOOP, PLOG_KIND_REDUCTION, METRIC_TIME).min;
    candidate.cost = candidate.waiting = fmin(in_reductions, plog_unexplained_transfer(analysis));
    if (candidate.cost > least_share * analysis->run_time)
        plog_candidate_add(analysis, &candidate);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    plog_buffer_format(sentence->text, "A step makes %s reductions, which take longest in %s",
                       plog_cell_number(candidate->found).text, sentence->subject);
    plog_buffer_add_text(sentence->advice, "Reduce several values in one call, or use a solver that needs fewer.");
    return "Combining them";
}

const struct plog_rule plog_rule_reductions = {.kinds = {"reductions"}, .detect = detect, .describe = describe};
