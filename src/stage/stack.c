#include "stage/stack.h"

#include "base/array.h"
#include "base/warnings.h"
#include "event/listeners.h"
#include "event/recorder.h"
#include "event/stage_node.h"
#include "event/suspension.h"
#include "stage/stages.h"

static struct {
    PLogStage *below; /* below[n] is the stage under the one at level n + 1. */
    int capacity;
    int level;
    _Atomic PLogStage top;
    int64_t unstacked; /* The number of pushes that failed for lack of memory. */
    /* During a skipped step, pushed stages get no nodes. Those above `lowest_level` get theirs when the step ends. */
    _Atomic bool warming_up;
    int lowest_level;
    /* PLogEventsPause puts Main Stage at level `floor`, which cannot be popped. Warm-up waits for the pause to end. */
    int floor;
    int64_t event_pauses;
    bool was_warming_up, is_in_skipped_step;
} stack;

static bool is_active(PLogStage stage) {
    return !PLOG_LOAD(plog_stage_inactive[stage]);
}

static void settle(struct plog_thread *thread) {
    thread->stage_inactive = !is_active(PLOG_LOAD(stack.top)) || !is_active(plog_stack_top());
    plog_thread_settle(thread);
    plog_listeners_catch_up(thread);
}

PLogErr plog_stack_start(bool enabled) {
    stack.level = stack.floor = 0;
    stack.unstacked = stack.event_pauses = 0;
    stack.is_in_skipped_step = false;
    PLOG_STORE(stack.warming_up, false);
    PLOG_STORE(stack.top, PLOG_STAGE_MAIN);
    PLogErr error = plog_recorder_start(enabled, plog_registry_name(&plog_stages, PLOG_STAGE_MAIN));
    if (plog_is_recording())
        settle(plog_self);
    return error;
}

PLogStage plog_stack_top(void) {
    if (!plog_is_recording())
        return PLOG_STAGE_MAIN;
    return PLOG_LOAD(stack.warming_up) ? PLOG_STAGE_WARMUP : PLOG_LOAD(stack.top);
}

PLogErr plog_stack_check_thread(const char *call) {
    if (!plog_is_recording() || plog_self == PLOG_ACQUIRE(plog_recorder.main))
        return PLOG_SUCCESS;
    return plog_warn(PLOG_ERR_WRONG_THREAD, call,
                     "was called by a worker, and is ignored; stages and steps belong to the thread that initialized");
}

struct plog_thread *plog_stack_enter(const char *call, PLogErr *error) {
    *error = plog_stack_check_thread(call);
    return *error ? NULL : plog_recorder_enter();
}

void plog_stack_follow_activity(void) {
    struct plog_thread *thread = plog_recorder_enter();
    if (thread && thread->is_main) {
        plog_thread_now(thread);
        settle(thread);
    }
}

PLOG_ALWAYS_INLINE void push_id(PLogStage stage) {
    stack.below[stack.level++] = PLOG_LOAD(stack.top);
    PLOG_STORE(stack.top, stage);
}

PLOG_ALWAYS_INLINE void pop_id(void) {
    PLOG_STORE(stack.top, stack.below[--stack.level]);
}

static PLOG_NOINLINE PLogErr push_general(PLogStage stage) {
    static const char call[] = "PLogStagePush";
    PLogErr error;
    struct plog_thread *thread = plog_stack_enter(call, &error);
    if (!thread)
        return error;
    if (stage != PLOG_STAGE_UNLISTED && !plog_registry_has(&plog_stages, stage))
        return plog_registry_warn_unknown(&plog_stages, call, stage);
    if (stack.unstacked || !PLOG_RESERVE(stack.below, stack.capacity, stack.level + 1)) {
        stack.unstacked++;
        return plog_warn_no_memory(call);
    }
    if (stage == PLOG_STAGE_UNLISTED) {
        push_id(PLOG_LOAD(stack.top));
        return PLOG_ERR_LIMIT;
    }
    push_id(stage);
    int64_t now = plog_thread_now(thread);
    bool placed = PLOG_LOAD(stack.warming_up) || plog_stage_node_push(thread, &plog_stages, stage, stack.level, now);
    settle(thread);
    return placed ? PLOG_SUCCESS : PLOG_ERR_LIMIT;
}

