/* The stated limits can be reached, and recording goes on past them. */
#include "support.h"

enum { MOST_EVENTS = 1000000, MOST_STAGES = 10000, MOST_PATHS = 1000000, SIDE = 1000 };

TEST(a_stage_past_the_limit_keeps_the_stack_balanced) {
    PLogStage stage;
    char name[32];
    start_scripted_run();
    for (int number = 0; number < MOST_STAGES; number++) {
        (void)snprintf(name, sizeof name, "Stage %d", number);
        assert_ok(PLogStageRegister(name, &stage));
    }
    PLogStage last = stage;
    assert_int_equal(PLogStageRegister("One more", &stage), PLOG_ERR_LIMIT);
    assert_ok(PLogStagePush(last));
    assert_int_equal(PLogStagePush(stage), PLOG_ERR_LIMIT);
    pass(1);
    assert_ok(PLogStagePop());
    pass(2);
    assert_ok(PLogStagePop());
    assert_exactly(stage_metric(last, PLOG_METRIC_TIME), 3);
    assert_ok(PLogFinalize());
}

TEST(events_are_refused_only_past_a_million) {
    PLogEvent event;
    char name[32];
    for (int number = 1; number <= MOST_EVENTS; number++) {
        (void)snprintf(name, sizeof name, "Event %d", number);
        assert_int_equal(event_named(name), number);
    }
    assert_int_equal(PLogEventRegister("One more", PLOG_CLASS_NONE, &event), PLOG_ERR_LIMIT);
    assert_int_equal(event, 0);
    start_scripted_run();
    assert_ok(PLogRegionBegin(name));
    assert_int_equal(PLogRegionBegin("One more"), PLOG_ERR_LIMIT);
    pass(1);
    assert_int_equal(PLogRegionEnd("One more"), PLOG_ERR_LIMIT);
    assert_ok(PLogRegionEnd(name));
    assert_exactly(event_metric(MOST_EVENTS, PLOG_METRIC_SELF), 1);
    assert_ok(PLogFinalize());
}

TEST(calls_on_paths_past_a_million_go_to_their_parents) {
    start_scripted_run();
    for (PLogEvent outer = 1; outer <= SIDE; outer++) {
        assert_ok(PLogEventBegin(outer));
        for (PLogEvent inner = SIDE + 1; inner < SIDE + MOST_PATHS / SIDE; inner++) {
            assert_ok(PLogEventBegin(inner));
            assert_ok(PLogEventEnd(inner));
        }
        assert_ok(PLogEventEnd(outer));
    }
    assert_ok(PLogEventBegin(1));
    assert_int_equal(PLogEventBegin(2), PLOG_ERR_LIMIT);
    pass(1);
    assert_ok(PLogEventEnd(2));
    assert_ok(PLogEventEnd(1));
    assert_exactly(event_metric(1, PLOG_METRIC_SELF), 1);
    assert_exactly(event_metric(SIDE + 1, PLOG_METRIC_COUNT), SIDE);
    assert_ok(PLogFinalize());
}

TEST(counts_go_past_32_bits) {
    start_scripted_run();
    PLogEventBegin(1);
    assert_ok(PLogEventEndWith(1, INT64_C(5000000000000), 0));
    assert_exactly(event_metric(1, PLOG_METRIC_COUNT), 5e12);
    assert_ok(PLogFinalize());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stage_past_the_limit_keeps_the_stack_balanced),
        cmocka_unit_test(events_are_refused_only_past_a_million),
        cmocka_unit_test(calls_on_paths_past_a_million_go_to_their_parents),
        cmocka_unit_test(counts_go_past_32_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
