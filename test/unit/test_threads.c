/* Threads that really run at once, on the real clock. Times are not checked: counts are, and sanitizers watch. */
#include "support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { WORKERS = 4, ROUNDS = 20000, NAMES = 200 };

static atomic_int errors;
static atomic_bool stop;

static void one_round(int round) {
    char name[32];
    (void)snprintf(name, sizeof name, "Shared %d", round % NAMES);
    errors |= PLogRegionBegin("Outer");
    errors |= PLogRegionBegin(name);
    errors |= PLogFlops(2);
    errors |= PLogRegionEnd(round % 2 ? name : "Outer");
    errors |= PLogRegionEnd(round % 2 ? "Outer" : name);
    errors |= PLogFlops(1);
}

static void *record_rounds(void *unused) {
    for (int round = 0; round < ROUNDS; round++)
        one_round(round);
    return unused;
}

static void *record_until_stopped(void *unused) {
    for (int round = 0; !stop; round = (round + 1) % NAMES)
        one_round(round);
    return unused;
}

static void start_workers(pthread_t *workers, void *(*work)(void *)) {
    errors = 0;
    stop = false;
    for (int at = 0; at < WORKERS; at++)
        assert_int_equal(pthread_create(&workers[at], NULL, work, NULL), 0);
}

static void join_workers(const pthread_t *workers) {
    stop = true;
    for (int at = 0; at < WORKERS; at++)
        assert_int_equal(pthread_join(workers[at], NULL), 0);
}

static void look_on(int round) {
    PLogStagePush(round % 2 ? PLOG_STAGE_MAIN : PLOG_STAGE_TIME_LOOP);
    PLogStepBegin();
    PLogRegionBegin("Looking");
    char *report = report_as("json");
    assert_null(strstr(report, ": -"));
    free(report);
    assert_true(event_metric(event_named("Outer"), PLOG_METRIC_SELF) >= 0);
    PLogRegionEnd("Looking");
    PLogStepEnd();
    PLogStagePop();
}

TEST(no_count_is_lost_while_threads_register_record_and_are_viewed) {
    pthread_t workers[WORKERS];
    assert_ok(PLogInitialize(NULL, NULL));
    start_workers(workers, record_rounds);
    for (int round = 0; round < 10; round++)
        look_on(round);
    join_workers(workers);
    assert_int_equal(errors, 0);
    assert_exactly(event_metric(event_named("Outer"), PLOG_METRIC_COUNT), WORKERS * ROUNDS);
    assert_exactly(event_metric(event_named("Shared 7"), PLOG_METRIC_FLOPS), 2.0 * WORKERS * ROUNDS / NAMES);
    assert_exactly(stage_metric(PLOG_STAGE_ALL, PLOG_METRIC_FLOPS), 3 * WORKERS * ROUNDS);
    assert_ok(PLogFinalize());
}

TEST(resets_and_deactivation_keep_running_threads_balanced) {
    pthread_t workers[WORKERS];
    assert_ok(PLogInitialize(NULL, NULL));
    start_workers(workers, record_until_stopped);
    for (int round = 0; round < 30; round++) {
        assert_ok(PLogReset());
        assert_ok(round % 2 ? PLogEventActivate(event_named("Outer")) : PLogEventDeactivate(event_named("Outer")));
        look_on(round);
    }
    join_workers(workers);
    assert_int_equal(errors, 0);
    assert_ok(PLogReset());
    assert_exactly(stage_metric(PLOG_STAGE_ALL, PLOG_METRIC_FLOPS), 0);
    assert_ok(PLogFinalize());
}

TEST(runs_may_end_and_start_under_running_threads) {
    pthread_t workers[WORKERS];
    start_workers(workers, record_until_stopped);
    for (int round = 0; round < 20; round++) {
        assert_ok(PLogInitialize(NULL, NULL));
        look_on(round);
        PLogErr error = PLogFinalize();
        assert_true(error == PLOG_SUCCESS || error == PLOG_ERR_LEFT_OPEN);
    }
    join_workers(workers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_count_is_lost_while_threads_register_record_and_are_viewed),
        cmocka_unit_test(resets_and_deactivation_keep_running_threads_balanced),
        cmocka_unit_test(runs_may_end_and_start_under_running_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
