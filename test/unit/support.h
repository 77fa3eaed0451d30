/* What the unit tests share: cmocka, a scripted clock, and getters that give their value. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <plog/plog.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define assert_ok(call) assert_int_equal(call, PLOG_SUCCESS)
#define assert_exactly(value, expected) check_exactly(value, expected, __FILE__, __LINE__)

static inline void check_exactly(double value, double expected, const char *file, int line) {
    if (value != expected)
        fail_msg("%s:%d: %.17g is not %.17g", file, line, value, expected);
}

static inline uint64_t *clock_nanoseconds(void) {
    static uint64_t nanoseconds;
    return &nanoseconds;
}

static inline uint64_t read_scripted_clock(void *nanoseconds) {
    return *(uint64_t *)nanoseconds;
}

static inline void pass(int seconds) {
    *clock_nanoseconds() += (uint64_t)seconds * 1000000000U;
}

static inline void start_scripted_run(void) {
    assert_ok(PLogSetClock(read_scripted_clock, clock_nanoseconds()));
    assert_ok(PLogInitialize(NULL, NULL));
}

static inline PLogEvent event_named(const char *name) {
    PLogEvent event = 0;
    assert_ok(PLogEventRegister(name, PLOG_CLASS_NONE, &event));
    return event;
}

static inline double event_metric(PLogEvent event, PLogMetric metric) {
    double value = -1;
    assert_ok(PLogEventGetMetric(PLOG_STAGE_ALL, event, metric, &value));
    return value;
}

static inline double stage_metric(PLogStage stage, PLogMetric metric) {
    double value = -1;
    assert_ok(PLogStageGetMetric(stage, metric, &value));
    return value;
}

/* Gives a report as a string to free. */
static inline char *report_as(const char *format) {
    static char *text;
    static size_t size;
    PLogViewer viewer;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(PLogViewerCreate(format, &viewer));
    assert_ok(PLogViewerSetStream(viewer, stream));
    assert_ok(PLogView(viewer));
    assert_ok(PLogViewerDestroy(&viewer));
    assert_int_equal(fclose(stream), 0);
    return text;
}

#endif
