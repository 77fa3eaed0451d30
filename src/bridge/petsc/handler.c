/* A PETSc log handler that records in PLog. It never returns an error, which would stop the program. */
#include "base/loaded.h"
#include "bridge/petsc/running.h"

#include <plog/plog.h>

#include <stdatomic.h>

#define EXPORTED __attribute__((visibility("default")))
EXPORTED PetscErrorCode PetscDLLibraryRegister_plogperf_petsc(void);
EXPORTED void PLogPrivateJoinPetsc(void);

enum { KEPT_EVENTS = 16384, KEPT_CLASSES = 1024 };

/* PLog's handles, by PETSc's. They are 0 until their first use. */
static _Atomic PLogEvent events[KEPT_EVENTS];
static _Atomic PLogClass classes[KEPT_CLASSES];
static _Atomic PLogEvent time_step, linear_solve;
static bool is_started;
static int pauses;

/* PETSc may be configured to count flops on each thread. */
static _Thread_local struct {
    const PetscLogDouble *total_flops;
    double passed_flops;
    int open_steps, open_solves;
} own;

static __attribute__((noinline)) void find_flops(void) {
    static const PetscLogDouble none;
    const PetscLogDouble *total = plog_petsc_variable("petsc_TotalFlops_th");
    own.total_flops = total ? total : &none;
}

/* PETSc only keeps a running total, so its growth goes to whatever was open since the last look. */
static inline void pass_flops(void) {
    if (!own.total_flops)
        find_flops();
    double total = *own.total_flops;
    if (total > own.passed_flops)
        PLogFlops(total - own.passed_flops);
    own.passed_flops = total;
}

static PLogClass class_of(PetscLogHandler handler, PetscClassId id) {
    unsigned place = (unsigned)id - PETSC_SMALLEST_CLASSID;
    PLogClass known = place < KEPT_CLASSES ? classes[place] : PLOG_CLASS_NONE;
    PetscLogClass index = -1;
    PetscLogClassInfo info;
    if (known || plog_petsc.PetscLogStateGetClassFromClassId(handler->state, id, &index) || index < 0 ||
        plog_petsc.PetscLogStateClassGetInfo(handler->state, index, &info))
        return known;
    PLogClassRegister(info.name, &known);
    if (place < KEPT_CLASSES)
        classes[place] = known;
    return known;
}

static __attribute__((noinline)) PLogEvent register_event(PetscLogHandler handler, PetscLogEvent id) {
    PetscLogEventInfo info;
    PLogEvent event = 0;
    if (plog_petsc.PetscLogStateEventGetInfo(handler->state, id, &info) ||
        PLogEventRegister(*info.name ? info.name : "(no name)", class_of(handler, info.classid), &event))
        return 0;
    if (strcmp(info.name, "TSStep") == 0)
        time_step = event;
    if (strcmp(info.name, "KSPSolve") == 0) {
        linear_solve = event;
        PLogEventSetKind(event, PLOG_KIND_SOLVER);
    }
    if ((unsigned)id < KEPT_EVENTS)
        events[id] = event;
    return event;
}

static inline PLogEvent event_of(PetscLogHandler handler, PetscLogEvent id) {
    PLogEvent event = (unsigned)id < KEPT_EVENTS ? events[id] : 0;
    return event ? event : register_event(handler, id);
}

static PetscErrorCode begin(PetscLogHandler handler, PetscLogEvent id, PetscObject first, PetscObject second,
                            PetscObject third, PetscObject fourth) {
    (void)first, (void)second, (void)third, (void)fourth;
    PLogEvent event = event_of(handler, id);
    pass_flops();
    if (event == time_step && own.open_steps++ == 0)
        PLogStepBegin();
    if (event == linear_solve)
        own.open_solves++;
    PLogEventBegin(event);
    return PETSC_SUCCESS;
}

/* Only the outermost solve is counted as a call, so only it gives its iterations. */
static void end_solve(PLogEvent event, PetscObject solver) {
    PetscInt iterations = 0;
    if (--own.open_solves == 0 && solver && solver->class_name && strcmp(solver->class_name, "KSP") == 0)
        plog_petsc.KSPGetIterationNumber((KSP)solver, &iterations);
    PLogEventEndWith(event, 1, iterations > 0 ? (double)iterations : 0);
}

static PetscErrorCode end(PetscLogHandler handler, PetscLogEvent id, PetscObject first, PetscObject second,
                          PetscObject third, PetscObject fourth) {
    (void)second, (void)third, (void)fourth;
    PLogEvent event = event_of(handler, id);
    pass_flops();
    if (event == linear_solve && own.open_solves > 0)
        end_solve(event, first);
    else
        PLogEventEnd(event);
    if (event == time_step && own.open_steps > 0 && --own.open_steps == 0)
        PLogStepEnd();
    return PETSC_SUCCESS;
}

/* PETSc pushes and pops Main Stage itself, at the bottom. During a pause its own table ignores stages. */
static bool follows_stages(PetscLogHandler handler) {
    pass_flops();
    return handler->state->current_stage >= 0 && pauses == 0;
}

