#include "collect/sample/timers.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/pages.h"
#include "collect/sample/sampler.h"
#include "collect/sample/team.h"
#include "collect/sample/tick.h"
#include "device/machine.h"
#include "device/usage.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NO_TIMER = -1, MILLISECOND = 1000000, SECOND = 1000 * MILLISECOND };
/* After a sample, a thread runs for at least this many times its cost before the next. A longer cost than the
 * second is put down to losing the CPU. */
enum { REST = 20, LONGEST_COST = MILLISECOND / 2 };
/* What it takes to deliver a signal and return from it, in nanoseconds. */
enum { DELIVERY = 10000 };
enum { TICKS_PER_READING = 64, FIRST_HALVING = 6 * TICKS_PER_READING, SECOND_HALVING = 31 * TICKS_PER_READING };

struct timed_thread {
    _Atomic int timer;
    _Atomic int64_t accounted; /* Its CPU time, as far as it has been charged. */
    _Atomic int64_t now, next_sample, period;
    _Atomic int64_t interval; /* The timer's, which is within an eighth of the period. */
    _Atomic unsigned ticks;   /* Of its present timer. */
    /* Only the helper thread uses the rest. A free entry has no id. */
    int id;
    int64_t seen, next_check;
    bool is_helper;
};

static struct timed_thread (*threads)[PLOG_SLOTS];
static _Atomic int count;
static _Atomic bool is_ticking;
static _Atomic int64_t main_cost;
static pid_t process;
static int64_t first_period, longest_period;
/* Only the helper thread uses these. `unexplained` is the CPU time of threads that it has not found. */
static struct plog_kept_file task_folder;
static int64_t process_seen, unexplained;

/* This is how the kernel numbers the scheduler's clock of a thread. */
static clockid_t clock_of(int thread) {
    return (clockid_t)(~(unsigned)thread << 3 | 6);
}

static int64_t read_clock(clockid_t clock) {
    struct timespec spent;
    return clock_gettime(clock, &spent) == 0 ? (int64_t)spent.tv_sec * SECOND + spent.tv_nsec : -1;
}

int64_t plog_thread_cpu_nanoseconds(int thread) {
    return read_clock(clock_of(thread));
}

static bool arm(int timer, int64_t nanoseconds) {
    const struct timespec interval = {nanoseconds / SECOND, nanoseconds % SECOND};
    return syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){interval, interval}, NULL) == 0;
}

/* A fixed interval could keep step with a program's loop, and always find it at the same few places. */
static void vary_interval(struct timed_thread *thread) {
    int64_t period = thread->period;
    uint64_t chance = plog_hash_pair((uint64_t)thread->now, thread->ticks);
    thread->interval = period - period / 8 + (int64_t)(chance % (uint64_t)(period / 4 + 1));
    arm(thread->timer, thread->interval);
}

/* A timer fires only at the kernel's ticks, and says how many periods have passed. The clock itself is read only now
 * and then, since one system call on cold caches costs as much as the rest of a sample. */
static int64_t advance(struct timed_thread *thread, int overruns) {
    unsigned ticks = thread->ticks++;
    thread->now = ticks % TICKS_PER_READING == 0 || overruns > TICKS_PER_READING
                      ? plog_usage_cpu_nanoseconds()
                      : thread->now + (1 + overruns) * thread->interval;
    if ((ticks == FIRST_HALVING || ticks == SECOND_HALVING) && thread->period < longest_period)
        thread->period *= 2;
    if (ticks % TICKS_PER_READING == 0)
        vary_interval(thread);
    return thread->now;
}

/* A sample stands for the CPU time since the last one. */
static void on_tick(int number, siginfo_t *info, void *interrupted) {
    int error_number = errno;
    int index = info->si_value.sival_int;
    (void)number;
    if (info->si_code != SI_TIMER || index < 0 || index >= count || (*threads)[index].timer != info->si_timerid)
        return;
    struct timed_thread *thread = &(*threads)[index];
    int64_t now = advance(thread, info->si_overrun);
    int64_t spent = now - thread->accounted;
    uint64_t start = plog_clock_monotonic();
    if (now >= thread->next_sample && spent > 0 && plog_sampler_interrupted(interrupted, index, spent)) {
        int64_t cost = (int64_t)(plog_clock_monotonic() - start);
        thread->accounted += spent;
        if (index == PLOG_MAIN_SLOT)
            main_cost += DELIVERY + (cost < LONGEST_COST ? cost : LONGEST_COST);
        thread->next_sample = now + REST * (cost < LONGEST_COST ? cost : LONGEST_COST);
    }
    errno = error_number;
}

