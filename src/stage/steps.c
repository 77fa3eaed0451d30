#include "stage/steps.h"

#include "base/lock.h"
#include "base/warnings.h"
#include "event/listeners.h"
#include "event/work.h"
#include "stage/device_steps.h"
#include "stage/history.h"
#include "stage/stack.h"

/* The recorder's lock guards these fields. */
static struct {
    int64_t to_skip;
    int64_t begun;
    int64_t next_number;
    bool numbered; /* The program has set a step number. Otherwise steps are numbered from 1. */
    unsigned resets;

    _Atomic bool open; /* This one is also read without the lock. */
    bool skipping, began_frozen;
    int64_t number;
    int64_t began;      /* This is on the main thread's clock. */
    int64_t edge_ended; /* A reading of the run's clock. */
    struct plog_step_totals totals;
} steps;

static const struct plog_thread *main_thread(void) {
    return PLOG_LOAD(plog_recorder.main);
}

/* Any thread may have called for a reset, so the steps apply it lazily, as the trees do. Numbering and skipping are not
 * affected. */
static void apply_resets(const struct plog_read_view *view) {
    if (steps.resets == plog_recorder.resets)
        return;
    steps.resets = plog_recorder.resets;
    steps.totals = (struct plog_step_totals){.progress = steps.totals.progress};
    steps.began = view->restart;
    plog_series_free();
    plog_paths_free();
    plog_history_free();
}

/* Adds the open step to the totals. Returns false if it is left out of the statistics. */
static bool count_open_step(struct plog_step_totals *totals, const struct plog_read_view *view,
                            struct plog_counted_step *step) {
    int64_t ticks = plog_larger(view->now - steps.began, 0);
    totals->skipped += steps.skipping;
    /* A step that lies wholly inside a pause is left out, rather than counted as taking no time. */
    if (steps.skipping || (ticks == 0 && steps.began_frozen && plog_thread_is_frozen(main_thread())))
        return false;
    if (totals->counted++ == 0)
        totals->first_number = steps.number;
    *step = (struct plog_counted_step){steps.number, totals->counted, 1 / (double)totals->counted};
    plog_series_add(&totals->time, ticks, *step);
    return true;
}

static void wake(struct plog_node *node) {
    const struct plog_read_view view = plog_read_view_at(main_thread(), 0);
    apply_resets(&view);
    steps.totals.incomplete |= !plog_paths_wake(node);
}

/* Returns whether a skipped step ended. */
static bool end_open_step(int64_t reading, const struct plog_read_view *view) {
    enum { STEPS_PER_SWEEP = 8 };
    struct plog_counted_step step;
    steps.totals.incomplete |= !plog_paths_update();
    if (count_open_step(&steps.totals, view, &step)) {
        steps.totals.incomplete |= !plog_series_end_step(reading, step);
        plog_history_end_step(reading, plog_larger(view->now - steps.began, 0));
    }
    plog_phases_mark(reading, false);
    if (steps.begun % STEPS_PER_SWEEP == 0)
        plog_paths_sweep(wake);
    steps.totals.progress = PLOG_AFTER_A_STEP;
    PLOG_STORE(steps.open, false);
    return steps.skipping;
}

/* Returns whether the step is skipped. */
static bool begin_next_step(int64_t reading, const struct plog_read_view *view) {
    if (steps.begun++ == 0)
        plog_paths_lull_all(wake);
    steps.totals.incomplete |= !plog_paths_update();
    if (steps.begun == 1)
        plog_phases_mark(reading, true);
    steps.number = steps.numbered ? steps.next_number : steps.begun;
    steps.next_number = steps.number + (steps.number < INT64_MAX);
    PLOG_STORE(steps.open, true);
    steps.skipping = steps.begun <= steps.to_skip || plog_stack_top() == PLOG_STAGE_WARMUP;
    steps.began = view->now;
    steps.began_frozen = plog_thread_is_frozen(main_thread());
    steps.totals.progress = PLOG_IN_A_STEP;
    if (!steps.skipping) {
        plog_paths_begin_step(reading);
        plog_history_begin_step(steps.number, steps.numbered);
    }
    return steps.skipping;
}

/* Runs `edge`, the begin or end of a step, at the thread's latest clock reading. Returns whether that step is
 * skipped. */
static bool take_edge(const struct plog_thread *thread,
                      bool (*edge)(int64_t reading, const struct plog_read_view *view)) {
    int64_t reading = PLOG_LOAD(thread->latest_reading);
    bool is_skipped = false;
    plog_lock(&plog_recorder_lock);
    if (plog_recorder_has(thread)) {
        const struct plog_read_view view = plog_read_view_at(thread, reading);
        apply_resets(&view);
        is_skipped = edge(reading, &view);
        int64_t began = plog_larger(reading, steps.edge_ended);
        steps.edge_ended = plog_clock_source() == PLOG_CLOCK_CALLER ? began : plog_clock_ticks();
        steps.totals.edge_ticks += steps.edge_ended - began;
    }
    plog_unlock(&plog_recorder_lock);
    return is_skipped;
}

/* Returns whether there was a step to end. */
static bool end_step(struct plog_thread *thread, int64_t now) {
    if (!steps.open)
        return false;
    if (take_edge(thread, end_open_step))
        plog_stack_leave_warm_up(thread, now);
    if (plog_thread_is_traced(thread))
        plog_listeners_note(thread, &(struct plog_record){.type = PLOG_RECORD_STEP_END});
    return true;
}

