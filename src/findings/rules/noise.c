/* A rank that loses its CPU to something outside the job. */
#include "findings/rule.h"

#include <math.h>

/* Ranks that lose their CPUs at different times each delay the run. Among thousands, though, the slightest losses
 * would add up to an explanation for any waiting, so they count for no more than this many times the worst. */
static const double most_ranks = 2.5;

/* Finds the stretch of the run that has nine tenths of the rank's loss, unless that is most of the run. */
static void find_period(struct plog_analysis *analysis, struct plog_candidate *noise) {
    const float *lost = plog_locate(analysis, noise->rank)->course.descheduled;
    double all = 0, before = 0, after = 0;
    int first = 0, last = PLOG_COURSE_BINS - 1;
    for (int bin = 0; bin < PLOG_COURSE_BINS; bin++)
        all += lost[bin];
    while (first < last && (before += lost[first]) <= all / 20)
        first++;
    while (last > first && (after += lost[last]) <= all / 20)
        last--;
    if (all > noise->found / 2 && last - first < 0.7 * PLOG_COURSE_BINS) {
        double width = plog_run_stat(analysis, METRIC_TIME).max / PLOG_COURSE_BINS;
        noise->start = first * width;
        noise->end = (last + 1) * width;
    }
}

static void detect(struct plog_analysis *analysis) {
    struct plog_stat lost = plog_run_stat(analysis, METRIC_WITHOUT_CPU);
    if (lost.max < analysis->min_cost / most_ranks || plog_run_stat(analysis, METRIC_CORE_WAIT).max > lost.max / 2)
        return;
    struct plog_candidate noise = plog_candidate_new(analysis, PLOG_ABSENT);
    noise.part = PLOG_PART_DESCHEDULED;
    noise.rank = lost.max_rank;
    noise.found = lost.max;
    noise.other_count = lost.sum > 1.5 * lost.max;
    /* A rank with time to spare holds up nobody. Time without a CPU inside MPI may have been taken for transfer. */
    double idle = analysis->run_time - analysis->work.max;
    noise.cost =
        fmin(fmin(lost.sum, most_ranks * lost.max), idle - plog_run_stat(analysis, METRIC_MOVING_DATA).min / 2);
    if (noise.cost >= analysis->min_cost) {
        find_period(analysis, &noise);
        plog_candidate_add(analysis, &noise);
    }
    /* Even too little to report is no other rule's to explain. */
    analysis->waiting = fmax(analysis->waiting - fmax(noise.cost, 0), analysis->lead);
    analysis->communication = fmax(analysis->communication - fmax(noise.cost, lost.mean), 0);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    plog_buffer_format(sentence->text, "Rank %s was descheduled for %s%s", sentence->rank,
                       plog_cell_roughly(candidate->found).text,
                       candidate->other_count ? ", the longest of several" : "");
    if (candidate->end > 0)
        plog_buffer_format(sentence->text, ", from %s to %s into the run", plog_cell_roughly(candidate->start).text,
                           plog_cell_roughly(candidate->end).text);
    plog_buffer_add_text(sentence->text, ", as something outside the job took its CPU");
    plog_buffer_add_text(sentence->advice, "Look for other processes on that host, or ask for a node of your own. Then "
                                           "measure again, since this can hide the program's own faults.");
    return "Having the CPUs to itself";
}

const struct plog_rule plog_rule_noise = {.kinds = {"noise"}, .detect = detect, .describe = describe};
