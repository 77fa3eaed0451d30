/* The driver's commands for plog.h. */
#include "driver.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static double number(const char *word) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    double value = strtod_l(word, NULL, plain);
    freelocale(plain);
    return value;
}

static int whole(const char *word) {
    return (int)strtol(word, NULL, 10);
}

static PLogClass class_named(const char *name) {
    PLogClass found = PLOG_CLASS_NONE;
    if (name)
        PLogClassRegister(name, &found);
    return found;
}

PLogEvent event_named(const char *name) {
    PLogEvent event = whole(name + 1);
    if (name[0] != '#')
        PLogEventRegister(name, PLOG_CLASS_NONE, &event);
    return event;
}

static PLogStage stage_named(const char *name) {
    PLogStage stage = whole(name + 1);
    if (name[0] != '#')
        PLogStageRegister(name, &stage);
    return stage;
}

static int view(const char *spec) {
    PLogViewer viewer = NULL;
    PLogErr error = spec ? PLogViewerCreate(spec, &viewer) : PLOG_SUCCESS;
    PLogErr view_error = PLogView(viewer);
    PLogViewerDestroy(&viewer);
    return error ? error : view_error;
}

/* Each call takes a microsecond, if the clock is scripted. */
static int repeat(PLogEvent event, int times, int nanoseconds) {
    PLogErr error = PLOG_SUCCESS;
    for (; times > 0 && !error; times--) {
        error = PLogEventBegin(event);
        pass_time(nanoseconds);
        error |= PLogEventEnd(event);
    }
    return error;
}

static int reduce(struct call *call) {
    PLogStatistic over;
    PLogErr error =
        PLogEventReduce(stage_named(call->words[0]), event_named(call->words[1]), whole(call->words[2]), &over);
    call->value = (const double[]){over.min, over.mean, over.max, over.min_rank, over.max_rank}[whole(call->words[3])];
    return error;
}

static int count_objects(struct call *call) {
    int64_t counts[2];
    PLogErr error =
        PLogClassGetObjects(stage_named(call->words[0]), class_named(call->words[1]), &counts[0], &counts[1]);
    call->value = (double)counts[whole(call->words[2])];
    return error;
}

/* A getter of text gives 1 if the text is the script's second word. */
static int compare(struct call *call, PLogErr error, const char *const *text) {
    call->value = strcmp(*text, call->words[1] ? call->words[1] : "") == 0;
    return error;
}

static int give(struct call *call, PLogErr error, const int *found) {
    call->value = *found;
    return error;
}

static int run_getter(struct call *call) {
    const char *const *word = call->words;
    const char *text;
    int found;
    COMMAND("reduce_event", reduce(call));
    COMMAND("objects", count_objects(call));
    COMMAND("option_is", compare(call, PLogGetOption(word[0], &text), &text));
    COMMAND("class_name_is", compare(call, PLogClassGetName(whole(word[0]), &text), &text));
    COMMAND("stage_count", give(call, PLogStageGetCount(&found), &found));
    COMMAND("event_count", give(call, PLogEventGetCount(&found), &found));
    COMMAND("class_count", give(call, PLogClassGetCount(&found), &found));
    COMMAND("event_class", give(call, PLogEventGetClass(event_named(word[0]), &found), &found));
    COMMAND("event_kind", give(call, PLogEventGetKind(event_named(word[0]), &found), &found));
    return run_clock_command(call);
}

int run_plog_command(struct call *call) {
    const char *const *word = call->words;
    static PLogSpan spans[64];
    PLogEvent event;
    COMMAND("attach", PLogAttach());
    COMMAND("initialize", PLogInitialize(call->argc, call->argv));
    COMMAND("initialize_without_arguments", PLogInitialize(NULL, NULL));
    COMMAND("finalize", PLogFinalize());
    COMMAND("option", PLogSetOption(word[0], word[1]));
    COMMAND("info", PLogSetInfo(word[0], word[1]));
    COMMAND("elements", PLogAddElements(whole(word[0])));
    COMMAND("pause", PLogPause());
    COMMAND("resume", PLogResume());
    COMMAND("reset", PLogReset());
    COMMAND("view", view(word[0]));
    COMMAND("push", PLogStagePush(stage_named(word[0])));
    COMMAND("pop", PLogStagePop());
    COMMAND("stage_active", PLogStageSetActive(stage_named(word[0]), whole(word[1])));
    COMMAND("stage_visible", PLogStageSetVisible(stage_named(word[0]), whole(word[1])));
    COMMAND("stage_metric", PLogStageGetMetric(stage_named(word[0]), whole(word[1]), &call->value));
    COMMAND("step_begin", PLogStepBegin());
    COMMAND("step_end", PLogStepEnd());
    COMMAND("step_number", PLogStepSetNumber(whole(word[0])));
    COMMAND("register", PLogEventRegister(word[0], class_named(word[1]), &event));
    COMMAND("kind", PLogEventSetKind(event_named(word[0]), whole(word[1])));
    COMMAND("begin", PLogEventBegin(event_named(word[0])));
    COMMAND("end", PLogEventEnd(event_named(word[0])));
    COMMAND("end_with", PLogEventEndWith(event_named(word[0]), whole(word[1]), number(word[2])));
    COMMAND("repeat", repeat(event_named(word[0]), whole(word[1]), 1000));
    COMMAND("repeat_briefly", repeat(event_named(word[0]), whole(word[1]), 5));
    COMMAND("mark", PLogEventMark(event_named(word[0]), word[1]));
    COMMAND("activate", PLogEventActivate(event_named(word[0])));
    COMMAND("deactivate", PLogEventDeactivate(event_named(word[0])));
    COMMAND("event_metric",
            PLogEventGetMetric(stage_named(word[0]), event_named(word[1]), whole(word[2]), &call->value));
    COMMAND("region_begin", PLogRegionBegin(word[0]));
    COMMAND("region_end", PLogRegionEnd(word[0]));
    COMMAND("flops", PLogFlops(number(word[0])));
    COMMAND("quantity", PLogQuantity(number(word[0])));
    COMMAND("send", PLogAddSend(number(word[0])));
    COMMAND("receive", PLogAddReceive(number(word[0])));
    COMMAND("reduction", PLogAddReduction());
    COMMAND("class_activate", PLogClassActivate(class_named(word[0])));
    COMMAND("class_deactivate", PLogClassDeactivate(class_named(word[0])));
    COMMAND("create", PLogObjectCreate(class_named(word[0]), number(word[1])));
    COMMAND("destroy", PLogObjectDestroy(class_named(word[0]), number(word[1])));
    COMMAND("deactivate_push", PLogEventDeactivatePush(event_named(word[0])));
    COMMAND("deactivate_pop", PLogEventDeactivatePop(event_named(word[0])));
    COMMAND("active_in", PLogStageSetEventActive(stage_named(word[0]), event_named(word[1]), whole(word[2])));
    COMMAND("events_pause", PLogEventsPause());
    COMMAND("events_resume", PLogEventsResume());
    COMMAND("dof", PLogEventSetDof(event_named(word[0]), whole(word[1]), number(word[2])));
    COMMAND("field_error", PLogEventSetError(event_named(word[0]), whole(word[1]), number(word[2])));
    COMMAND("gpu_time_add", PLogGpuTimeAdd(number(word[0])));
    COMMAND("step_value", PLogStepValue(word[0], number(word[1])));
    COMMAND("span_begin", PLogSpanBegin(event_named(word[0]), &spans[whole(word[1])]));
    COMMAND("span_end", PLogSpanEnd(spans[whole(word[0])]));
    return run_getter(call);
}
