#include "stage/stack.h"

#include "base/array.h"
#include "base/warnings.h"
#include "event/recorder.h"
#include "event/stage_node.h"
#include "stage/stages.h"

static struct {
    PLogStage *below; /* below[n] is the stage under the one at level n + 1. */
    int capacity;
    int level;
    _Atomic PLogStage top;
    int64_t unstacked; /* Pushes that found no memory. */
} stack;

static bool is_active(PLogStage stage) {
    return !PLOG_LOAD(plog_stage_inactive[stage]);
}

static void settle(struct plog_thread *thread) {
    thread->stage_inactive = !is_active(PLOG_LOAD(stack.top));
    plog_thread_settle(thread);
}

PLogErr plog_stack_start(bool enabled) {
    stack.level = 0;
    stack.unstacked = 0;
    PLOG_STORE(stack.top, PLOG_STAGE_MAIN);
    PLogErr error = plog_recorder_start(enabled, plog_registry_name(&plog_stages, PLOG_STAGE_MAIN));
    if (plog_is_recording())
        settle(plog_self);
    return error;
}

PLogStage plog_stack_top(void) {
    return plog_is_recording() ? PLOG_LOAD(stack.top) : PLOG_STAGE_MAIN;
}

PLogErr plog_stack_check_thread(const char *call) {
    if (!plog_is_recording() || plog_self == PLOG_ACQUIRE(plog_recorder.main))
        return PLOG_SUCCESS;
    return plog_warn(PLOG_ERR_WRONG_THREAD, call,
                     "was called by a worker, and is ignored; stages belong to the thread that initialized");
}

/* Gives null where there is nothing to do, and then the call's result. */
static struct plog_thread *enter_as_main(const char *call, PLogErr *error) {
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
    struct plog_thread *thread = enter_as_main(call, &error);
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
    bool has_node = plog_stage_node_push(thread, &plog_stages, stage, stack.level, plog_thread_now(thread));
    settle(thread);
    return has_node ? PLOG_SUCCESS : PLOG_ERR_LIMIT;
}

static PLOG_NOINLINE PLogErr pop_general(void) {
    static const char call[] = "PLogStagePop";
    PLogErr error;
    struct plog_thread *thread = enter_as_main(call, &error);
    if (!thread)
        return error;
    if (stack.unstacked) {
        stack.unstacked--;
        return PLOG_SUCCESS;
    }
    if (stack.level == 0)
        return plog_warn(PLOG_ERR_EMPTY_POP, call, "found only Main Stage on the stack, and is ignored");
    plog_stage_node_pop(thread, stack.level, plog_thread_now(thread));
    pop_id();
    settle(thread);
    return PLOG_SUCCESS;
}

PLOG_ALWAYS_INLINE bool is_fast_main(const struct plog_thread *thread) {
    return plog_thread_is_fast(thread) && thread->is_main && !stack.unstacked;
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
    if (PLOG_UNLIKELY(!is_fast_main(thread) || stack.level == 0 || !is_active(stack.below[stack.level - 1]) ||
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
