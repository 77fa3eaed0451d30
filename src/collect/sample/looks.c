#include "collect/sample/looks.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "collect/sample/recent.h"
#include "collect/sample/sampler.h"
#include "collect/sample/timers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Less time off the CPU than this waits for the next look, which then costs only a reading of two clocks. */
enum { LEAST_NANOSECONDS = 500000 };

/* This stands for the node of a wait during a pause, whose time is dropped. */
enum { IN_PAUSE = -1 };

enum source { SYSCALL, STATUS, SCHEDSTAT, SOURCES };
static const char *const source_names[SOURCES] = {"syscall", "status", "schedstat"};

static struct {
    int thread;
    struct plog_kept_file sources[SOURCES];
    uint64_t time;
    int64_t cpu, waited, switches;
    int64_t off_cpu; /* Not yet divided between being blocked and being descheduled. */
    int64_t owed;    /* Blocked time that no look has yet found a place for. */
    int node;        /* Where the last look found the thread blocked, if it did. */
    int recent_node; /* Where any look last did. */
    bool has_ended;
} last;
static _Atomic uint64_t reset_time;

static const char *read_source(enum source source) {
    static char text[8192];
    (void)snprintf(text, sizeof text, "/proc/self/task/%d/%s", last.thread, source_names[source]);
    if (!plog_kept_open(&last.sources[source], text))
        return "";
    plog_kept_read_text(&last.sources[source], text, sizeof text);
    return text;
}

static int64_t number_after(const char *label, enum source source) {
    const char *place = strstr(read_source(source), label);
    return place ? strtoll(place + strlen(label), NULL, 10) : 0;
}

/* Returns the part of the time off the CPU in which the thread could have run. If it never gave up the CPU, that is all
 * of it, including what a hypervisor took. */
static int64_t descheduled_part(bool was_blocked) {
    int64_t waited = number_after(" ", SCHEDSTAT);
    int64_t switches = number_after("\nvoluntary_ctxt_switches:", STATUS);
    int64_t part = switches == last.switches && !was_blocked ? last.off_cpu : plog_larger(waited - last.waited, 0);
    last.waited = waited;
    last.switches = switches;
    return part < last.off_cpu ? part : last.off_cpu;
}

static int find_blocked(void) {
    struct plog_blocked_thread thread = plog_blocked_thread_of(read_source(SYSCALL));
    struct plog_sample_context context =
        plog_sampler_context(thread.is_on_thread ? PLOG_SAMPLE_BLOCKED_ON_THREAD : PLOG_SAMPLE_BLOCKED);
    last.has_ended = thread.has_ended;
    if (last.has_ended && context.open)
        return plog_store_mark(plog_sampler_context(PLOG_SAMPLE_BLOCKED_ON_THREAD), PLOG_MARK_NOT_SAMPLED);
    if (!thread.pc)
        return PLOG_NO_NODE;
    return context.open ? plog_sampler_blocked(context, &thread) : IN_PAUSE;
}

static void charge(enum plog_trail_id trail, int node, int64_t nanoseconds, uint64_t span) {
    if (node == IN_PAUSE)
        return;
    plog_store_charge(node, nanoseconds);
    if (trail == PLOG_TRAIL_BLOCKED)
        plog_recent_add(node, nanoseconds, true);
    plog_trail_add(plog_sampler_trail(trail), node, nanoseconds, last.time,
                   (uint64_t)plog_larger((int64_t)span, nanoseconds));
}

/* Returns the blocked time. */
static int64_t divide(uint64_t span, bool has_run, bool is_last) {
    struct plog_sample_context context = plog_sampler_context(PLOG_SAMPLE_DESCHEDULED);
    int before = last.node;
    if (has_run || !before)
        last.node = is_last ? PLOG_NO_NODE : find_blocked();
    int64_t descheduled = has_run || !before ? descheduled_part(before || last.node) : 0;
    int64_t blocked = last.off_cpu - descheduled;
    last.off_cpu = 0;
    last.recent_node = last.node ? last.node : last.recent_node;
    if (descheduled > 0 && context.open)
        charge(PLOG_TRAIL_DESCHEDULED, plog_store_mark(context, PLOG_MARK_DESCHEDULED), descheduled, span);
    last.owed += blocked;
    if (last.node || before) {
        charge(PLOG_TRAIL_BLOCKED, last.node ? last.node : before, last.owed, span);
        last.owed = 0;
    }
    return blocked;
}

/* At the last look the thread is in PLog, so its stack is of no interest. */
static enum plog_sight look(bool is_last) {
    int64_t cpu = plog_thread_cpu_nanoseconds(last.thread);
    uint64_t now = plog_clock_monotonic();
    uint64_t reset = reset_time;
    int64_t span = (int64_t)(now - last.time);
    bool has_run = cpu != last.cpu;
    if (cpu < 0)
        return PLOG_SAW_NO_THREAD;
    last.off_cpu += span - (cpu - last.cpu);
    if (reset > last.time && reset <= now) {
        last.owed = 0;
        last.off_cpu = last.off_cpu < (int64_t)(now - reset) ? last.off_cpu : (int64_t)(now - reset);
    }
    last.time = now;
    last.cpu = cpu;
    if (last.off_cpu < LEAST_NANOSECONDS)
        last.node = has_run ? PLOG_NO_NODE : last.node;
    else if (divide((uint64_t)span, has_run, is_last) > span / 20 && has_run)
        return PLOG_SAW_BLOCKING;
    return last.has_ended ? PLOG_SAW_NO_THREAD : PLOG_SAW_NOTHING_NEW;
}

enum plog_sight plog_look(void) {
    return look(false);
}

void plog_looks_start(int thread) {
    memset(&last, 0, sizeof last);
    last.thread = thread;
    descheduled_part(false);
    last.cpu = plog_thread_cpu_nanoseconds(thread);
    last.time = plog_clock_monotonic();
}

void plog_looks_reset(void) {
    reset_time = plog_clock_monotonic();
}

void plog_looks_stop(bool is_discarded) {
    struct plog_sample_context context = plog_sampler_context(PLOG_SAMPLE_BLOCKED);
    if (!is_discarded)
        look(true);
    if (!is_discarded && last.owed > 0 && context.open)
        charge(PLOG_TRAIL_BLOCKED,
               last.recent_node ? last.recent_node : plog_store_mark(context, PLOG_MARK_NOT_SAMPLED), last.owed, 0);
    for (enum source source = 0; source < SOURCES; source++)
        plog_kept_close(&last.sources[source]);
}
