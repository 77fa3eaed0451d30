/* The thread of -log_snapshot, beside a program's own. */
#include "support.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char folder[] = "/tmp/plog-snapshots-XXXXXX";
static char path[sizeof folder + 16];
static atomic_bool stopping;

static void start(void) {
    PLogSetOption("snapshot", folder);
    PLogSetOption("period", "0.001");
    assert_int_equal(PLogInitialize(NULL, NULL), PLOG_SUCCESS);
}

/* True once for each new snapshot. */
static bool has_changed(void) {
    static struct timespec seen;
    struct stat status = {0};
    bool changed =
        stat(path, &status) == 0 && (status.st_mtim.tv_sec != seen.tv_sec || status.st_mtim.tv_nsec != seen.tv_nsec);
    seen = status.st_mtim;
    return changed;
}

static void record(int number) {
    char name[32];
    (void)snprintf(name, sizeof name, "Event %d", number % 20);
    PLogRegionBegin("Outer");
    PLogRegionBegin(name);
    PLogFlops(1);
    PLogRegionEnd(name);
    PLogRegionEnd("Outer");
}

static void *work(void *calls) {
    for (; !stopping; ++*(int *)calls)
        record(*(int *)calls);
    return NULL;
}

TEST(snapshots_taken_while_threads_record_change_no_figure) {
    enum { WORKERS = 2 };
    pthread_t threads[WORKERS];
    int calls[WORKERS + 1] = {0};
    start();
    for (int at = 0; at < WORKERS; at++)
        pthread_create(&threads[at], NULL, work, &calls[at]);
    for (int snapshots = 0; snapshots < 20; snapshots += has_changed()) {
        PLogStagePush(PLOG_STAGE_TIME_LOOP);
        PLogStepBegin();
        record(calls[WORKERS]++);
        PLogSetInfo("Key", "value");
        PLogStepEnd();
        PLogStagePop();
    }
    stopping = true;
    for (int at = 0; at < WORKERS; at++)
        pthread_join(threads[at], NULL);
    PLogEvent outer;
    double flops = 0;
    PLogEventRegister("Outer", PLOG_CLASS_NONE, &outer);
    PLogEventGetMetric(PLOG_STAGE_ALL, outer, PLOG_METRIC_FLOPS, &flops);
    assert_exactly(flops, (double)calls[0] + calls[1] + calls[2]);
    assert_int_equal(PLogFinalize(), PLOG_SUCCESS);
}

TEST(the_thread_takes_no_signal_and_no_handler_is_installed) {
    struct sigaction before[SIGSYS], after;
    sigset_t blocked;
    int received = 0;
    for (int number = 1; number < SIGSYS; number++)
        sigaction(number, NULL, &before[number]);
    has_changed();
    start();
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    kill(getpid(), SIGUSR1);
    for (int snapshots = 0; snapshots < 2;)
        snapshots += has_changed();
    sigwait(&blocked, &received);
    assert_int_equal(received, SIGUSR1);
    for (int number = 1; number < SIGSYS; number++) {
        sigaction(number, NULL, &after);
        assert_true(after.sa_handler == before[number].sa_handler);
    }
    assert_int_equal(PLogFinalize(), PLOG_SUCCESS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snapshots_taken_while_threads_record_change_no_figure),
        cmocka_unit_test(the_thread_takes_no_signal_and_no_handler_is_installed),
    };
    if (!mkdtemp(folder))
        return 1;
    (void)snprintf(path, sizeof path, "%s/rank-0.json", folder);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    rmdir(folder);
    return failures;
}