static PetscErrorCode push_stage(PetscLogHandler handler, PetscLogStage id) {
    PetscLogStageInfo info;
    PLogStage stage;
    if (follows_stages(handler) && plog_petsc.PetscLogStateStageGetInfo(handler->state, id, &info) == PETSC_SUCCESS) {
        PLogStageRegister(*info.name ? info.name : "(no name)", &stage);
        PLogStagePush(stage);
    }
    return PETSC_SUCCESS;
}

static PetscErrorCode pop_stage(PetscLogHandler handler, PetscLogStage id) {
    (void)id;
    if (follows_stages(handler))
        PLogStagePop();
    return PETSC_SUCCESS;
}

static PetscErrorCode create_object(PetscLogHandler handler, PetscObject object) {
    PLogClass object_class = class_of(handler, object->classid);
    if (object_class)
        PLogObjectCreate(object_class, 0);
    return PETSC_SUCCESS;
}

static PetscErrorCode destroy_object(PetscLogHandler handler, PetscObject object) {
    PLogClass object_class = class_of(handler, object->classid);
    if (object_class)
        PLogObjectDestroy(object_class, 0);
    return PETSC_SUCCESS;
}

static PetscErrorCode deactivate(PetscLogHandler handler, PetscLogStage stage, PetscLogEvent id) {
    (void)stage;
    PLogEventDeactivatePush(event_of(handler, id));
    return PETSC_SUCCESS;
}

static PetscErrorCode reactivate(PetscLogHandler handler, PetscLogStage stage, PetscLogEvent id) {
    (void)stage;
    PLogEventDeactivatePop(event_of(handler, id));
    return PETSC_SUCCESS;
}

static PetscErrorCode pause_events(PetscLogHandler handler) {
    (void)handler;
    pass_flops();
    pauses++;
    PLogEventsPause();
    return PETSC_SUCCESS;
}

static PetscErrorCode resume_events(PetscLogHandler handler) {
    (void)handler;
    pass_flops();
    pauses -= pauses > 0;
    PLogEventsResume();
    return PETSC_SUCCESS;
}

static PetscErrorCode compose(PetscLogHandler handler, bool is_on) {
    typedef void method(void);
    const struct {
        const char *name;
        method *function;
    } methods[] = {{"PetscLogHandlerEventDeactivatePush_C", (method *)deactivate},
                   {"PetscLogHandlerEventDeactivatePop_C", (method *)reactivate},
                   {"PetscLogHandlerEventsPause_C", (method *)pause_events},
                   {"PetscLogHandlerEventsResume_C", (method *)resume_events}};
    /* The type of the last parameter has changed between versions. */
    PetscErrorCode (*compose_one)(PetscObject, const char *, method *);
    memcpy(&compose_one, &plog_petsc.PetscObjectComposeFunction_Private, sizeof compose_one);
    for (size_t at = 0; at < sizeof methods / sizeof *methods; at++)
        compose_one((PetscObject)handler, methods[at].name, is_on ? methods[at].function : NULL);
    return PETSC_SUCCESS;
}

/* PETSc may start again, with other numbers for everything. */
static PetscErrorCode destroy(PetscLogHandler handler) {
    for (int at = 0; at < KEPT_EVENTS; at++)
        events[at] = 0;
    for (int at = 0; at < KEPT_CLASSES; at++)
        classes[at] = PLOG_CLASS_NONE;
    is_started = false;
    return compose(handler, false);
}

/* A program that finds logging active does not start PETSc's own, and then fails when it asks for that log. */
static PetscErrorCode is_active_without_bridge(PetscBool *is_active) {
    const PetscLogHandlerHot *handlers = plog_petsc_variable("PetscLogHandlers");
    *is_active = PETSC_FALSE;
    for (int at = 0; at < PETSC_LOG_HANDLER_MAX; at++)
        if (handlers[at].handler && handlers[at].eventBegin != begin)
            *is_active = PETSC_TRUE;
    return PETSC_SUCCESS;
}

static void *replacement_of(const char *name) {
    return strcmp(name, "PetscLogIsActive") == 0 ? __extension__(void *) is_active_without_bridge : NULL;
}

void PLogPrivateJoinPetsc(void) {
    PetscLogHandler handler = is_started ? NULL : plog_petsc_new_handler();
    if (!handler)
        return;
    is_started = true;
    find_flops();
    own.passed_flops = *own.total_flops;
    *handler->ops = (struct _PetscLogHandlerOps){.destroy = destroy,
                                                 .eventbegin = begin,
                                                 .eventend = end,
                                                 .objectcreate = create_object,
                                                 .objectdestroy = destroy_object,
                                                 .stagepush = push_stage,
                                                 .stagepop = pop_stage};
    compose(handler, true);
    plog_petsc.PetscLogHandlerStart(handler);
    plog_petsc.PetscLogHandlerDestroy(&handler);
    plog_loaded_redirect(NULL, replacement_of);
}

/* PETSc calls this by the module's name. Without a run by now, the program starts its own later, which then joins. */
PetscErrorCode PetscDLLibraryRegister_plogperf_petsc(void) {
    bool is_active = false;
    PLogIsActive(&is_active);
    if (is_active)
        PLogPrivateJoinPetsc();
    return PETSC_SUCCESS;
}
