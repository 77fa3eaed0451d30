/* Under plogperf run, a job that is sent SIGTERM, as at its time limit, first gets rank 0's own report. Every process
 * then dies of that signal, as it would have at once. */
#include "base/clock.h"
#include "collect/collector.h"
#include "collect/sample/recent.h"
#include "collect/sites/locate.h"
#include "findings/findings.h"
#include "runtime/sudden_end.h"
#include "stack/unwind.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* In microseconds. A launcher kills the whole job once one rank is dead, so the others linger for rank 0. */
enum { DEADLINE = 1700000, LINGERING = 1000000, RETRY_AFTER = 100, RETRY_UNTIL = 300000 };
enum { IS_DEADLINE = 0x504c6f67, IS_RETRY };

static uintptr_t allocator_start, allocator_end;
static __typeof__(PLogPrivateStandIn) *stand_in;
static _Atomic bool has_taken_signal, is_dying;

static struct timespec in_microseconds(long count) {
    return (struct timespec){count / 1000000, count % 1000000 * 1000};
}

static long microseconds_since_signal(void) {
    static _Atomic int64_t first;
    int64_t none = 0, now = (int64_t)plog_clock_monotonic();
    atomic_compare_exchange_strong(&first, &none, now);
    return (long)((now - first) / 1000);
}

/* The timer is -1 until its first use. The C library's timer_create may allocate. */
static bool signal_again(int *timer, int reason, long microseconds) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGTERM, .sigev_value.sival_int = reason};
    return (*timer >= 0 || syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, timer) == 0) &&
           syscall(SYS_timer_settime, *timer, 0, &(struct itimerspec){.it_value = in_microseconds(microseconds)},
                   NULL) == 0;
}

static void give_signal_back(void) {
    if (atomic_exchange(&has_taken_signal, false))
        stand_in(NULL);
}

static void unblock_signal(void) {
    sigset_t termination;
    sigemptyset(&termination);
    sigaddset(&termination, SIGTERM);
    pthread_sigmask(SIG_UNBLOCK, &termination, NULL);
}

static void die(void) {
    give_signal_back();
    (void)signal(SIGTERM, SIG_DFL);
    unblock_signal();
    (void)raise(SIGTERM);
}

/* A report needs the heap, so a thread that may hold its lock is left to run on for a moment. */
static bool waits_for_allocator(const ucontext_t *interrupted) {
    static int timer = -1;
    struct plog_registers registers = {0};
    plog_processor_registers(interrupted, &registers);
    return registers.pc >= allocator_start && registers.pc < allocator_end &&
           !plog_processor_may_be_in_system_call(interrupted) && microseconds_since_signal() < RETRY_UNTIL &&
           signal_again(&timer, IS_RETRY, RETRY_AFTER);
}

static void end_process(const ucontext_t *interrupted) {
    bool reports = plog_run.rank == 0;
    /* A launcher and a batch system may both send the signal. */
    if ((reports && waits_for_allocator(interrupted)) || atomic_exchange(&is_dying, true))
        return;
    plog_recent.is_over = true;
    /* The deadline must get through. Any earlier, a second signal would see this handler in place of the allocator. */
    unblock_signal();
    long time_left = DEADLINE - microseconds_since_signal();
    if (reports && time_left > 0 && signal_again(&(int){-1}, IS_DEADLINE, time_left))
        plog_run_end_by_signal();
    for (struct timespec left = in_microseconds(LINGERING);
         !reports && !plog_run.is_provisional && nanosleep(&left, &left) != 0 && errno == EINTR;)
        continue;
    die();
}

static void on_termination(int number, siginfo_t *info, void *interrupted) {
    int error_number = errno;
    (void)number;
    if (!has_taken_signal || plog_run_is_forked_child() ||
        (info->si_code == SI_TIMER && info->si_value.sival_int == IS_DEADLINE))
        die();
    else
        end_process(interrupted);
    errno = error_number;
}

static void start(void) {
    static const struct sigaction action = {.sa_sigaction = on_termination, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct plog_window window;
    if (!plog_collector_has_run_defaults() || plog_clock_source() == PLOG_CLOCK_CALLER)
        return;
    PLOG_SET_FUNCTION(stand_in, plog_loaded_function("PLogPrivateStandIn", NULL));
    if (!stand_in)
        return;
    const struct plog_object *allocator =
        plog_run.rank != 0 || plog_unwind_start() ? NULL : plog_object_at((uintptr_t)malloc, &window);
    allocator_start = allocator ? allocator->code_start : 0;
    allocator_end = allocator ? allocator->code_end : 0;
    has_taken_signal = true;
    stand_in(&action);
}

static void release(void) {
    give_signal_back();
    plog_unwind_stop();
}

/* While one thread lingers in the handler, the others may reach the program's end. */
__attribute__((destructor)) static void die_at_exit(void) {
    if (is_dying && !plog_run_is_forked_child())
        die();
}

static void tell_of_hang(struct plog_profile *profile, const struct plog_position *position, const char *where) {
    const double least_seconds = 1, least_share = 0.1;
    struct plog_buffer text = {0};
    if (!*position->call || position->seconds < least_seconds ||
        position->seconds < least_share * plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).sum)
        return;
    plog_buffer_format(&text,
                       "When it was told to end, rank 0 had been %s. With --snapshot DIR, plogperf view DIR says where "
                       "the other ranks were.",
                       where);
    plog_findings_declare_hang(profile, &text, position->seconds, 0,
                               position->depth > 0 ? plog_position_places(position)->function : NULL);
    plog_buffer_free(&text);
}

static void fill(struct plog_profile *profile, const struct plog_capture *capture) {
    struct plog_names texts = {.capacity = 0};
    struct plog_position position = {.texts = &texts};
    struct plog_buffer where = {0};
    if (plog_run.ending != PLOG_BY_SIGNAL || capture->is_snapshot)
        return;
    if (plog_run.is_in_mpi_finalize || plog_run.awaits_ranks) {
        plog_buffer_add_text(&where, "at its end, waiting for the other ranks to reach theirs");
    } else if (plog_sites_locate(&position, capture->reading, PLOG_WITH_LINES)) {
        if (plog_run.ranks > 1 || *position.call)
            plog_describe_position(&where, &position, NULL);
        else
            plog_describe_stack(&where, plog_position_places(&position), position.depth);
        tell_of_hang(profile, &position, plog_buffer_text(&where));
    }
    if (where.size > 0)
        plog_profile_set_note(profile, "Where", plog_buffer_text(&where) + (*where.bytes == ' '));
    plog_buffer_free(&where);
    plog_position_free(&position);
    plog_names_free(&texts);
}

const struct plog_collector plog_termination_collector = {.start = start, .fill = fill, .release = release};
