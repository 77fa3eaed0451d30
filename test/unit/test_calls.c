/* Registration, getters and the checks on each call's arguments. */
#include "support.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

TEST(outside_a_run_registration_works_and_recording_does_nothing) {
    bool on = true;
    PLogEvent event = event_named("Early");
    assert_int_not_equal(event, 0);
    assert_ok((PLogEventBegin)(event) | (PLogEventEnd)(-1) | (PLogStagePop)() | (PLogRegionBegin)(NULL));
    assert_ok((PLogFlops)(-1) | PLogResume() | PLogReset() | PLogObjectCreate(99, 1) | PLogEventEndWith(event, -1, 0));
    assert_ok(PLogIsActive(&on));
    assert_false(on);

    start_scripted_run();
    assert_ok(PLogIsActive(&on));
    assert_true(on);
    assert_int_equal(event_named("Early"), event);
    assert_exactly(event_metric(event, PLOG_METRIC_COUNT), 0);
    assert_ok(PLogFinalize());
}

TEST(get_id_tries_the_exact_name_then_ignores_case) {
    PLogEvent upper = event_named("A Long Enough NAME");
    PLogEvent lower = event_named("a long enough name");
    PLogEvent found;
    assert_ok(PLogEventGetId("a long enough name", &found));
    assert_int_equal(found, lower);
    assert_ok(PLogEventGetId("A LONG ENOUGH NAME", &found));
    assert_int_equal(found, upper);
    event_named("x[");
    assert_int_equal(PLogEventGetId("x{", &found), PLOG_ERR_NOT_FOUND);
    assert_int_equal(found, 0);

    PLogStage stage;
    assert_ok(PLogStageGetId("time LOOP", &stage));
    assert_int_equal(stage, PLOG_STAGE_TIME_LOOP);
    assert_int_equal(PLogStageGetId("Nowhere", &stage), PLOG_ERR_NOT_FOUND);
    assert_int_equal(PLogClassGetId("Nothing", &found), PLOG_ERR_NOT_FOUND);
}

TEST(names_are_copied_and_repaired) {
    char name[] = "Copy\xff";
    const char *kept;
    PLogEvent event = event_named(name);
    assert_int_equal(event_named(name), event);
    name[0] = 'X';
    assert_ok(PLogEventGetName(event, &kept));
    assert_string_equal(kept, "Copy\xEF\xBF\xBD");
    assert_ok(PLogStageGetName(PLOG_STAGE_WARMUP, &kept));
    assert_string_equal(kept, "Warm-up");
}

TEST(a_region_is_its_text_not_its_address) {
    char name[16];
    assert_ok(PLogSetClock(NULL, NULL));
    assert_ok(PLogInitialize(NULL, NULL));
    for (int call = 0; call < 30; call++) {
        (void)snprintf(name, sizeof name, "Region %d", call % 10 < 7);
        assert_ok(PLogRegionBegin(name));
        assert_ok(PLogRegionEnd(name));
    }
    assert_exactly(event_metric(event_named("Region 0"), PLOG_METRIC_COUNT), 9);
    assert_exactly(event_metric(event_named("Region 1"), PLOG_METRIC_COUNT), 21);
    assert_ok(PLogFinalize());
}

TEST(getters_include_time_still_running) {
    PLogEvent event = event_named("Running");
    PLogStage current;
    bool open;
    start_scripted_run();
    pass(1);
    PLogStagePush(PLOG_STAGE_POST);
    PLogEventBegin(event);
    pass(2);
    PLogEventEnd(event);
    assert_ok(PLogEventIsOpen(event, &open));
    assert_false(open);
    assert_exactly(event_metric(event, PLOG_METRIC_OPEN_TIME), 0);
    PLogEventBegin(event);
    pass(4);
    assert_ok(PLogEventIsOpen(event, &open) | PLogStageGetCurrent(&current));
    assert_true(open);
    assert_int_equal(current, PLOG_STAGE_POST);
    assert_exactly(event_metric(event, PLOG_METRIC_TIME), 6);
    assert_exactly(event_metric(event, PLOG_METRIC_OPEN_TIME), 4);
    assert_exactly(stage_metric(PLOG_STAGE_CURRENT, PLOG_METRIC_TIME), 6);
    assert_exactly(stage_metric(PLOG_STAGE_CURRENT, PLOG_METRIC_OPEN_TIME), 6);
    assert_exactly(stage_metric(PLOG_STAGE_ALL, PLOG_METRIC_TIME), 7);
    assert_int_equal(PLogFinalize(), PLOG_ERR_LEFT_OPEN);
}

TEST(get_time_ignores_pauses_and_resets_and_stops_with_the_run) {
    double seconds;
    start_scripted_run();
    pass(1);
    PLogReset();
    PLogPause();
    pass(2);
    assert_ok(PLogGetTime(&seconds));
    assert_exactly(seconds, 3);
    assert_ok(PLogFinalize());
    pass(4);
    assert_ok(PLogGetTime(&seconds));
    assert_exactly(seconds, 3);
}

TEST(a_scope_entered_before_the_run_ends_nothing) {
    assert_ok(PLogSetOption("strict", NULL));
    for (int entry = 0; entry < 2; entry++) {
        PLOG_SCOPE("Scope");
        if (entry == 0)
            start_scripted_run();
        pass(1);
    }
    assert_exactly(event_metric(event_named("Scope"), PLOG_METRIC_TIME), 1);
    assert_ok(PLogFinalize());
}

