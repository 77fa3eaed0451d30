#include "collect/sample/worker_looks.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "collect/sample/sampler.h"
#include "collect/sample/team.h"
#include "collect/sample/timers.h"

#include <stdio.h>
#include <string.h>

enum { LOOKS_IN_A_ROUND = 4 };

static struct worker {
    int id;
    enum { UNKNOWN, IN_TEAM, OUTSIDER } standing;
    uint64_t time;
    int64_t cpu;
    int node; /* Where the last look found it blocked, if it did. */
} workers[PLOG_SLOTS];
static int used, next_slot;
static _Atomic uint64_t reset_time;

static void find(struct worker *worker) {
    char text[256];
    struct plog_kept_file file = {0};
    worker->node = PLOG_NO_NODE;
    (void)snprintf(text, sizeof text, "/proc/self/task/%d/syscall", worker->id);
    if (!plog_kept_open(&file, text))
        return;
    plog_kept_read_text(&file, text, sizeof text);
    plog_kept_close(&file);
    struct plog_blocked_thread thread = plog_blocked_thread_of(text);
    if (thread.pc)
        worker->node = plog_sampler_blocked_worker((int)(worker - workers), &thread);
    if (worker->node)
        worker->standing = IN_TEAM;
    else if (worker->standing == UNKNOWN && thread.is_in_call)
        worker->standing = OUTSIDER;
}

static bool is_working(int node) {
    return node && plog_store_node(node).frame.address % PLOG_TEAM_STATES == PLOG_TEAM_WORKING;
}

/* A look stands for the time since the last one. A thread that has not run since then is where it was, and one that has
 * hardly left the CPU needs no look. Returns true if it read /proc. */
static bool look(struct worker *worker, int64_t cpu) {
    uint64_t now = plog_clock_monotonic();
    int64_t span = (int64_t)(now - worker->time), ran = cpu - worker->cpu;
    bool needs_look = ran == 0 ? worker->standing == UNKNOWN : span - ran > span / 20;
    if (needs_look)
        find(worker);
    else if (ran > 0)
        worker->node = PLOG_NO_NODE;
    if (worker->time && worker->node && plog_sampler_context(PLOG_SAMPLE_WORKER).open)
        plog_store_charge(worker->node, (int64_t)now - plog_larger((int64_t)worker->time, (int64_t)reset_time));
    worker->time = now;
    worker->cpu = cpu;
    return needs_look;
}

bool plog_look_at_workers(bool is_last) {
    int slots = plog_objects_have_openmp() ? plog_timers_slots() : 0;
    bool has_news = false;
    used = slots > used ? slots : used;
    for (int turn = 0, looks = 0; turn < slots && (is_last || looks < LOOKS_IN_A_ROUND); turn++) {
        next_slot = (next_slot + 1) % slots;
        struct plog_timed_worker timed = plog_timers_worker(next_slot);
        struct worker *worker = &workers[next_slot];
        if (worker->id != timed.id)
            *worker = (struct worker){.id = timed.id};
        /* An outsider gets one more look, since it may have been a worker that was still starting. */
        if (!timed.id || worker->standing == (is_last ? IN_TEAM : OUTSIDER))
            continue;
        bool has_looked = look(worker, timed.cpu);
        looks += has_looked;
        has_news |= has_looked && is_working(worker->node);
    }
    return has_news;
}

void plog_worker_looks_start(void) {
    memset(workers, 0, (size_t)used * sizeof *workers);
    used = 0;
}

void plog_worker_looks_reset(void) {
    reset_time = plog_clock_monotonic();
}