PLogErr PLogStepBegin(void) {
    PLogErr error;
    struct plog_thread *thread = plog_stack_enter(__func__, &error);
    if (!thread)
        return error;
    int64_t now = plog_thread_now(thread);
    if (end_step(thread, now))
        error = plog_warn(PLOG_ERR_LEFT_OPEN, __func__, "came inside a step, which is counted up to then");
    bool is_skipped = take_edge(thread, begin_next_step);
    if (plog_thread_is_traced(thread))
        plog_listeners_note_number(thread, PLOG_RECORD_STEP_BEGIN, 0, steps.number);
    if (is_skipped)
        plog_stack_enter_warm_up(thread, now);
    return error;
}

PLogErr PLogStepEnd(void) {
    PLogErr error;
    struct plog_thread *thread = plog_stack_enter(__func__, &error);
    if (thread && !end_step(thread, plog_thread_now(thread)))
        return plog_warn(PLOG_ERR_END_WITHOUT_BEGIN, __func__, "came without a PLogStepBegin; it is ignored");
    return error;
}

PLogErr PLogStepSetNumber(int64_t number) {
    PLogErr error;
    if (!plog_stack_enter(__func__, &error))
        return error;
    if (number < 0)
        return plog_warn(PLOG_ERR_BAD_ARGUMENT, __func__, "was given a negative number; the call is ignored");
    plog_lock(&plog_recorder_lock);
    steps.next_number = number;
    steps.numbered = true;
    plog_unlock(&plog_recorder_lock);
    return PLOG_SUCCESS;
}

PLogErr PLogStepValue(const char *name, double value) {
    PLogErr error;
    if (!plog_stack_enter(__func__, &error))
        return error;
    if (!name)
        return plog_warn_null(__func__);
    if (!*name || !(plog_is_amount(value) || plog_is_amount(-value)))
        return plog_warn(PLOG_ERR_BAD_ARGUMENT, __func__,
                         "was given an empty name, or an infinite or NaN value; the call is ignored");
    if (steps.begun == 0)
        return plog_warn(PLOG_ERR_END_WITHOUT_BEGIN, __func__, "came before the first step; it is ignored");
    int column;
    if ((error = plog_registry_add(&plog_step_value_names, __func__, name, NULL, &column)))
        return error;
    plog_lock(&plog_recorder_lock);
    const struct plog_read_view view = plog_read_view_at(plog_self, 0);
    apply_resets(&view);
    bool is_kept = steps.skipping || plog_history_set_value(column, value, steps.open);
    plog_unlock(&plog_recorder_lock);
    return is_kept ? PLOG_SUCCESS : plog_warn_no_memory(__func__);
}

void plog_steps_skip(int64_t count) {
    plog_lock(&plog_recorder_lock);
    if (steps.begun == 0)
        steps.to_skip = count;
    plog_unlock(&plog_recorder_lock);
}

bool plog_steps_have_begun(void) {
    plog_lock(&plog_recorder_lock);
    bool begun = steps.begun > 0;
    plog_unlock(&plog_recorder_lock);
    return begun;
}

PLogErr plog_steps_check_closed(void) {
    return steps.open ? plog_warn(PLOG_ERR_LEFT_OPEN, "the last step",
                                  "was never ended; it is counted up to the end of the run")
                      : PLOG_SUCCESS;
}

void plog_steps_release(void) {
    plog_lock(&plog_recorder_lock);
    plog_series_free();
    plog_paths_free();
    plog_history_free();
    plog_device_steps_free();
    memset(&steps, 0, sizeof steps);
    plog_unlock(&plog_recorder_lock);
}

/* Returns the totals including the open step, which it describes in `step`. If there is none to count, `step->count` is
 * 0. */
static struct plog_step_totals totals_at(int64_t reading, struct plog_counted_step *step) {
    const struct plog_read_view view = plog_read_view_at(main_thread(), reading);
    apply_resets(&view);
    struct plog_step_totals totals = steps.totals;
    step->count = 0;
    if (steps.open)
        count_open_step(&totals, &view, step);
    return totals;
}

struct plog_step_moment plog_steps_moment(void) {
    return (struct plog_step_moment){steps.totals.progress, steps.open && !steps.skipping, steps.begun, steps.number};
}

struct plog_step_totals plog_steps_totals(int64_t reading) {
    struct plog_counted_step step;
    return totals_at(reading, &step);
}

int64_t plog_steps_last(int64_t reading, PLogStage stage, PLogEvent event) {
    (void)plog_steps_totals(reading);
    if (event)
        return plog_series_last(stage, event, steps.totals.counted);
    if (stage == PLOG_STAGE_ALL)
        return steps.totals.time.last;
    int64_t ticks = 0;
    const struct plog_step_paths *paths = plog_paths_of(main_thread());
    const struct plog_step_path *path;
    PLOG_EACH_AWAKE (path, paths) {
        const struct plog_node *node = path->node;
        ticks += plog_node_id(node->stage) == stage ? path->last_step : 0;
        ticks -= node->parent && plog_node_id(node->parent->stage) == stage ? path->last_step : 0;
    }
    return ticks;
}

bool plog_steps_visit_series(int64_t reading, plog_series_visitor *visit, void *context) {
    struct plog_counted_step step;
    int64_t counted = totals_at(reading, &step).counted;
    return counted == 0 ||
           (plog_paths_update() && plog_series_visit(reading, counted, step.count ? &step : NULL, visit, context));
}
