/* Implements -log_sample. This file decides whether a run is sampled, and starts and stops the parts. */
#include "base/lock.h"
#include "base/warnings.h"
#include "collect/collector.h"
#include "collect/helper_thread.h"
#include "collect/sample/looks.h"
#include "collect/sample/recent.h"
#include "collect/sample/sampler.h"
#include "collect/sample/tables.h"
#include "collect/sample/timers.h"
#include "collect/sample/worker_looks.h"
#include "event/listeners.h"
#include "event/read_view.h"
#include "runtime/petsc.h"
#include "runtime/run.h"

enum { DEFAULT_RATE = 200, DEFAULT_LEAST_RATE = 50, MILLISECOND = 1000000 };

/* These do not change while the helper thread runs. */
static int rate; /* 0 if the run is not to be sampled. */
static bool is_asked_for, has_store;
static _Atomic bool is_sampling;
static double mpi_seconds; /* Of the report that is being made. */

static void reset(void) {
    if (!is_sampling)
        return;
    plog_sampler_reset();
    plog_timers_reset_cost();
    plog_looks_reset();
    plog_worker_looks_reset();
}

static PLogErr prepare(void) {
    static const struct plog_listener listener = {.reset = reset};
    const struct plog_option_value *sample = plog_collector_option("sample");
    int64_t given_rate = plog_collector_option("sample_rate")->plain.count;
    is_asked_for = sample->plain.on || given_rate > 0;
    rate = given_rate > 0 ? (int)given_rate : DEFAULT_RATE;
    if (sample->source == PLOG_SOURCE_NONE ? !is_asked_for && !plog_collector_has_run_defaults() : !sample->plain.on)
        rate = 0;
    if (rate > 0) {
        plog_listeners_add(&listener);
        plog_petsc_keep_from_signals();
    }
    return PLOG_SUCCESS;
}

/* Looks come every 10 ms while there is something to see, and then ever more rarely. They are uneven, so as not to lock
 * to a program's own period. */
static uint64_t look_around(bool *may_be_last) {
    enum { SHORTEST = 10 * MILLISECOND, LONGEST = 200 * MILLISECOND, PATIENCE = 12 };
    static uint64_t last_news;
    uint64_t now = plog_clock_monotonic();
    plog_unwind_keep_files();
    enum plog_sight sight = plog_look();
    *may_be_last = sight == PLOG_SAW_NO_THREAD;
    bool have_threads_changed = plog_timers_tend();
    if (plog_look_at_workers(false) || have_threads_changed || sight == PLOG_SAW_BLOCKING || !last_news)
        last_news = now;
    uint64_t mean = SHORTEST + (now - last_news) / PATIENCE;
    mean = mean < LONGEST ? mean : LONGEST;
    return mean / 2 + plog_hash_pair(now, now) % mean;
}

static void warn_of_no_samples(const char *why, const char *advice) {
    plog_warn(PLOG_ERR_LIMIT, "sampling", "is off, because %s%s", why, advice);
}

static const char *start_parts(void) {
    const char *problem = plog_sampler_start();
    return problem ? problem
                   : plog_timers_start(
                         rate, plog_collector_option("sample_rate")->plain.count > 0 ? rate : DEFAULT_LEAST_RATE);
}

static void release(void) {
    plog_unwind_stop();
    plog_recent_clear();
    has_store = false;
}

static void start(void) {
    static struct plog_helper_task task = {
        .poll = look_around, .name = "sampling", .loss = "sees only the initializing thread, and only on the CPU"};
    if (rate == 0 || plog_clock_source() == PLOG_CLOCK_CALLER)
        return;
    const char *risk = is_asked_for ? NULL : plog_processor_kernel_problem();
    const char *problem = risk ? risk : start_parts();
    if (problem) {
        warn_of_no_samples(problem, risk ? "; --sample turns it on all the same" : "");
        return;
    }
    plog_looks_start(plog_run.identity.thread);
    plog_worker_looks_start();
    is_sampling = has_store = true;
    plog_helper_add(&task);
}

static void stop(int64_t reading, bool is_discarded) {
    (void)reading;
    if (!atomic_exchange(&is_sampling, false))
        return;
    is_discarded |= plog_run_is_forked_child();
    if (!plog_timers_stop() && !is_discarded)
        plog_warn(PLOG_ERR_LIMIT, "sampling", "ended early, because the program set its own handler for SIGURG");
    plog_looks_stop(is_discarded);
    if (!is_discarded)
        plog_look_at_workers(true);
    plog_sampler_stop();
}

static bool is_outermost_mpi_call(const struct plog_node *node) {
    const struct plog_node *above = node->parent;
    while (node->is_mpi_call && above && !above->is_mpi_call)
        above = above->parent;
    return node->is_mpi_call && !above;
}

static double seconds_in_wrapped_calls(int64_t reading) {
    int64_t ticks = 0;
    plog_lock(&plog_recorder_lock);
    const struct plog_thread *thread = PLOG_LOAD(plog_recorder.main);
    struct plog_read_view view = thread ? plog_read_view_at(thread, reading) : (struct plog_read_view){0};
    for (const struct plog_node *node = thread ? &thread->root : NULL; node; node = node->next_of_thread)
        ticks += is_outermost_mpi_call(node) ? plog_read_ticks(&view, node) : 0;
    plog_unlock(&plog_recorder_lock);
    return (double)ticks / plog_clock_rate() + plog_run_seconds_in_mpi_finalize(reading);
}

static void fill(struct plog_profile *profile, const struct plog_capture *capture) {
    if (rate == 0 || plog_clock_source() == PLOG_CLOCK_CALLER)
        return;
    plog_capture_add_overhead(profile, has_store ? (double)plog_timers_cost() / 1e9 : 0);
    double seconds = seconds_in_wrapped_calls(capture->reads_clock ? plog_clock_ticks() : capture->reading);
    if (!capture->is_snapshot)
        mpi_seconds = seconds;
    else if (has_store)
        plog_sampled_tables_fill(profile, &(struct plog_sampled_run){rate, true, .is_alone = true, seconds});
}

static bool wants_to_agree(void) {
    return has_store;
}

static void agree(struct plog_profile *profile) {
    plog_sampled_tables_fill(profile, &(struct plog_sampled_run){rate, has_store, .mpi_seconds = mpi_seconds});
    mpi_seconds = 0;
}

const struct plog_collector plog_sample_collector = {.prepare = prepare,
                                                     .start = start,
                                                     .fill = fill,
                                                     .wants_to_agree = wants_to_agree,
                                                     .agree = agree,
                                                     .stop = stop,
                                                     .release = release};
