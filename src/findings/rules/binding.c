/* Ranks or threads that are bound to fewer CPUs than they need, and so wait for their turn on one. */
#include "findings/rule.h"

#include <string.h>

static bool is_steady(const struct plog_candidate *candidate) {
    if (candidate->thread != PLOG_ABSENT)
        return candidate->found > 1.5 * candidate->usual;
    return candidate->is_gap && candidate->rank != PLOG_ABSENT;
}

/* The time that a rank loses by sharing its core shows up at random as other findings. So this drops the earlier
 * candidates that the wait could explain, except for a steady imbalance. */
static void detect(struct plog_analysis *analysis) {
    struct plog_stat wait = plog_run_stat(analysis, METRIC_CORE_WAIT);
    if (wait.max < analysis->min_cost)
        return;
    for (struct plog_candidate *other = analysis->candidates; other < analysis->candidates + analysis->count; other++)
        if (other->cost <= 1.2 * wait.max && !is_steady(other))
            other->cost = 0;
    struct plog_candidate binding = plog_candidate_new(analysis, PLOG_ABSENT);
    binding.cost = wait.max;
    binding.rank = wait.max_rank;
    binding.found = plog_run_stat(analysis, METRIC_SHARES_CORE).sum;
    plog_candidate_add(analysis, &binding);
}

static void describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    if (candidate->found > 1 && plog_run_stat(sentence->analysis, METRIC_BUSY_THREADS).max <= 1) {
        plog_buffer_format(
            sentence->text, "%.0f ranks share cores, and rank %s, bound to CPU%s %s, waited longest for its turn",
            candidate->found, sentence->rank, strpbrk(sentence->binding, ",-") ? "s" : "", sentence->binding);
        return;
    }
    double spare = plog_run_stat(sentence->analysis, METRIC_SPARE_CORES).max;
    plog_buffer_add_text(sentence->text, "There are more threads than CPUs for them");
    if (candidate->found > 1)
        plog_buffer_format(sentence->text, " on %.0f ranks", candidate->found);
    plog_buffer_format(sentence->text, ": rank %s has %s", sentence->rank, sentence->placement);
    if (spare > 0)
        plog_buffer_format(sentence->text, ", and could have %.0f unused core%s too", spare, spare > 1 ? "s" : "");
}

const struct plog_rule plog_rule_binding = {.kinds = {"binding"}, .detect = detect, .describe = describe};
