#include "collect/helper_thread.h"

#include "base/clock.h"
#include "base/own_stack.h"
#include "base/warnings.h"
#include "device/machine.h"
#include "device/usage.h"
#include "runtime/run.h"

#include <link.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

/* While the thread runs, only `stopping` changes, and `mutex` guards it. */
static struct {
    pthread_t thread;
    bool has_thread;
    pthread_mutex_t mutex;
    pthread_cond_t woken;
    bool stopping, starts_early;
    uint64_t period;
    struct plog_helper_task *tasks;
    uint64_t (*poll)(bool *);
} helper;

static _Atomic pid_t thread_id;

static const uint64_t second = 1000000000;

/* Returns when the tasks next run, in nanoseconds since the thread started. The schedule is fixed, so that all ranks
 * write their files at the same moment. */
static uint64_t next_beat(uint64_t elapsed) {
    uint64_t early = second;
    while (early <= elapsed)
        early *= 2;
    return helper.starts_early && early < helper.period ? early : (elapsed / helper.period + 1) * helper.period;
}

/* Returns false when the thread is told to stop. */
static bool sleep_until(uint64_t moment) {
    const struct timespec deadline = {(time_t)(moment / second), (long)(moment % second)};
    pthread_mutex_lock(&helper.mutex);
    while (!helper.stopping && pthread_cond_timedwait(&helper.woken, &helper.mutex, &deadline) == 0)
        continue;
    bool goes_on = !helper.stopping;
    pthread_mutex_unlock(&helper.mutex);
    return goes_on;
}

static bool is_last_thread(void) {
    struct plog_guard guard;
    plog_guard_enter(&guard);
    bool is_last = plog_usage_is_last_thread();
    plog_guard_leave(&guard);
    return is_last;
}

/* Returns false if the thread should end. It checks every two seconds whether the program's own threads have all ended,
 * so as not to keep the process alive. */
static bool wait_for_beat(uint64_t origin) {
    uint64_t now = plog_clock_monotonic();
    uint64_t beat = origin + next_beat(now - origin);
    for (uint64_t check = now + 2 * second; now < beat; now = plog_clock_monotonic()) {
        bool may_be_last = false;
        uint64_t due = helper.poll ? now + helper.poll(&may_be_last) : check;
        if ((may_be_last && is_last_thread()) || !sleep_until(due < beat ? due : beat))
            return false;
        if (due < check && due < beat)
            continue;
        if (is_last_thread())
            return false;
        check = due + 2 * second;
    }
    return sleep_until(beat);
}

static void run_tasks(int64_t reading, bool only_framing) {
    struct plog_guard guard;
    plog_guard_enter(&guard);
    for (const struct plog_helper_task *task = helper.tasks; task; task = task->next)
        if (task->run && (task->frames_run || !only_framing))
            task->run(reading);
    plog_guard_leave(&guard);
}

/* A clock supplied by the program may call MPI or be unsafe on this thread. The tasks then get tick 1, for which the
 * latest recorded reading is used. */
static void *serve(void *unused) {
    uint64_t origin = plog_clock_monotonic();
    thread_id = plog_machine_thread_id();
    for (bool is_first = true; is_first || wait_for_beat(origin); is_first = false)
        run_tasks(plog_clock_source() == PLOG_CLOCK_CALLER ? 1 : plog_clock_ticks(), is_first);
    thread_id = 0;
    return unused;
}

pid_t plog_helper_thread_id(void) {
    return thread_id;
}

/* The C library allocates thread-local data from each thread's stack, so the stack must be larger by that much. */
static int add_thread_local_size(struct dl_phdr_info *object, size_t size, void *sum) {
    (void)size;
    for (int at = 0; at < object->dlpi_phnum; at++)
        if (object->dlpi_phdr[at].p_type == PT_TLS)
            *(size_t *)sum += object->dlpi_phdr[at].p_memsz + 2 * object->dlpi_phdr[at].p_align;
    return 0;
}

static int create_thread(void) {
    pthread_condattr_t clock;
    pthread_attr_t attributes;
    size_t stack_size = PLOG_STACK_BYTES;
    sigset_t all, before;
    pthread_mutex_init(&helper.mutex, NULL);
    pthread_condattr_init(&clock);
    pthread_condattr_setclock(&clock, CLOCK_MONOTONIC);
    pthread_cond_init(&helper.woken, &clock);
    pthread_condattr_destroy(&clock);
    dl_iterate_phdr(add_thread_local_size, &stack_size);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&helper.thread, &attributes, serve, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}

void plog_helper_add(struct plog_helper_task *task) {
    struct plog_helper_task **link = &helper.tasks;
    while (*link)
        link = &(*link)->next;
    *link = task;
    task->next = NULL;
    helper.starts_early |= task->starts_early;
    helper.poll = task->poll ? task->poll : helper.poll;
}

void plog_helper_start(void) {
    if (!helper.tasks)
        return;
    helper.period = (uint64_t)(plog_run_period() * (double)second);
    int error = create_thread();
    helper.has_thread = !error;
    for (; error && helper.tasks; helper.tasks = helper.tasks->next)
        plog_warn(PLOG_ERR_LIMIT, helper.tasks->name, "%s: %s", helper.tasks->loss, strerror(error));
}

void plog_helper_stop(void) {
    if (plog_run_is_forked_child())
        memset(&helper, 0, sizeof helper);
    /* The last thread to end runs the exit handlers, so the caller may be the helper thread itself. */
    if (!helper.has_thread || pthread_equal(helper.thread, pthread_self()))
        return;
    pthread_mutex_lock(&helper.mutex);
    helper.stopping = true;
    pthread_cond_signal(&helper.woken);
    pthread_mutex_unlock(&helper.mutex);
    pthread_join(helper.thread, NULL);
    pthread_cond_destroy(&helper.woken);
    pthread_mutex_destroy(&helper.mutex);
}

void plog_helper_finish(int64_t reading, bool is_discarded) {
    if (!is_discarded)
        run_tasks(reading, true);
    memset(&helper, 0, sizeof helper);
}