/* A forked child has no timers, and the numbers may be those of its own. */
static void delete_timer(struct timed_thread *thread) {
    int timer = atomic_exchange(&thread->timer, NO_TIMER);
    if (timer != NO_TIMER && getpid() == process)
        syscall(SYS_timer_delete, timer);
}

static void delete_timers(void) {
    is_ticking = false;
    for (int at = 0; at < count; at++)
        delete_timer(&(*threads)[at]);
}

static void create_timer(struct timed_thread *thread) {
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = PLOG_TICK, .sigev_value.sival_int = (int)(thread - *threads)};
    int timer;
    thread->ticks = 0;
    thread->interval = thread->period;
    event._sigev_un._tid = thread->id;
    if (syscall(SYS_timer_create, clock_of(thread->id), &event, &timer) != 0)
        return;
    thread->timer = timer;
    if (!is_ticking || !arm(timer, thread->period))
        delete_timer(thread);
}

/* `accounted` is the CPU time that the thread took before the run began. */
static void add_thread(int id, int64_t accounted) {
    int free_entry = count;
    for (int at = count - 1; at >= 0; at--) {
        if ((*threads)[at].id == id)
            return;
        free_entry = (*threads)[at].id || at == PLOG_MAIN_SLOT ? free_entry : at;
    }
    if (free_entry == PLOG_SLOTS)
        return;
    struct timed_thread *thread = &(*threads)[free_entry];
    thread->timer = NO_TIMER;
    thread->accounted = thread->seen = accounted;
    thread->next_sample = thread->next_check = 0;
    thread->period = first_period;
    thread->id = id;
    thread->is_helper = free_entry != PLOG_MAIN_SLOT && id == plog_machine_thread_id();
    count += free_entry == count;
}

static void find_threads(bool at_start) {
    union {
        struct dirent64 aligned;
        char bytes[4096];
    } entries;
    long size;
    if (!plog_kept_open(&task_folder, "/proc/self/task") || lseek(task_folder.descriptor, 0, SEEK_SET) != 0)
        return;
    while ((size = syscall(SYS_getdents64, task_folder.descriptor, entries.bytes, sizeof entries.bytes)) > 0)
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)&entries.bytes[at];
            int id = (int)strtol(entry->d_name, NULL, 10);
            if (id > 0)
                add_thread(id, at_start ? plog_thread_cpu_nanoseconds(id) : 0);
            at += entry->d_reclen;
        }
}

static bool blocks_ticks(int thread) {
    char path[64], status[4096];
    struct plog_kept_file file = {0};
    (void)snprintf(path, sizeof path, "/proc/self/task/%d/status", thread);
    if (!plog_kept_open(&file, path))
        return true;
    plog_kept_read_text(&file, status, sizeof status);
    plog_kept_close(&file);
    const char *mask = strstr(status, "\nSigBlk:");
    return mask && strtoull(mask + strlen("\nSigBlk:"), NULL, 16) >> (PLOG_TICK - 1) & 1;
}

static void charge_as_not_sampled(bool is_main, int64_t nanoseconds) {
    struct plog_sample_context context = plog_sampler_context(is_main ? PLOG_SAMPLE_RUNNING : PLOG_SAMPLE_WORKER);
    int node = context.open ? plog_store_mark(context, PLOG_MARK_NOT_SAMPLED) : PLOG_NO_NODE;
    plog_store_charge(node, nanoseconds);
    if (is_main && node)
        plog_trail_add(plog_sampler_trail(PLOG_TRAIL_NOT_SAMPLED), node, nanoseconds, plog_clock_monotonic(),
                       (uint64_t)nanoseconds);
}

static void charge_thread(const struct timed_thread *thread, int64_t nanoseconds) {
    charge_as_not_sampled(thread == &(*threads)[PLOG_MAIN_SLOT], nanoseconds);
    plog_team_charge_not_sampled((int)(thread - *threads), nanoseconds);
}

/* A thread gets a timer only once it has done some work, and loses it while it blocks the signal. One long system call
 * also delays a sample, but does not block it. */
