#include "runtime/sudden_end.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/own_stack.h"
#include "base/watchdog.h"
#include "collect/collector.h"
#include "comm/comm.h"

#include <string.h>
#include <unistd.h>

static _Atomic(enum plog_ending) how;
static _Atomic bool is_inside_plog, is_over;

static const char *lateness(void) {
    if (how == PLOG_WITH_PROCESS)
        return NULL;
    if (how == PLOG_BY_ABORT)
        return "was called; this rank reports alone, up to there, and to FILE.RANK in place of FILE";
    return plog_run_lone_rank() < 0 ? "was not called; the run is reported up to the program's exit"
                                    : "was not called; each rank reports alone, and to FILE.RANK in place of FILE";
}

static void report_alone(void) {
    struct plog_guard guard;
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
    how = ending;
    bool has_reported = plog_watchdog_run(report_alone) && !is_inside_plog;
    /* MPI_Abort may go on to call exit. */
    is_over = true;
    if (!has_reported)
        plog_on_own_stack(give_up, NULL);
}
