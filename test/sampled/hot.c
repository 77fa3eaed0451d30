/* hot CASE: very many calls of short events, on the real clock. */
#include <plog/plog.h>

#include <pthread.h>
#include <string.h>

enum { CALLS = 300000 };

static PLogEvent hot, twin, inner;

static __attribute__((noinline)) void work(int units) {
    for (volatile int turn = 0; turn < 500 * units; turn = turn + 1)
        continue;
}

static void call(PLogEvent event, int units) {
    PLogEventBegin(event);
    work(units);
    PLogFlops(3);
    PLogAddSend(8);
    PLogEventEndWith(event, 2, 5);
}

/* The twin does the same work, but it is no leaf, so all its calls are timed. */
static void lengths(void) {
    PLogEventBegin(twin);
    call(inner, 0);
    PLogEventEnd(twin);
    for (int turn = 0; turn < CALLS; turn++) {
        int units = turn % 500 == 0 ? 200 : 1 + 2 * (turn % 2);
        call(hot, units);
        call(twin, units);
    }
}

static void *many_calls(void *unused) {
    for (int turn = 0; turn < CALLS; turn++)
        call(hot, 0);
    return unused;
}

static void steps(void) {
    PLogStagePush(PLOG_STAGE_TIME_LOOP);
    for (int step = 0; step < 100; step++) {
        PLogStepBegin();
        PLogEventBegin(twin);
        for (int turn = 0; turn < CALLS / 100; turn++)
            call(hot, 0);
        PLogEventEnd(twin);
        PLogStepEnd();
    }
    PLogStagePop();
}

static void threads(void) {
    pthread_t worker;
    pthread_create(&worker, NULL, many_calls, NULL);
    many_calls(NULL);
    pthread_join(worker, NULL);
}

static void reset(void) {
    many_calls(NULL);
    PLogReset();
    many_calls(NULL);
}

/* Each of these happens inside calls that are, nearly all, untimed. */
static void surprises(void) {
    many_calls(NULL);
    PLogEventBegin(hot);
    PLogReset();
    PLogEventEnd(hot);
    many_calls(NULL);
    for (int turn = 0; turn < 100; turn++) {
        PLogEventBegin(hot);
        PLogPause();
        PLogResume();
        PLogEventEnd(hot);
    }
    for (int turn = 0; turn < 100; turn++) {
        PLogEventBegin(hot);
        call(inner, 10);
        PLogEventEnd(hot);
    }
}

/* A snapshot of so many events takes long enough for new paths, steps and resets to come in between. */
static void large_tree(void) {
    for (int step = 0; step < 40000; step++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Event %d", step);
        PLogStepBegin();
        PLogRegionBegin(name);
        work(10);
        PLogRegionEnd(name);
        PLogStepEnd();
        if (step % 15000 == 14999)
            PLogReset();
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"lengths", lengths}, {"steps", steps},         {"threads", threads},
                 {"reset", reset},     {"surprises", surprises}, {"large_tree", large_tree}};
    PLogInitialize(&argc, &argv);
    PLogEventRegister("Hot", PLOG_CLASS_NONE, &hot);
    PLogEventRegister("Twin", PLOG_CLASS_NONE, &twin);
    PLogEventRegister("Inner", PLOG_CLASS_NONE, &inner);
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++)
        if (argc > 1 && strcmp(argv[1], cases[at].name) == 0)
            cases[at].run();
    return PLogFinalize();
}
