/* A run that uses a little of everything, for the tests that make its allocations or its writes fail. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "support.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool error_seen;

static inline void note(PLogErr error) {
    error_seen |= error != PLOG_SUCCESS;
}

static inline void *work_on_a_thread(void *unused) {
    note(PLogRegionBegin("Worker"));
    note(PLogFlops(1));
    note(PLogRegionEnd("Worker"));
    return unused;
}

/* Its longest event takes 7 s. */
static inline void use_everything(const char *views) {
    PLogClass owner;
    PLogStage stage;
    PLogEvent mark;
    pthread_t worker;
    note(PLogSetClock(read_scripted_clock, clock_nanoseconds()));
    note(PLogSetOption("view", views));
    note(PLogSetOption("exclude", "Nothing"));
    note(PLogSetOption("per_rank", "on"));
    note(PLogSetOption("timeline", "trace"));
    note(PLogSetOption("period", "5"));
    note(PLogInitialize(NULL, NULL));
    note(PLogSetInfo("key", "value"));
    note(PLogClassRegister("Class", &owner));
    note(PLogStageRegister("Stage", &stage));
    note(PLogEventRegister("Mark", owner, &mark));
    note(PLogStepBegin());
    note(PLogRegionBegin("Outer"));
    note(PLogStagePush(stage));
    note(PLogObjectCreate(owner, 8));
    note(PLogRegionBegin("Overlapping"));
    pass(7);
    note(PLogEventMark(mark, "text"));
    note(PLogRegionEnd("Outer"));
    note(PLogRegionEnd("Overlapping"));
    pthread_create(&worker, NULL, work_on_a_thread, NULL);
    pthread_join(worker, NULL);
    note(PLogStagePop());
    note(PLogStepEnd());
    note(PLogFinalize());
}

/* The calls that may fail are counted, and this one does; or with `for_good` each from there on. */
static struct {
    _Atomic long calls;
    long failing;
    bool for_good;
} fault;

static inline bool fails(void) {
    long call = ++fault.calls;
    return fault.failing > 0 && (fault.for_good ? call >= fault.failing : call == fault.failing);
}

enum outcome { FAILURE_NOT_REACHED = 10, FAILURE_REPORTED, FAILURE_ABSORBED };

/* In a child, so that each try starts from an empty library, and a sanitizer looks for leaks after each. */
static inline int try_with_failure(long failing, void (*run)(void)) {
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        assert_non_null(freopen("stderr.txt", "w", stderr));
        fault.calls = 0;
        fault.failing = failing;
        run();
        exit(fault.calls < failing ? FAILURE_NOT_REACHED : error_seen ? FAILURE_REPORTED : FAILURE_ABSORBED);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status) || WEXITSTATUS(status) < FAILURE_NOT_REACHED || WEXITSTATUS(status) > FAILURE_ABSORBED)
        fail_msg("failing call %ld gave the status %#x", failing, (unsigned)status);
    return WEXITSTATUS(status);
}

/* It lasts until the next call. */
static inline const char *text_of(const char *path) {
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    assert_int_equal(fclose(file), 0);
    return text;
}

static inline void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

#endif
