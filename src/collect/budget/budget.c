/* Implements -log_budget, which the recorder carries out. */
#include "event/budget.h"
#include "collect/collector.h"

/* Under `plogperf run`. */
static const double default_percent = 1;

/* A timeline has every call, and the program's own clock gives exact times. */
static void configure_for_run(void) {
    const struct plog_option_value *budget = plog_collector_option("budget");
    bool is_given = budget->source != PLOG_SOURCE_NONE;
    enum plog_budget_scope scope = is_given                            ? PLOG_BUDGET_FOR_ALL
                                   : plog_collector_has_run_defaults() ? PLOG_BUDGET_FOR_POLLS
                                                                       : PLOG_NO_BUDGET;
    if (plog_clock_source() == PLOG_CLOCK_CALLER || plog_collector_option("timeline")->words.size > 0)
        scope = PLOG_NO_BUDGET;
    plog_budget_set(scope, (is_given ? budget->plain.number : default_percent) / 100);
}

const struct plog_collector plog_budget_collector = {.synchronize = configure_for_run};
