/* Ranks or threads that are bound to fewer CPUs than they need, and so wait for their turn on one. */
#include "findings/rule.h"
#include "profile/breakdown.h"

#include <math.h>
#include <string.h>

/* A team's leader also waits for the threads that take its CPU in turn, and that is no work that must be done. */
static double time_with_enough_cpus(const struct plog_analysis *analysis, const struct plog_whereabouts *place) {
    const struct plog_profile *profile = analysis->profile;
    double usable = fmax(fmin(place->host_cpus, place->host_threads), 1);
    if (plog_openmp_stat(profile, PLOG_OPENMP_THREADS).min <= 1)
        return fmax(analysis->work.max, analysis->work.mean * place->host_threads / usable);
    return fmax(analysis->work.max - plog_breakdown_part(profile, PLOG_PART_THREADS_WAIT).min,
                plog_openmp_stat(profile, PLOG_OPENMP_WORKING).mean * place->host_ranks / usable);
}

/* If the host has too few CPUs, the same work must still be done on them, and only the waste of sharing is saved. */
static void detect(struct plog_analysis *analysis) {
    struct plog_stat wait = plog_run_stat(analysis, METRIC_CORE_WAIT);
    if (wait.max < analysis->min_cost)
        return;
    const struct plog_whereabouts *place = plog_locate(analysis, wait.max_rank);
    double crowding = place->host_threads / fmax(place->host_cpus, 1);
    double cured = time_with_enough_cpus(analysis, place);
    struct plog_candidate binding = plog_candidate_new(analysis, PLOG_ABSENT);
    binding.part = PLOG_PART_DESCHEDULED;
    binding.rank = wait.max_rank;
    binding.found = plog_run_stat(analysis, METRIC_SHARES_CORE).sum;
    binding.cost = fmin(analysis->run_time - cured, crowding > 1 ? analysis->run_time : 3 * wait.max);
    plog_candidate_add(analysis, &binding);
    /* Whatever the cure saves, ranks that take turns on a CPU wait for each other for that reason. */
    double explained = crowding > 1 ? analysis->waiting : fmin(3 * wait.max, analysis->waiting - analysis->lead);
    analysis->waiting -= explained;
    analysis->lead = fmin(analysis->lead, analysis->waiting);
    analysis->communication = fmax(analysis->communication - 3 * wait.max, 0);
}

void plog_advise_binding(const struct plog_sentence *sentence, double cpus) {
    plog_buffer_format(sentence->advice,
                       "Give each rank %.0f core%s of its own, with -bind-to core:%.0f in MPICH, --map-by slot:PE=%.0f "
                       "in Open MPI or --cpus-per-task=%.0f in Slurm.",
                       cpus, plog_plural(cpus), cpus, cpus, cpus);
}

static const char *advise(const struct plog_sentence *sentence) {
    const struct plog_whereabouts *place = sentence->place;
    double each = floor(place->host_cpus / fmax(place->host_ranks, 1));
    double threads = ceil(place->host_threads / fmax(place->host_ranks, 1));
    if (each < 1) {
        plog_buffer_format(sentence->advice, "Run %.0f rank%s%s on that host, since the job has only %.0f CPU%s there.",
                           place->host_cpus, plog_plural(place->host_cpus), threads > 1 ? " of one thread" : "",
                           place->host_cpus, plog_plural(place->host_cpus));
        return "Using fewer ranks";
    }
    if (threads > each)
        plog_buffer_format(sentence->advice, "The host has CPUs for %.0f thread%s a rank: set OMP_NUM_THREADS=%.0f. ",
                           each, plog_plural(each), each);
    plog_advise_binding(sentence, fmin(each, threads));
    return threads > each ? "Using fewer threads" : "Spreading them out";
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    const struct plog_whereabouts *place = sentence->place;
    struct plog_buffer *text = sentence->text;
    double spare = plog_run_stat(sentence->analysis, METRIC_SPARE_CORES).max;
    if (place->host_ranks > place->host_cpus) {
        plog_buffer_format(text, "%.0f ranks share %.0f CPU%s, and rank %s waited longest for its turn",
                           place->host_ranks, place->host_cpus, plog_plural(place->host_cpus), sentence->rank);
    } else if (candidate->found > 1 && plog_run_stat(sentence->analysis, METRIC_BUSY_THREADS).max <= 1) {
        plog_buffer_format(text, "%.0f ranks share cores, and rank %s, bound to CPU%s %s, waited longest for its turn",
                           candidate->found, sentence->rank, strpbrk(place->binding, ",-") ? "s" : "", place->binding);
    } else {
        plog_buffer_add_text(text, "There are more threads than CPUs for them");
        if (candidate->found > 1)
            plog_buffer_format(text, " on %.0f ranks", candidate->found);
        plog_buffer_format(text, ": rank %s has %s", sentence->rank, place->placement);
        if (spare > 0)
            plog_buffer_format(text, ", and could have %.0f unused core%s too", spare, plog_plural(spare));
    }
    return advise(sentence);
}

const struct plog_rule plog_rule_binding = {.kinds = {"binding"}, .detect = detect, .describe = describe};
