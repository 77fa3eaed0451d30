#include "runtime/sudden_end.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/own_stack.h"
#include "base/warnings.h"
#include "base/watchdog.h"
#include "collect/collector.h"
#include "comm/comm.h"
#include "device/machine.h"
#include "runtime/report.h"

#include <string.h>
#include <unistd.h>

static _Atomic(enum plog_ending) how;
static _Atomic bool is_inside_plog, is_over, is_signalled;

static const char *lateness(void) {
    if (how == PLOG_WITH_PROCESS)
        return NULL;
    if (how == PLOG_BY_SIGNAL)
        return plog_run_lone_rank() < 0
                   ? "ended the run, which is reported up to there"
                   : "ended the run; this rank reports alone, up to there, and to FILE.RANK in place of FILE";
    if (how == PLOG_BY_ABORT)
        return "was called; this rank reports alone, up to there, and to FILE.RANK in place of FILE";
    return plog_run_lone_rank() < 0 ? "was not called; the run is reported up to the program's exit"
                                    : "was not called; each rank reports alone, and to FILE.RANK in place of FILE";
}

/* The signal has interrupted this thread's wait for the other ranks, which will never go on. */
static void report_without_the_others(void) {
    plog_comm_leave(true);
    plog_run.ending = how;
    plog_warn(PLOG_ERR_LATE_FINALIZE, "SIGTERM", "%s", lateness());
    plog_report_final(plog_run.last_reading);
}

static void report_alone(void) {
    struct plog_guard guard;
    if (how == PLOG_BY_SIGNAL && plog_run.awaits_ranks == plog_machine_thread_id()) {
        report_without_the_others();
        return;
    }
    is_inside_plog = !plog_locks_come_free();
    if (is_inside_plog)
        return;
    plog_run_enter(&guard);
    if (plog_run.running) {
        /* The other ranks may be anywhere in the program, so leave without any MPI call. */
        plog_comm_leave(true);
        plog_run.ending = how;
        plog_run_end(lateness());
    }
    plog_run_leave(&guard);
}

/* This uses neither the heap nor stdio, either of which a signal may have interrupted. */
static void give_up(void *unused) {
    struct plog_guard guard;
    const char *line = is_inside_plog
                           ? "PLog warning: the program exited in the middle of a PLog call, so there is no report\n"
                           : "PLog warning: the program ended with its heap locked or damaged, as when a signal "
                             "interrupts malloc, so there "
                             "is no report; -log_snapshot keeps one\n";
    (void)unused;
    plog_guard_enter(&guard);
    (void)!write(STDERR_FILENO, line, strlen(line));
    if (!is_inside_plog && plog_locks_come_free()) {
        PLOG_TELL_COLLECTORS(rescue, (plog_clock_ticks()));
    }
    plog_guard_leave(&guard);
}

static bool owes_report(void) {
    return plog_run.running && !is_over && !plog_run_is_forked_child() && !plog_run_option("disable")->plain.on;
}

void plog_run_end_by_signal(void) {
    is_signalled = true;
    if (plog_run.end_with_process)
        plog_run.end_with_process();
    else
        plog_run_end_suddenly(PLOG_BY_SIGNAL);
}

void plog_run_tell_of_no_report(void) {
    static const char line[] =
        "PLog warning: the program left by _exit, so there is no report; -log_snapshot keeps one\n";
    struct plog_guard guard;
    if (!owes_report())
        return;
    plog_guard_enter(&guard);
    (void)!write(STDERR_FILENO, line, sizeof line - 1);
    plog_guard_leave(&guard);
}

void plog_run_end_suddenly(enum plog_ending ending) {
    if (!owes_report())
        return;
    how = is_signalled ? PLOG_BY_SIGNAL : ending;
    bool has_reported = plog_watchdog_run(report_alone) && !is_inside_plog;
    /* MPI_Abort may go on to call exit. */
    is_over = true;
    if (!has_reported)
        plog_on_own_stack(give_up, NULL);
}
