/* Uses all of plog.h, as C99 and as C++11. */
#include <plog/plog.h>

#ifdef __cplusplus
#define NOTHING nullptr
#else
#define NOTHING NULL
#endif

#ifndef PLOG_COMPILE_OUT
inline int from_an_inline_function(PLogEvent event) {
    return PLogEventBegin(event) | PLogEventEnd(event);
}
#endif

static int work(int leave_early) {
    PLOG_SCOPE(__func__);
    if (leave_early)
        return PLogFlops(1);
    PLOG_SCOPE("inner");
    return PLogQuantity(1) | PLogAddSend(8) | PLogAddReceive(8) | PLogAddReduction();
}

static int use_stages(PLogStage *stage) {
    const char *name;
    bool active, visible;
    double seconds;
    int errors = PLogStageRegister("Stage", stage);
    errors |= PLogStageGetName(*stage, &name);
    errors |= PLogStageGetId(name, stage);
    errors |= PLogStageGetActive(*stage, &active) | PLogStageGetVisible(*stage, &visible);
    errors |= PLogStageSetActive(*stage, active) | PLogStageSetVisible(*stage, visible);
    errors |= PLogStagePush(*stage);
    errors |= PLogStageGetCurrent(stage);
    for (int call = 0; call < 3; call++) {
        errors |= PLogStepSetNumber(call);
        errors |= PLogStepBegin();
        errors |= work(call);
        errors |= PLogStepEnd();
    }
    errors |= PLogStagePop();
    return errors | PLogStageGetMetric(*stage, PLOG_METRIC_TIME, &seconds);
}

static int use_events(void) {
    PLogErr (*begin)(PLogEvent) = PLogEventBegin;
    PLogClass owner;
    PLogEvent event;
    const char *name;
    bool open;
    int errors = PLogClassRegister("Class", &owner);
    errors |= PLogClassGetId("class", &owner);
    errors |= PLogEventRegister("Event", owner, &event);
    errors |= PLogEventSetKind(event, PLOG_KIND_SOLVER) | PLogEventGetName(event, &name);
    errors |= PLogClassDeactivate(owner) | PLogEventDeactivate(event);
    errors |= PLogClassActivate(owner) | PLogEventActivate(event);
    errors |= PLogObjectCreate(owner, 8) | PLogObjectDestroy(owner, 8);
    errors |= begin(event) | PLogEventBegin(event) | PLogRegionBegin(name) | PLogEventMark(event, name);
    errors |= PLogEventIsOpen(event, &open);
    return errors | PLogEventEnd(event) | PLogEventEndWith(event, 1, 2) | PLogRegionEnd(name);
}

static int use_listing(void) {
    const char *text;
    int count, number;
    int64_t created, destroyed;
    int errors = PLogStageGetCount(&count) | PLogEventGetCount(&count);
    errors |= PLogEventGetClass(count, &number) | PLogEventGetKind(count, &number);
    errors |= PLogClassGetCount(&count);
    errors |= PLogClassGetName(count, &text) | PLogGetOption("view", &text);
    return errors | PLogClassGetObjects(PLOG_STAGE_ALL, count, &created, &destroyed);
}

static int use_other_calls(PLogEvent event) {
    PLogStatistic statistic;
    PLogSpan span;
    int errors = PLogAttach() | PLogEventDeactivatePush(event);
    errors |= PLogEventDeactivatePop(event) | PLogStageSetEventActive(PLOG_STAGE_MAIN, event, true);
    errors |= PLogEventsPause();
    errors |= PLogEventsResume() | PLogEventSetDof(event, 0, 1) | PLogEventSetError(event, 0, 1);
    errors |= PLogSpanBegin(event, &span);
    errors |= PLogSpanEnd(span) | PLogStepValue("dt", 1) | PLogGpuTimeAdd(0);
    errors |= PLogEventReduce(PLOG_STAGE_ALL, event, PLOG_METRIC_LAST_STEP, &statistic);
    return errors | statistic.max_rank;
}

static int use_viewer(void) {
    PLogViewer viewer;
    int errors = PLogViewerCreate("tree", &viewer);
    errors |= PLogViewerSetStream(viewer, stderr);
    errors |= PLogView(viewer);
    return errors | PLogViewerDestroy(&viewer);
}

int main(int argc, char **argv) {
    PLogStage stage;
    PLogEvent event;
    bool active;
    double seconds, calls;
    int errors = PLogSetClock(NOTHING, NOTHING) | PLogSetOption("threshold", "1");
    static void *stream;
    errors |= PLogInitialize(&argc, &argv);
    errors |= PLogSetInfo(PLogVersion(), PLogErrorString(PLOG_SUCCESS)) | PLogAddElements(1);
    errors |= PLogIsActive(&active) | PLogGetTime(&seconds) | PLogPause();
    errors |= PLogGpuTimeBegin(stream) | PLogGpuFlops(1) | PLogCpuToGpu(8) | PLogGpuToCpu(8);
    errors |= PLogGpuTimeEnd(stream);
    errors |= PLogResume() | PLogReset();
    errors |= use_stages(&stage);
    errors |= use_events();
    errors |= use_viewer();
    errors |= PLogEventGetId("work", &event);
    errors |= PLogEventGetMetric(stage, event, PLOG_METRIC_COUNT, &calls);
    errors |= use_listing();
    errors |= use_other_calls(event);
    errors |= PLogFinalize();
    printf("%d %s, %.0f calls, %d errors\n", argc, active ? "active" : "inactive", calls, errors);
    return 0;
}
