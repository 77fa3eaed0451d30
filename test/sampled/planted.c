/* Spends known times in known functions, in the way that its first argument names. */
#include "spin.h"

#include <plog/plog.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

SPINNER(heavy, 0.6)
SPINNER(medium, 0.3)
SPINNER(light, 0.1)
SPINNER(before_reset, 0.05)
SPINNER(in_pause, 0.06)
SPINNER(in_event, 0.15)
SPINNER(in_no_event, 0.11)
SPINNER(on_worker, 0.2)

static void shares(void) {
    heavy();
    medium();
    light();
}

static void *work(void *unused) {
    on_worker();
    return unused;
}

static void with_worker(void) {
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    pthread_join(worker, NULL);
}

static void events(void) {
    PLogStage solve;
    PLogStageRegister("Solve", &solve);
    before_reset();
    PLogReset();
    PLogStagePush(solve);
    PLogRegionBegin("Assemble");
    in_event();
    PLogPause();
    in_pause();
    PLogResume();
    PLogRegionEnd("Assemble");
    in_no_event();
    PLogRegionBegin("Team");
    with_worker();
    PLogRegionEnd("Team");
    PLogStagePop();
}

static void phases(void) {
    char text[64];
    medium();
    nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    for (long until = cpu_nanoseconds() + 300000000; cpu_nanoseconds() < until;)
        for (int number = 0; number < 1000; number++)
            (void)snprintf(text, sizeof text, "%.17g", (double)until / 1e9 + number);
}

__attribute__((noinline)) static void pong(int depth);

/* NOLINTBEGIN(misc-no-recursion) */
__attribute__((noinline)) static void ping(int depth) {
    if (depth > 0)
        pong(depth - 1);
    else
        light();
}

static void pong(int depth) {
    ping(depth);
}
/* NOLINTEND(misc-no-recursion) */

static void recursion(void) {
    ping(20);
}

SPINNER(lengthy, 3)

static void masked(void) {
    sigset_t all, before;
    sigfillset(&all);
    for (int turn = 0; turn < 5; turn++) {
        pthread_sigmask(SIG_BLOCK, &all, &before);
        SPIN(0.03);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    medium();
}

static void paused_sleeps(void) {
    for (int turn = 0; turn < 10; turn++) {
        PLogPause();
        nanosleep(&(struct timespec){.tv_nsec = 40000000}, NULL);
        PLogResume();
        SPIN(0.02);
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {{"shares", shares},       {"events", events}, {"phases", phases},   {"light", light},
                {"recursion", recursion}, {"masked", masked}, {"lengthy", lengthy}, {"paused", paused_sleeps}};
    PLogInitialize(&argc, &argv);
    for (size_t at = 0; at < sizeof ways / sizeof *ways; at++)
        if (argc > 1 && strcmp(argv[1], ways[at].name) == 0)
            ways[at].run();
    return PLogFinalize();
}
