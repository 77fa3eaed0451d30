#include "stage/stages.h"

#include "base/warnings.h"
#include "event/events.h"
#include "stage/stack.h"

static const char *const standard_stages[] = {[PLOG_STAGE_MAIN] = "Main Stage",
                                              [PLOG_STAGE_STARTUP] = "Start-up",
                                              [PLOG_STAGE_TIME_LOOP] = "Time loop",
                                              [PLOG_STAGE_POST] = "Post-resolution",
                                              [PLOG_STAGE_WARMUP] = "Warm-up"};

struct plog_registry plog_stages = {.noun = "stage",
                                    .presets = standard_stages,
                                    .preset_count = PLOG_COUNT_OF(standard_stages),
                                    .id_limit = PLOG_STAGE_IDS};
_Atomic bool plog_stage_inactive[PLOG_STAGE_IDS];
_Atomic bool plog_stage_invisible[PLOG_STAGE_IDS];

PLogErr plog_stage_resolve(const char *call, PLogStage *stage) {
    if (*stage == PLOG_STAGE_CURRENT)
        *stage = plog_stack_top();
    return plog_registry_has(&plog_stages, *stage) ? PLOG_SUCCESS
                                                   : plog_registry_warn_unknown(&plog_stages, call, *stage);
}

PLogErr PLogStageRegister(const char *name, PLogStage *stage) {
    if (!stage)
        return plog_warn_null(__func__);
    PLogStage registered = PLOG_STAGE_UNLISTED;
    PLogErr error = plog_registry_add(&plog_stages, __func__, name, NULL, &registered);
    *stage = registered;
    return error;
}

PLogErr PLogStageGetId(const char *name, PLogStage *stage) {
    if (!stage)
        return plog_warn_null(__func__);
    *stage = -1;
    return plog_registry_find(&plog_stages, __func__, name, true, stage);
}

PLogErr PLogStageGetCount(int *count) {
    return plog_registry_give_count(&plog_stages, __func__, count);
}

PLogErr PLogStageGetName(PLogStage stage, const char **name) {
    if (!name)
        return plog_warn_null(__func__);
    PLogErr error = plog_stage_resolve(__func__, &stage);
    *name = error ? "" : plog_registry_name(&plog_stages, stage);
    return error;
}

static PLogErr set_switch(const char *call, _Atomic bool *switched_off, PLogStage stage, bool on) {
    PLogErr error = plog_stage_resolve(call, &stage);
    if (!error)
        error = plog_stack_check_thread(call);
    if (!error)
        PLOG_STORE(switched_off[stage], !on);
    return error;
}

static PLogErr get_switch(const char *call, const _Atomic bool *switched_off, PLogStage stage, bool *on) {
    if (!on)
        return plog_warn_null(call);
    PLogErr error = plog_stage_resolve(call, &stage);
    *on = !error && !PLOG_LOAD(switched_off[stage]);
    return error;
}

PLogErr PLogStageSetActive(PLogStage stage, bool active) {
    PLogErr error = set_switch(__func__, plog_stage_inactive, stage, active);
    if (!error)
        plog_stack_follow_activity();
    return error;
}

PLogErr PLogStageGetActive(PLogStage stage, bool *active) {
    return get_switch(__func__, plog_stage_inactive, stage, active);
}

PLogErr PLogStageSetEventActive(PLogStage stage, PLogEvent event, bool active) {
    PLogErr error = plog_stage_resolve(__func__, &stage);
    return error ? error : plog_event_set_active_in(__func__, stage, event, active);
}

PLogErr PLogStageSetVisible(PLogStage stage, bool visible) {
    return set_switch(__func__, plog_stage_invisible, stage, visible);
}

PLogErr PLogStageGetVisible(PLogStage stage, bool *visible) {
    return get_switch(__func__, plog_stage_invisible, stage, visible);
}
