#include "preload/notice.h"

#include "base/loaded.h"
#include "mpi/bypass.h"
#include "preload/serial_run.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t own_process; /* 0 if the process has no part in the job's files. */
static _Atomic bool has_seen_call, has_seen_mpi, has_own_run, owes_report;
/* A duplicate of standard error, because many programs close the original before they exit. */
static int error_copy = -1;
static struct stat error_file;
static void (*next_exit)(int), (*_Atomic exit_hook)(void);

/* The program may have closed the duplicate and reused its number for a file of its own. */
static bool has_error_copy(void) {
    struct stat now;
    return error_copy >= 0 && fstat(error_copy, &now) == 0 && now.st_dev == error_file.st_dev &&
           now.st_ino == error_file.st_ino;
}

void plog_notice_saw_call(void) {
    has_seen_call = true;
}

bool plog_notice_has_seen_mpi(void) {
    return has_seen_mpi;
}

void PLogPrivateSawMpi(void (*before_exit)(void)) {
    exit_hook = before_exit;
    has_seen_mpi = true;
    plog_serial_run_discard();
    plog_job_add_mark(PLOG_MARK_SETTLED);
    if (has_error_copy())
        close(error_copy);
    error_copy = -1;
}

void PLogPrivateSawOwnRun(void) {
    has_own_run = true;
    plog_serial_run_discard();
}

void plog_notice_give(const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (plog_job_add_mark(PLOG_MARK_SETTLED) != PLOG_MARK_SETTLED)
        (void)fprintf(stderr, "plogperf run: %s %s\n", program_invocation_short_name, text);
}

/* A closed pipe must not change how the program ends. */
static void print_report(void) {
    if (getpid() != own_process || !atomic_exchange(&owes_report, false))
        return;
    void (*before)(int) = signal(SIGPIPE, SIG_IGN);
    if (plog_job_has_its_output())
        plog_job_print_report(STDOUT_FILENO);
    else if (has_error_copy())
        plog_job_print_report(error_copy);
    (void)signal(SIGPIPE, before);
}

/* This runs after every library's destructors, in which a Fortran runtime writes its last output. */
static void print_report_last(int status, void *unused) {
    (void)status, (void)unused;
    if (owes_report)
        (void)fflush_unlocked(stdout);
    print_report();
}

/* Returns true if the job has a report, which this process must print. */
static bool end_serial_run(void) {
    plog_serial_run_end();
    bool has_reported = plog_job_is_first_process() && plog_job_reported_seconds() > 0 && !plog_job_is_settled();
    owes_report = owes_report || has_reported;
    return has_reported;
}

static void report_at_sigterm(void) {
    end_serial_run();
    print_report();
}

__attribute__((constructor)) static void prepare(void) {
    int error_number = errno;
    PLOG_SET_FUNCTION(next_exit, dlsym(RTLD_NEXT, "_exit"));
    own_process = plog_job_start() ? getpid() : 0;
    if (own_process && plog_job_is_first_process()) {
        if (fstat(STDERR_FILENO, &error_file) == 0)
            error_copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, PLOG_RUN_LOWEST_DESCRIPTOR);
        on_exit(print_report_last, NULL);
    }
    if (own_process && !has_seen_call && !has_own_run)
        plog_serial_run_start(report_at_sigterm);
    errno = error_number;
}

/* Prints the explanation, unless a descendant has marked the job as settled. If `why` is null, the mark file gives the
 * cause. */
static void say_why_unmeasured(const char *why) {
    char line[800];
    int descriptor = plog_job_is_first_process() ? error_copy : STDERR_FILENO;
    int cause =
        descriptor == STDERR_FILENO || has_error_copy() ? plog_job_add_mark(PLOG_MARK_SETTLED) : PLOG_MARK_SETTLED;
    if (cause == PLOG_MARK_SETTLED)
        return;
    if (!why && cause == PLOG_MARK_CLEARED_ENVIRONMENT)
        why =
            "started another with a cleared environment, without LD_PRELOAD, so no MPI call was measured. Put plogperf "
            "run directly before the MPI program.";
    else if (!why && cause == PLOG_MARK_SHELL_WITHOUT_PRELOAD)
        why =
            "reset LD_PRELOAD before it called system or popen, so no MPI call was measured. Put plogperf run directly "
            "before the MPI program.";
    else if (!why && plog_job_has_one_rank())
        why = "never called MPI_Init, and there is no report. A serial program gets none under --basic, if it is "
              "linked statically, or if it is a child that is only forked or takes under 0.2 s of CPU time.";
    else if (!why)
        why = "never called MPI_Init, so no MPI call was measured. (PLog cannot see an MPI that is linked statically.)";
    int length = snprintf(line, sizeof line, "plogperf run: the program %s\n", why);
    /* A closed pipe must not change how the program ends. */
    void (*before)(int) = signal(SIGPIPE, SIG_IGN);
    (void)!write(descriptor, line, (size_t)length);
    (void)signal(SIGPIPE, before);
}

void plog_notice_lose_sight(enum plog_mark cause, bool replaces_process) {
    int error_number = errno;
    plog_job_add_mark(cause);
    if (replaces_process && plog_job_is_first_process())
        say_why_unmeasured(NULL);
    errno = error_number;
}

/* One of several ranks is meant to start MPI, so it gets the notice as well as its report. */
static void end_without_mpi(void) {
    bool has_reported = end_serial_run();
    if ((has_reported || has_own_run) && plog_job_has_one_rank())
        plog_job_add_mark(PLOG_MARK_SETTLED);
    else if (plog_job_is_first_process())
        say_why_unmeasured(NULL);
}

/* This is safe to call in a signal handler and after vfork. */
__attribute__((destructor)) static void notice_if_mpi_was_never_seen(void) {
    struct plog_bypass bypass;
    if (has_seen_mpi || getpid() != own_process)
        return;
    if (plog_bypass_find(&own_process, &bypass))
        say_why_unmeasured(bypass.text);
    else if (has_seen_call)
        say_why_unmeasured(
            "made MPI calls without MPI_Init, as it does with MPI sessions, and PLog does not measure those.");
    else
        end_without_mpi();
}

/* Some shells exit through _exit, which runs no destructors. */
PLOG_PRIVATE_API void _exit(int status) { /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
    notice_if_mpi_was_never_seen();
    print_report();
    if (exit_hook)
        exit_hook();
    if (next_exit)
        next_exit(status);
    for (;;)
        syscall(SYS_exit_group, status);
}

PLOG_PRIVATE_API void _Exit(int status) { /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
    _exit(status);
}