static PLOG_NOINLINE PLogErr pop_general(void) {
    static const char call[] = "PLogStagePop";
    PLogErr error;
    struct plog_thread *thread = plog_stack_enter(call, &error);
    if (!thread)
        return error;
    if (stack.unstacked) {
        stack.unstacked--;
        return PLOG_SUCCESS;
    }
    if (stack.level == stack.floor)
        return plog_warn(PLOG_ERR_EMPTY_POP, call, "found only Main Stage on the stack, and is ignored");
    plog_stage_node_pop(thread, stack.level, plog_thread_now(thread));
    pop_id();
    if (stack.level < stack.lowest_level)
        stack.lowest_level = stack.level;
    settle(thread);
    return PLOG_SUCCESS;
}

void plog_stack_enter_warm_up(struct plog_thread *thread, int64_t now) {
    stack.is_in_skipped_step = true;
    if (stack.event_pauses)
        return;
    PLOG_STORE(stack.warming_up, true);
    stack.lowest_level = stack.level;
    plog_stage_node_push(thread, &plog_stages, PLOG_STAGE_WARMUP, PLOG_WARM_UP_LEVEL, now);
    settle(thread);
}

void plog_stack_leave_warm_up(struct plog_thread *thread, int64_t now) {
    stack.is_in_skipped_step = false;
    if (stack.event_pauses)
        return;
    PLOG_STORE(stack.warming_up, false);
    plog_stage_node_pop(thread, PLOG_WARM_UP_LEVEL, now);
    for (int level = stack.lowest_level + 1; level <= stack.level; level++)
        plog_stage_node_push(thread, &plog_stages, level < stack.level ? stack.below[level] : PLOG_LOAD(stack.top),
                             level, now);
    settle(thread);
}

PLogErr PLogEventsPause(void) {
    PLogErr error;
    struct plog_thread *thread = plog_stack_enter(__func__, &error);
    if (!thread || stack.event_pauses++ > 0)
        return error;
    if (stack.unstacked || !PLOG_RESERVE(stack.below, stack.capacity, stack.level + 1) ||
        !plog_calls_suspend(thread, plog_thread_now(thread))) {
        stack.event_pauses = 0;
        return plog_warn_no_memory(__func__);
    }
    push_id(PLOG_STAGE_MAIN);
    stack.floor = stack.level;
    stack.was_warming_up = atomic_exchange(&stack.warming_up, false);
    settle(thread);
    return PLOG_SUCCESS;
}

PLogErr PLogEventsResume(void) {
    PLogErr error;
    struct plog_thread *thread = plog_stack_enter(__func__, &error);
    if (thread && stack.event_pauses == 0)
        return plog_warn(PLOG_ERR_END_WITHOUT_BEGIN, __func__, "came without a PLogEventsPause; it is ignored");
    if (!thread || --stack.event_pauses > 0)
        return error;
    int64_t now = plog_thread_now(thread);
    error = plog_calls_resume(thread, now);
    while (stack.level >= stack.floor)
        pop_id();
    stack.floor = 0;
    stack.unstacked = 0;
    PLOG_STORE(stack.warming_up, stack.was_warming_up);
    if (stack.is_in_skipped_step != stack.was_warming_up)
        (stack.was_warming_up ? plog_stack_leave_warm_up : plog_stack_enter_warm_up)(thread, now);
    settle(thread);
    return error;
}

PLOG_ALWAYS_INLINE bool is_fast_main(const struct plog_thread *thread) {
    return plog_thread_is_fast(thread) && thread->is_main && !stack.unstacked && !PLOG_LOAD(stack.warming_up);
}

PLogErr(PLogStagePush)(PLogStage stage) {
    struct plog_thread *thread = plog_self;
    if (PLOG_UNLIKELY(!is_fast_main(thread) || (unsigned)stage >= PLOG_STAGE_IDS || !is_active(stage) ||
                      stack.level == stack.capacity || !plog_stage_node_try_push(thread, stage, stack.level + 1)))
        return push_general(stage);
    push_id(stage);
    return PLOG_SUCCESS;
}

PLogErr(PLogStagePop)(void) {
    struct plog_thread *thread = plog_self;
    if (PLOG_UNLIKELY(!is_fast_main(thread) || stack.level == stack.floor || !is_active(stack.below[stack.level - 1]) ||
                      !plog_stage_node_try_pop(thread, stack.level)))
        return pop_general();
    pop_id();
    return PLOG_SUCCESS;
}

PLogErr PLogStageGetCurrent(PLogStage *stage) {
    if (!stage)
        return plog_warn_null(__func__);
    *stage = plog_stack_top();
    return PLOG_SUCCESS;
}
