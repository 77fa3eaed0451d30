#include "stage/steps.h"

#include "base/lock.h"
#include "base/warnings.h"
#include "stage/stack.h"

/* Under the recorder's lock. */
static struct {
    int64_t to_skip;
    int64_t begun;
    int64_t next_number;
    bool numbered; /* Else the next number is the count. */
    unsigned resets;

    bool open, skipping, began_frozen;
    int64_t number;
    int64_t began; /* On the main thread's clock. */
    struct plog_step_totals totals;
} steps;

static const struct plog_thread *main_thread(void) {
    return PLOG_LOAD(plog_recorder.main);
}

/* Any thread may have reset, so steps catch up as trees do. Numbering and skipping go on where they were. */
static void apply_resets(const struct plog_look *look) {
    if (steps.resets == plog_recorder.resets)
        return;
    steps.resets = plog_recorder.resets;
    steps.totals = (struct plog_step_totals){.progress = steps.totals.progress};
    steps.began = look->restart;
    plog_series_free();
    plog_phases_free();
}

/* Adds the open step to the totals. Returns false if it is left out of the statistics. */
static bool count_open_step(struct plog_step_totals *totals, const struct plog_look *look,
                            struct plog_counted_step *step) {
    int64_t ticks = plog_larger(look->now - steps.began, 0);
    totals->skipped += steps.skipping;
    /* A step that lies wholly in a pause is not a step of no time. */
    if (steps.skipping || (ticks == 0 && steps.began_frozen && plog_thread_is_frozen(main_thread())))
        return false;
    if (totals->counted++ == 0)
        totals->first_number = steps.number;
    *step = (struct plog_counted_step){steps.number, totals->counted, 1 / (double)totals->counted};
    plog_series_add(&totals->time, ticks, *step);
    return true;
}

/* Returns whether a skipped step ended. */
static bool end_open_step(int64_t reading, const struct plog_look *look) {
    struct plog_counted_step step;
    if (count_open_step(&steps.totals, look, &step))
        steps.totals.incomplete |= !plog_series_end_step(reading, step);
    steps.totals.incomplete |= !plog_phases_mark_end(reading);
    steps.totals.path_visits += main_thread()->node_count;
    steps.totals.progress = PLOG_AFTER_A_STEP;
    steps.open = false;
    return steps.skipping;
}

/* Returns whether the step is skipped. */
static bool begin_next_step(int64_t reading, const struct plog_look *look) {
    if (steps.begun++ == 0)
        steps.totals.incomplete |= !plog_phases_mark_first_begin(reading);
    steps.number = steps.numbered ? steps.next_number : steps.begun;
    steps.next_number = steps.number + (steps.number < INT64_MAX);
    steps.open = true;
    steps.skipping = steps.begun <= steps.to_skip;
    steps.began = look->now;
    steps.began_frozen = plog_thread_is_frozen(main_thread());
    steps.totals.progress = PLOG_IN_A_STEP;
    if (!steps.skipping)
        steps.totals.incomplete |= !plog_series_begin_step(reading);
    return steps.skipping;
}

/* Ends the open step if there is one, and begins the next if asked, at one reading of the clock. */
static bool cross_edge(struct plog_thread *thread, bool begin_next) {
    int64_t now = plog_thread_now(thread);
    int64_t reading = PLOG_LOAD(thread->latest_reading);
    plog_lock(PLOG_LOCK_RECORDER);
    bool was_open = steps.open;
    bool leaves_warm_up = false;
    bool enters_warm_up = false;
    if (plog_recorder_has(thread)) {
        const struct plog_look look = plog_look_at(thread, reading);
        apply_resets(&look);
        leaves_warm_up = was_open && end_open_step(reading, &look);
        enters_warm_up = begin_next && begin_next_step(reading, &look);
    }
    plog_unlock(PLOG_LOCK_RECORDER);
    if (leaves_warm_up)
        plog_stack_leave_warm_up(thread, now);
    if (enters_warm_up)
        plog_stack_enter_warm_up(thread, now);
    return was_open;
}

PLogErr PLogStepBegin(void) {
    PLogErr error;
    struct plog_thread *thread = plog_stack_enter(__func__, &error);
    if (thread && cross_edge(thread, true))
        return plog_warn(PLOG_ERR_LEFT_OPEN, __func__, "came inside a step, which is counted up to then");
    return error;
}

PLogErr PLogStepEnd(void) {
    PLogErr error;
    struct plog_thread *thread = plog_stack_enter(__func__, &error);
    if (thread && !cross_edge(thread, false))
        return plog_warn(PLOG_ERR_END_WITHOUT_BEGIN, __func__, "came without a PLogStepBegin; it is ignored");
    return error;
}

PLogErr PLogStepSetNumber(int64_t number) {
    PLogErr error;
    if (!plog_stack_enter(__func__, &error))
        return error;
    if (number < 0)
        return plog_warn(PLOG_ERR_BAD_ARGUMENT, __func__, "was given a negative number; the call is ignored");
    plog_lock(PLOG_LOCK_RECORDER);
    steps.next_number = number;
    steps.numbered = true;
    plog_unlock(PLOG_LOCK_RECORDER);
    return PLOG_SUCCESS;
}

void plog_steps_skip(int64_t count) {
    plog_lock(PLOG_LOCK_RECORDER);
    if (steps.begun == 0)
        steps.to_skip = count;
    plog_unlock(PLOG_LOCK_RECORDER);
}

bool plog_steps_have_begun(void) {
    plog_lock(PLOG_LOCK_RECORDER);
    bool begun = steps.begun > 0;
    plog_unlock(PLOG_LOCK_RECORDER);
    return begun;
}

PLogErr plog_steps_check_closed(void) {
    plog_lock(PLOG_LOCK_RECORDER);
    bool open = steps.open;
    plog_unlock(PLOG_LOCK_RECORDER);
    return open ? plog_warn(PLOG_ERR_LEFT_OPEN, "the last step",
                            "was never ended; it is counted up to the end of the run")
                : PLOG_SUCCESS;
}

void plog_steps_release(void) {
    plog_lock(PLOG_LOCK_RECORDER);
    plog_series_free();
    plog_phases_free();
    memset(&steps, 0, sizeof steps);
    plog_unlock(PLOG_LOCK_RECORDER);
}

/* Gives the open step through `step`, or a count of 0 there. */
static struct plog_step_totals totals_at(int64_t reading, struct plog_counted_step *step) {
    const struct plog_look look = plog_look_at(main_thread(), reading);
    apply_resets(&look);
    struct plog_step_totals totals = steps.totals;
    step->count = 0;
    if (steps.open)
        count_open_step(&totals, &look, step);
    return totals;
}

struct plog_step_totals plog_steps_totals(int64_t reading) {
    struct plog_counted_step step;
    return totals_at(reading, &step);
}

bool plog_steps_visit_series(int64_t reading, plog_series_visitor *visit, void *context) {
    struct plog_counted_step step;
    return totals_at(reading, &step).counted == 0 ||
           plog_series_visit(reading, step.count ? &step : NULL, visit, context);
}
