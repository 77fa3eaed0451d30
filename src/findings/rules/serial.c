/* Code that the initializing thread runs alone, while the rest of its OpenMP team idles. */
#include "findings/rule.h"
#include "profile/breakdown.h"
#include "profile/listing.h"

#include <math.h>

enum { NAMED_FUNCTIONS = 3 };
static const double least_share = 0.1;

static double time_of(const struct plog_profile *profile, int row) {
    return plog_profile_stat(profile, PLOG_TABLE_SERIAL, row, (enum plog_metric)PLOG_SAMPLED_SECONDS).mean;
}

/* The cost is what sharing the time out would save, on the CPUs that the team has. */
static void detect(struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    struct plog_candidate candidate = plog_candidate_new(analysis, PLOG_ABSENT);
    double cpus = plog_run_stat(analysis, METRIC_OWN_CPUS).mean;
    candidate.usual = plog_openmp_stat(profile, PLOG_OPENMP_THREADS).max;
    candidate.found = plog_openmp_stat(profile, PLOG_OPENMP_SERIAL).mean;
    candidate.part = PLOG_PART_THREADS_WAIT;
    /* The serial time includes any output. */
    double left = fmax(candidate.found - plog_claimed(analysis, &plog_rule_output), 0);
    candidate.cost = left * (1 - 1 / fmax(cpus > 0 ? fmin(cpus, candidate.usual) : candidate.usual, 1));
    candidate.function_table = PLOG_TABLE_SERIAL;
    for (int row = 0; row < profile->tables[PLOG_TABLE_SERIAL].count; row++)
        if (row == 0 || time_of(profile, row) > time_of(profile, candidate.function))
            candidate.function = row;
    if (candidate.function != PLOG_ABSENT && candidate.cost > least_share * analysis->run_time &&
        candidate.found > 4 * plog_profile_sampling_error(profile, candidate.found))
        plog_candidate_add(analysis, &candidate);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    const struct plog_profile *profile = sentence->analysis->profile;
    struct plog_listing listing;
    plog_buffer_format(sentence->text,
                       "One thread of %.0f runs alone for %s of the run, while the rest of the team idles",
                       candidate->usual, plog_cell_share(candidate->found, sentence->analysis->run_time).text);
    sentence->text->failed |= !plog_listing_make(&listing, profile, PLOG_TABLE_SERIAL, PLOG_ORDER_TIME_UNGROUPED);
    for (int at = 0; at < listing.count && at < NAMED_FUNCTIONS; at++) {
        int row = listing.entries[at].row;
        if (at > 0 && time_of(profile, row) < candidate->found / 10)
            break;
        plog_buffer_format(sentence->text, "%s %s in ", at ? "," : ":", plog_cell_roughly(time_of(profile, row)).text);
        plog_add_function_name(sentence->text, profile, PLOG_TABLE_SERIAL, row);
    }
    plog_listing_free(&listing);
    plog_buffer_add_text(sentence->advice,
                         "Put that code in parallel regions too, or use more ranks and fewer threads.");
    return "Sharing it out";
}

const struct plog_rule plog_rule_serial = {.kinds = {"serial"}, .detect = detect, .describe = describe};
