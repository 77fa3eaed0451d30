/* A fortified longjmp aborts when it jumps between stacks, which abandoning the work may do. */
#undef _FORTIFY_SOURCE

#include "base/watchdog.h"

#include "base/compiler.h"
#include "base/own_stack.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

/* SIGWINCH is ignored by default, so a tick that comes late does no harm. */
enum { TICK = SIGWINCH, MILLISECOND = 1000000 };
static const int caught[] = {TICK, SIGSEGV, SIGBUS, SIGABRT};

/* A trial allocation gets a short timeout. The work gets a longer one, because it may wait for other threads. */
enum { ALLOCATOR_TICK_MS = 80, WORK_TICK_MS = 5000, MAX_STUCK_TICKS = 2, MAX_BUSY_TICKS = 100, LAST_WORDS_MS = 30000 };

static _Atomic long watched_thread;
static _Atomic bool abort_is_allowed;

/* Only the watched thread writes these. */
static struct {
    void (*work)(void);
    bool has_finished;
    sigjmp_buf escape;
    struct sigaction before[PLOG_COUNT_OF(caught)];
    int stuck_ticks, busy_ticks;
    int64_t cpu_nanoseconds;
} watch;

/* The C library's timer_create may allocate, so these use raw system calls. A timer of -1 means that there is none. */
static int create_timer(int signal_number) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = signal_number};
    int timer;
    event._sigev_un._tid = (pid_t)watched_thread;
    return syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0 ? timer : -1;
}

static void set_timer(int timer, long milliseconds) {
    const struct timespec period = {milliseconds / 1000, milliseconds % 1000 * MILLISECOND};
    watch.stuck_ticks = watch.busy_ticks = 0;
    syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){period, period}, NULL);
}

/* The watchdog waits for a slow disk or pipe, but not for a lock. The saved registers identify the interrupted
 * system call, which is about to be restarted. */
static bool waits_for_lock(const ucontext_t *interrupted) {
#if defined(__x86_64__)
    return interrupted->uc_mcontext.gregs[REG_RAX] == SYS_futex;
#elif defined(__aarch64__)
    return interrupted->uc_mcontext.regs[8] == SYS_futex;
#else
    return interrupted != NULL;
#endif
}

static bool is_stuck(const ucontext_t *interrupted) {
    struct timespec cpu = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    int64_t now = (int64_t)cpu.tv_sec * 1000 * MILLISECOND + cpu.tv_nsec;
    bool has_worked = now - watch.cpu_nanoseconds > MILLISECOND;
    watch.cpu_nanoseconds = now;
    watch.stuck_ticks = !has_worked && waits_for_lock(interrupted) ? watch.stuck_ticks + 1 : 0;
    watch.busy_ticks += has_worked;
    return watch.stuck_ticks >= MAX_STUCK_TICKS || watch.busy_ticks >= MAX_BUSY_TICKS;
}

static void restore_handlers(void) {
    for (int at = 0; at < PLOG_COUNT_OF(caught); at++)
        sigaction(caught[at], &watch.before[at], NULL);
}

static void on_signal(int number, siginfo_t *info, void *interrupted) {
    bool is_watched = syscall(SYS_gettid) == watched_thread && !(number == SIGABRT && abort_is_allowed);
    (void)info;
    if (is_watched && (number != TICK || is_stuck(interrupted)))
        siglongjmp(watch.escape, 1);
    if (!is_watched && number != TICK) {
        /* The crash is not in the watched work, so the program's own handlers get it. */
        restore_handlers();
        (void)raise(number);
    }
}

static void try_work(int timer) {
    enum { PAST_THREAD_CACHES = 1 << 16 };
    set_timer(timer, ALLOCATOR_TICK_MS);
    void *volatile block = malloc(PAST_THREAD_CACHES);
    free(block);
    set_timer(timer, WORK_TICK_MS);
    watch.work();
    watch.has_finished = true;
}

/* Switching back to the caller's stack also restores its signal mask. */
static void watch_work(void *unused) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    const volatile int timer = create_timer(TICK);
    (void)unused;
    sigemptyset(&action.sa_mask);
    for (int at = 0; at < PLOG_COUNT_OF(caught); at++)
        sigaddset(&action.sa_mask, caught[at]);
    if (sigsetjmp(watch.escape, 0) == 0) {
        for (int at = 0; at < PLOG_COUNT_OF(caught); at++)
            sigaction(caught[at], &action, &watch.before[at]);
        pthread_sigmask(SIG_UNBLOCK, &action.sa_mask, NULL);
        try_work(timer);
    }
    syscall(SYS_timer_delete, timer);
    restore_handlers();
}

bool plog_watchdog_run(void (*work)(void)) {
    long own_thread = syscall(SYS_gettid);
    for (long other = 0; !atomic_compare_exchange_strong(&watched_thread, &other, own_thread); other = 0) {
        if (other == own_thread)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
    }
    watch.work = work;
    watch.has_finished = false;
    plog_on_own_stack(watch_work, NULL);
    bool has_finished = watch.has_finished;
    /* Abandoned work may hold a lock that the rest of the exit needs, so a timer kills the process if it hangs. */
    if (!has_finished)
        set_timer(create_timer(SIGKILL), LAST_WORDS_MS);
    watched_thread = 0;
    return has_finished;
}

void plog_watchdog_allow_abort(void) {
    abort_is_allowed = true;
}