TEST(null_pointers_and_unknown_handles_are_errors) {
    int id;
    double value;
    const char *name;
    bool flag;
    PLogViewer viewer, stale;
    start_scripted_run();
    PLogEvent event = event_named("Real");
    assert_ok(PLogViewerCreate("csv", &viewer));
    stale = viewer;
    assert_ok(PLogViewerDestroy(&viewer));
    assert_ok(PLogViewerDestroy(&viewer));
    /* clang-format off */
    const PLogErr results[] = {
        PLogSetOption(NULL, ""), PLogSetInfo(NULL, ""), PLogSetInfo("key", NULL), PLogSetInfo("", ""),
        PLogIsActive(NULL), PLogGetTime(NULL),
        PLogStageRegister(NULL, &id), PLogStageRegister("S", NULL), PLogStageGetCurrent(NULL),
        PLogStageGetId(NULL, &id), PLogStageGetId("S", NULL), PLogStageGetName(0, NULL), PLogStageGetName(999, &name),
        PLogStageSetActive(999, true), PLogStageGetActive(0, NULL), PLogStageGetActive(-1, &flag),
        PLogStageSetVisible(PLOG_STAGE_ALL, true), PLogStageGetVisible(0, NULL),
        PLogStageGetMetric(0, PLOG_METRIC_TIME, NULL), PLogStageGetMetric(999, PLOG_METRIC_TIME, &value),
        PLogStageGetMetric(0, 999, &value),
        PLogEventRegister(NULL, 0, &id), PLogEventRegister("", 0, &id), PLogEventRegister("E", 999, &id),
        PLogEventRegister("E", 0, NULL), PLogEventGetId(NULL, &id), PLogEventGetId("E", NULL),
        PLogEventGetName(0, &name), PLogEventGetName(event, NULL), PLogEventActivate(0), PLogEventDeactivate(-1),
        PLogEventSetKind(0, PLOG_KIND_HALO), PLogEventSetKind(event, -1), PLogEventIsOpen(event, NULL),
        PLogEventIsOpen(999, &flag), PLogEventEndWith(999, 1, 1), PLogEventGetMetric(0, 0, PLOG_METRIC_TIME, &value),
        PLogEventGetMetric(0, event, PLOG_METRIC_TIME, NULL), PLogRegionBegin(NULL), PLogRegionEnd(NULL),
        PLogClassRegister(NULL, &id), PLogClassRegister("C", NULL), PLogClassGetId("C", NULL), PLogClassActivate(-1),
        PLogClassDeactivate(999), PLogObjectCreate(999, 1), PLogObjectDestroy(PLOG_CLASS_NONE, 1),
        PLogViewerCreate(NULL, &viewer), PLogViewerCreate("csv", NULL), PLogViewerSetStream(NULL, stdout),
        PLogViewerSetStream(stale, stdout), PLogView(stale), PLogViewerDestroy(NULL), PLogViewerDestroy(&stale)};
    /* clang-format on */
    for (size_t at = 0; at < sizeof results / sizeof results[0]; at++)
        if (results[at] != PLOG_ERR_BAD_ARGUMENT)
            fail_msg("call %zu gave %d", at, results[at]);
    assert_ok(PLogFinalize());
}

TEST(every_error_has_its_own_text) {
    for (PLogErr error = PLOG_SUCCESS; error <= PLOG_ERR_WRITE_FAILED; error++)
        for (PLogErr other = -1; other < error; other++)
            assert_string_not_equal(PLogErrorString(error), PLogErrorString(other));
    assert_string_equal(PLogErrorString(999), PLogErrorString(-1));
}

TEST(the_programs_errno_traps_and_rounding_are_left_alone) {
    const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    assert_ok(PLogSetOption("view", "summary:/dev/null,json:/dev/null"));
    feenableexcept(traps);
    int enabled = fegetexcept();
    fesetround(FE_UPWARD);
    errno = EDOM;
    start_scripted_run();
    PLogRegionBegin("Trapping");
    assert_int_equal(PLogFlops(NAN), PLOG_ERR_BAD_ARGUMENT);
    PLogFlops(1);
    PLogRegionEnd("Trapping");
    assert_ok(PLogFinalize());
    assert_int_equal(errno, EDOM);
    assert_int_equal(fegetexcept(), enabled);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetenv(FE_DFL_ENV);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outside_a_run_registration_works_and_recording_does_nothing),
        cmocka_unit_test(get_id_tries_the_exact_name_then_ignores_case),
        cmocka_unit_test(names_are_copied_and_repaired),
        cmocka_unit_test(a_region_is_its_text_not_its_address),
        cmocka_unit_test(getters_include_time_still_running),
        cmocka_unit_test(get_time_ignores_pauses_and_resets_and_stops_with_the_run),
        cmocka_unit_test(a_scope_entered_before_the_run_ends_nothing),
        cmocka_unit_test(null_pointers_and_unknown_handles_are_errors),
        cmocka_unit_test(every_error_has_its_own_text),
        cmocka_unit_test(the_programs_errno_traps_and_rounding_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
