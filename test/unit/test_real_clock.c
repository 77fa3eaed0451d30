/* The scale of the real clock. Readings on both sides of each call bound the event, so no load can fail this. */
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double time_in_csv(void) {
    enum { FIELDS_BEFORE_TIME = 12 };
    char *report = report_as("csv");
    const char *field = strstr(report, "Main Stage,Sleep,");
    for (int skipped = 0; field && skipped < FIELDS_BEFORE_TIME; skipped++)
        field = strchr(field, ',') + 1;
    double seconds = field ? strtod(field, NULL) : -1;
    free(report);
    return seconds;
}

static void check_clock(const char *clock) {
    PLogEvent event = event_named("Sleep");
    assert_ok(PLogSetOption("clock", clock));
    assert_ok(PLogInitialize(NULL, NULL));
    PLogEventBegin(event);
    PLogEventEnd(event);
    PLogReset();

    double before_begin = monotonic_seconds();
    PLogEventBegin(event);
    double after_begin = monotonic_seconds();
    nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    double before_end = monotonic_seconds();
    PLogEventEnd(event);
    double least = before_end - after_begin;
    double most = monotonic_seconds() - before_begin;

    const double measured[] = {event_metric(event, PLOG_METRIC_TIME), time_in_csv()};
    print_message("%s: getter %.9f, report %.9f, CLOCK_MONOTONIC %.9f to %.9f\n", clock, measured[0], measured[1],
                  least, most);
    for (int at = 0; at < 2; at++)
        assert_true(measured[at] >= least * 0.999 && measured[at] <= most * 1.001);
    assert_ok(PLogFinalize());
}

TEST(an_event_of_200_ms_agrees_with_the_monotonic_clock_within_a_thousandth) {
    check_clock("auto");
}

TEST(so_does_the_fallback) {
    check_clock("monotonic");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_of_200_ms_agrees_with_the_monotonic_clock_within_a_thousandth),
        cmocka_unit_test(so_does_the_fallback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
