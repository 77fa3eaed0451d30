/* Fails each of the library's allocations in turn. The linker sends them here. */
#include "support.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static long allocations, failing_allocation;
static bool keeps_failing;

static bool fails(void) {
    allocations++;
    return keeps_failing ? allocations >= failing_allocation : allocations == failing_allocation;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
#define WRAP(type, name, parameters, arguments)                                                                        \
    type __real_##name parameters;                                                                                     \
    type __wrap_##name parameters;                                                                                     \
    type __wrap_##name parameters {                                                                                    \
        return fails() ? NULL : __real_##name arguments;                                                               \
    }
WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *old, size_t size), (old, size))
WRAP(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(char *, strdup, (const char *text), (text))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */

static bool error_seen;

static void note(PLogErr error) {
    error_seen |= error != PLOG_SUCCESS;
}

static void *work_on_a_thread(void *unused) {
    note(PLogRegionBegin("Worker"));
    note(PLogFlops(1));
    note(PLogRegionEnd("Worker"));
    return unused;
}

static void use_everything(const char *spec) {
    PLogClass owner;
    PLogStage stage;
    pthread_t worker;
    note(PLogSetClock(read_scripted_clock, clock_nanoseconds()));
    note(PLogSetOption("view", spec));
    note(PLogSetOption("exclude", "Nothing"));
    note(PLogSetOption("per_rank", "on"));
    note(PLogInitialize(NULL, NULL));
    note(PLogSetInfo("key", "value"));
    note(PLogClassRegister("Class", &owner));
    note(PLogStageRegister("Stage", &stage));
    note(PLogStepBegin());
    note(PLogRegionBegin("Outer"));
    note(PLogStagePush(stage));
    note(PLogObjectCreate(owner, 8));
    note(PLogRegionBegin("Overlapping"));
    pass(7);
    note(PLogRegionEnd("Outer"));
    note(PLogRegionEnd("Overlapping"));
    pthread_create(&worker, NULL, work_on_a_thread, NULL);
    pthread_join(worker, NULL);
    note(PLogStagePop());
    note(PLogStepEnd());
    note(PLogFinalize());
}

enum outcome { FAILURE_NOT_REACHED = 10, FAILURE_REPORTED, FAILURE_ABSORBED };

/* In a child, so that each try starts from an empty library. */
static int try_with_failure(long allocation, const char *spec) {
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        assert_non_null(freopen("/dev/null", "w", stderr));
        failing_allocation = allocation;
        allocations = 0;
        use_everything(spec);
        exit(allocations < allocation ? FAILURE_NOT_REACHED : error_seen ? FAILURE_REPORTED : FAILURE_ABSORBED);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status) || WEXITSTATUS(status) < FAILURE_NOT_REACHED || WEXITSTATUS(status) > FAILURE_ABSORBED)
        fail_msg("failing allocation %ld gave the status %#x", allocation, (unsigned)status);
    return WEXITSTATUS(status);
}

static bool file_has(const char *path, const char *wanted) {
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    assert_int_equal(fclose(file), 0);
    return strstr(text, wanted) != NULL;
}

static void fail_each_allocation(void) {
    char path[] = "/tmp/plog-test-XXXXXX";
    char spec[300];
    close(mkstemp(path));
    (void)snprintf(spec, sizeof spec,
                   "json:%s,summary:/dev/null,tree:/dev/null,detail:/dev/null,csv:/dev/null,tu:/dev/null,"
                   "tu_csv:/dev/null,:/dev/null,ascii_csv:/dev/null,ascii_info_detail:/dev/null,flamegraph:/dev/null,"
                   "html:/dev/null",
                   path);
    int outcome = FAILURE_REPORTED;
    long allocation = 0;
    while (outcome != FAILURE_NOT_REACHED) {
        FILE *old = fopen(path, "w");
        assert_true(fputs("old\n}\n", old) >= 0 && fclose(old) == 0);
        outcome = try_with_failure(++allocation, spec);
        assert_true(file_has(path, "\n}\n"));
        /* A failure that no call owned up to must have cost nothing, or be owned up to in the report. */
        if (outcome != FAILURE_REPORTED && !file_has(path, "\"kind\": \"limit\"") &&
            !(file_has(path, "\"Worker\"") && file_has(path, "\"max\": 7,") && file_has(path, "\"Class\"")))
            fail_msg("failing allocation %ld lost figures silently", allocation);
    }
    assert_true(allocation > 100);
    unlink(path);
}

TEST(one_failed_allocation_is_survived_and_never_silent) {
    fail_each_allocation();
}

TEST(so_is_running_out_for_good) {
    keeps_failing = true;
    failing_allocation = INT32_MAX;
    fail_each_allocation();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_failed_allocation_is_survived_and_never_silent),
        cmocka_unit_test(so_is_running_out_for_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