static void tend(struct timed_thread *thread) {
    int64_t accounted = thread->accounted;
    int64_t overdue = 2 * thread->period + (int64_t)50 * MILLISECOND;
    if (thread->is_helper || thread->seen < thread->next_check ||
        thread->seen - accounted < (thread->timer == NO_TIMER ? MILLISECOND : overdue))
        return;
    thread->next_check = thread->seen + overdue;
    if (!is_ticking || blocks_ticks(thread->id))
        delete_timer(thread);
    else if (thread->timer == NO_TIMER)
        create_timer(thread);
    if (thread->timer == NO_TIMER && atomic_compare_exchange_strong(&thread->accounted, &accounted, thread->seen))
        charge_thread(thread, thread->seen - accounted);
}

/* Returns true if a thread has ended. */
static bool read_clocks(void) {
    bool has_lost = false;
    for (struct timed_thread *thread = *threads; thread < *threads + count; thread++) {
        int64_t now = thread->id ? plog_thread_cpu_nanoseconds(thread->id) : 0;
        if (thread->id && now < thread->seen) {
            /* What it did since its last sample will be charged as not sampled. */
            unexplained += thread->is_helper ? 0 : thread->seen - thread->accounted;
            delete_timer(thread);
            thread->id = 0;
            has_lost = true;
        } else if (thread->id) {
            unexplained -= now - thread->seen;
            thread->seen = now;
        }
    }
    int64_t now = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    unexplained += now - process_seen;
    process_seen = now;
    return has_lost;
}

/* The folder has a link for each thread, and two more. */
static bool has_unknown_threads(void) {
    struct stat folder;
    nlink_t known = 2;
    for (int at = 0; at < count; at++)
        known += (*threads)[at].id != 0;
    return count < PLOG_SLOTS && fstat(task_folder.descriptor, &folder) == 0 && folder.st_nlink > known;
}

/* The threads are listed only if the process has taken more CPU time than those that are known; but an OpenMP worker
 * matters even if it takes none. */
bool plog_timers_tend(void) {
    plog_tick_keep();
    bool has_changed = read_clocks();
    if (unexplained > MILLISECOND || (plog_objects_have_openmp() && has_unknown_threads())) {
        find_threads(false);
        read_clocks();
        has_changed = true;
    }
    if (unexplained > MILLISECOND) {
        charge_as_not_sampled(false, unexplained);
        unexplained = 0;
    }
    for (struct timed_thread *thread = *threads; thread < *threads + count; thread++)
        if (thread->id)
            tend(thread);
    return has_changed;
}

int64_t plog_timers_cost(void) {
    return main_cost;
}

void plog_timers_reset_cost(void) {
    main_cost = 0;
}

int plog_timers_slots(void) {
    return count;
}

struct plog_timed_worker plog_timers_worker(int slot) {
    const struct timed_thread *thread = &(*threads)[slot];
    return (struct plog_timed_worker){slot == PLOG_MAIN_SLOT || thread->is_helper ? 0 : thread->id, thread->seen};
}

const char *plog_timers_start(int rate, int least_rate) {
    sigset_t blocked;
    if (!PLOG_MAP_ONCE(threads))
        return "memory ran out";
    process = getpid();
    first_period = SECOND / rate;
    longest_period = SECOND / least_rate;
    count = 0;
    main_cost = 0;
    if (!plog_tick_take(on_tick, delete_timers))
        return "the program has its own handler for SIGURG";
    is_ticking = true;
    add_thread(plog_machine_thread_id(), plog_usage_cpu_nanoseconds());
    find_threads(true);
    process_seen = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    unexplained = 0;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    if (!sigismember(&blocked, PLOG_TICK))
        create_timer(&(*threads)[PLOG_MAIN_SLOT]);
    if (!sigismember(&blocked, PLOG_TICK) && (*threads)[PLOG_MAIN_SLOT].timer == NO_TIMER) {
        plog_timers_stop();
        return "the kernel gives no timer on a thread's CPU clock";
    }
    return NULL;
}

bool plog_timers_stop(void) {
    bool is_kept = plog_tick_keep();
    plog_tick_give_back();
    if (plog_objects_have_openmp() && getpid() == process)
        find_threads(false);
    plog_kept_close(&task_folder);
    read_clocks();
    for (struct timed_thread *thread = *threads; thread < *threads + count; thread++)
        if (thread->id && !thread->is_helper && thread->seen - thread->accounted > 3 * thread->period)
            charge_thread(thread, thread->seen - thread->accounted);
    return is_kept;
}
