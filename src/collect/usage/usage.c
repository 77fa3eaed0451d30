/* Gives every report on the real clock the process's CPU time, peak memory and bytes read and written, and the time
 * that it took to get through MPI_Init. */
#include "device/usage.h"
#include "base/clock.h"
#include "collect/collector.h"
#include "event/listeners.h"

static const enum plog_metric totals[PLOG_PROCESS_TOTALS] = {[PLOG_PROCESS_CPU_SECONDS] = METRIC_CPU_TIME,
                                                             [PLOG_PROCESS_BYTES_READ] = METRIC_BYTES_READ,
                                                             [PLOG_PROCESS_BYTES_WRITTEN] = METRIC_BYTES_WRITTEN};
/* Any thread may reset the run. */
static _Atomic double before[PLOG_PROCESS_TOTALS];
/* These are read when recording stops, so that they leave out the wait for other ranks and the report itself. */
static double final[PLOG_PROCESS_TOTALS];
static int64_t final_peak;

static bool is_on(void) {
    return plog_clock_source() != PLOG_CLOCK_CALLER && !plog_run_option("disable")->plain.on;
}

static void start(void) {
    double now[PLOG_PROCESS_TOTALS];
    if (plog_clock_source() == PLOG_CLOCK_CALLER)
        return;
    plog_usage_of_process(now);
    for (int at = 0; at < PLOG_PROCESS_TOTALS; at++)
        before[at] = now[at];
}

static void reset(void) {
    struct plog_guard guard;
    plog_guard_enter(&guard);
    start();
    plog_guard_leave(&guard);
}

static PLogErr prepare(void) {
    static const struct plog_listener listener = {.reset = reset};
    plog_listeners_add(&listener);
    return PLOG_SUCCESS;
}

static void stop(int64_t reading, bool is_discarded) {
    (void)reading;
    if (is_discarded || !is_on())
        return;
    plog_usage_of_process(final);
    final_peak = plog_resident_peak();
}

static void fill(struct plog_profile *profile, const struct plog_capture *capture) {
    double now[PLOG_PROCESS_TOTALS] = {0};
    int run = plog_profile_run_row(profile);
    (void)capture;
    if (!is_on())
        return;
    if (!plog_run.has_stopped)
        plog_usage_of_process(now);
    for (int at = 0; at < PLOG_PROCESS_TOTALS; at++)
        plog_profile_set(profile, PLOG_TABLE_RUN, run, totals[at],
                         (plog_run.has_stopped ? final : now)[at] - before[at]);
    plog_profile_set(profile, PLOG_TABLE_RUN, run, METRIC_MAX_RESIDENT,
                     (double)(plog_run.has_stopped ? final_peak : plog_resident_peak()));
    plog_profile_set(profile, PLOG_TABLE_RUN, run, METRIC_BEFORE_INIT, plog_run.seconds_before_init);
    plog_profile_set(profile, PLOG_TABLE_RUN, run, METRIC_IN_INIT, plog_run.seconds_in_init);
}

const struct plog_collector plog_usage_collector = {.prepare = prepare, .start = start, .fill = fill, .stop = stop};
