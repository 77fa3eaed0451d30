/* What a pair of calls costs, through the shared library, as a ratio to two bare reads of the processor's counter.
 * Each case and the bare reads take turns in one process; each figure is the least of many short batches.
 * The exit status is 1 if a target is missed. */
#include "measure.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BATCHES = 1500, MANY = 1000, DEPTH = 8, PARENTS = 16, SHORTEST_NAME = 12, LONGEST_NAME = 40 };

static PLogEvent events[MANY];
static PLogStage stage;
static char names[MANY][LONGEST_NAME + 1];

/* Each case makes PAIRS pairs of calls. */

static void one_event(void) {
    PLogEvent event = events[0];
    for (int pair = 0; pair < PAIRS; pair++) {
        PLogEventBegin(event);
        PLogEventEnd(event);
    }
}

static void nested(void) {
    for (int pair = 0; pair < PAIRS; pair += DEPTH) {
        for (int level = 0; level < DEPTH; level++)
            PLogEventBegin(events[level]);
        for (int level = DEPTH - 1; level >= 0; level--)
            PLogEventEnd(events[level]);
    }
}

static void many_events(void) {
    for (int pair = 0; pair < PAIRS; pair += MANY)
        for (int at = 0; at < MANY; at++) {
            PLogEventBegin(events[at]);
            PLogEventEnd(events[at]);
        }
}

static void alternating_parents(void) {
    for (int pair = 0; pair < PAIRS; pair += 2 * PARENTS)
        for (int parent = 1; parent <= PARENTS; parent++) {
            PLogEventBegin(events[parent]);
            PLogEventBegin(events[0]);
            PLogEventEnd(events[0]);
            PLogEventEnd(events[parent]);
        }
}

static void scope(void) {
    for (int pair = 0; pair < PAIRS; pair++) {
        PLOG_SCOPE("A scope");
    }
}

static void stages(void) {
    for (int pair = 0; pair < PAIRS; pair++) {
        PLogStagePush(stage);
        PLogStagePop();
    }
}

static void one_name(const char *name) {
    for (int pair = 0; pair < PAIRS; pair++) {
        PLogRegionBegin(name);
        PLogRegionEnd(name);
    }
}

static void short_name(void) {
    one_name(names[0]);
}

static void long_name(void) {
    one_name(names[LONGEST_NAME - SHORTEST_NAME]);
}

static void many_names(void) {
    for (int pair = 0; pair < PAIRS; pair += MANY)
        for (int at = 0; at < MANY; at++) {
            PLogRegionBegin(names[at]);
            PLogRegionEnd(names[at]);
        }
}

/* The text at an address is never what it was last time. The copy is counted too. */
static void names_in_one_buffer(void) {
    char buffer[sizeof names[0]];
    for (int pair = 0; pair < PAIRS; pair += MANY)
        for (int at = 0; at < MANY; at++) {
            memcpy(buffer, names[at], sizeof buffer);
            PLogRegionBegin(buffer);
            PLogRegionEnd(buffer);
        }
}

/* Nor does it follow the name before, so each is hashed. */
static void names_in_no_order(void) {
    static unsigned random = 1;
    char buffer[sizeof names[0]];
    for (int pair = 0; pair < PAIRS; pair++) {
        random = random * 1664525 + 1013904223;
        memcpy(buffer, names[(uint64_t)random * MANY >> 32], sizeof buffer);
        PLogRegionBegin(buffer);
        PLogRegionEnd(buffer);
    }
}

static struct cost measure_batches(void (*run)(void), int batches) {
    struct cost cost = {run, 0, 0};
    for (int batch = 0; batch < batches; batch++) {
        keep_least(&cost.bare, bare_reads);
        keep_least(&cost.measured, run);
    }
    return cost;
}

static struct cost measure(void (*run)(void)) {
    return measure_batches(run, BATCHES);
}

static struct cost measure_briefly(void (*run)(void)) {
    return measure_batches(run, BATCHES / 30);
}

/* The least batch could be one in which the budget happened to time few calls. */
static struct cost measure_median(void (*run)(void)) {
    static double batches[BATCHES];
    struct cost cost = {run, 0, 0};
    for (int batch = 0; batch < BATCHES; batch++) {
        batches[batch] = 0;
        keep_least(&cost.bare, bare_reads);
        keep_least(&batches[batch], run);
    }
    cost.measured = ranked(batches, BATCHES, BATCHES / 2);
    return cost;
}

static atomic_int threads_measuring;

/* Each thread records without a break until both are done, so that every batch has company. */
static void *measure_in_company(void *result) {
    struct cost *cost = result;
    for (int batch = 0; batch < 2 * BATCHES; batch++) {
        double warming_up = 0;
        keep_least(batch < BATCHES / 10 ? &warming_up : &cost->measured, cost->run);
    }
    for (threads_measuring--; threads_measuring > 0;)
        cost->run();
    return NULL;
}

/* The slower of the main thread and a worker. */
static struct cost measure_on_two_threads(void (*run)(void)) {
    struct cost own = {run, measure(run).bare, 0};
    struct cost other = own;
    pthread_t worker;
    threads_measuring = 2;
    if (pthread_create(&worker, NULL, measure_in_company, &other) != 0) {
        (void)fprintf(stderr, "call_cost: cannot start a thread\n");
        exit(2);
    }
    measure_in_company(&own);
    pthread_join(worker, NULL);
    return other.measured > own.measured ? other : own;
}

static void register_names(void) {
    for (int at = 0; at < MANY; at++) {
        int length = SHORTEST_NAME + at % (LONGEST_NAME - SHORTEST_NAME + 1);
        (void)snprintf(names[at], sizeof names[at], "%.*s%04d", length - 4, "Solver::assemble_the_pressure_matrix",
                       (uint16_t)at % MANY);
        PLogEventRegister(names[at], PLOG_CLASS_NONE, &events[at]);
    }
    PLogStageRegister("A stage", &stage);
}

/* The least batch has no spill in it, and the mean has its share of them. */
static bool measure_timeline(void) {
    enum { LONG_RUN = 500 };
    static const char file[] = "call_cost.trace/rank-0.timeline";
    struct stat status = {0};
    PLogSetOption("timeline", "call_cost.trace");
    PLogInitialize(NULL, NULL);
    uint64_t start = nanoseconds();
    for (int batch = 0; batch < LONG_RUN; batch++)
        one_event();
    double mean = (double)(nanoseconds() - start) / LONG_RUN / PAIRS;
    struct cost cost = measure(one_event);
    PLogFinalize();
    bool met = stat(file, &status) == 0 && remove(file) == 0 && remove("call_cost.trace") == 0;
    met &= report("begin/end, with -log_timeline", cost, 1.35);
    report("the same, with its spills", (struct cost){NULL, cost.bare, mean}, no_target);
    return report_figure("its bytes in the timeline", (double)status.st_size / (LONG_RUN + BATCHES) / PAIRS, 32) && met;
}

int main(int argc, char **argv) {
    bool met = true;
    register_names();
    PLogInitialize(&argc, &argv);
    report_heading("A pair of calls");
    met &= report("begin/end", measure(one_event), 1.2);
    met &= report("PLOG_SCOPE", measure(scope), 1.2);
    met &= report("begin/end, nested to depth 8", measure(nested), 1.35);
    met &= report("begin/end, over 1,000 events", measure(many_events), 1.35);
    met &= report("begin/end, under 16 alternating parents", measure(alternating_parents), 1.35);
    met &= report("begin/end, on two threads at once", measure_on_two_threads(one_event), 1.35);
    met &= report("stage push/pop", measure(stages), 1.5);
    met &= report("by name, 12 bytes", measure(short_name), 1.7);
    met &= report("by name, 40 bytes", measure(long_name), 1.7);
    met &= report("by name, 1,000 names of 12 to 40 bytes", measure(many_names), 1.7);
    met &= report("by name, the same through one buffer", measure(names_in_one_buffer), 1.7);
    /* A known miss, which docs/performance.md states; so it leaves the exit status alone. */
    report("by name, through one buffer in no order", measure(names_in_no_order), 2);
    PLogEventDeactivate(events[0]);
    report("begin/end, event deactivated", measure(one_event), no_target);
    PLogEventActivate(events[0]);
    PLogFinalize();

    PLogSetOption("budget", "1");
    PLogInitialize(NULL, NULL);
    met &= report("begin/end, with -log_budget 1", measure_median(one_event), 0.5);
    PLogFinalize();

    PLogSetOption("budget", "100");
    PLogInitialize(NULL, NULL);
    report("begin/end, within its budget", measure(nested), no_target);
    PLogFinalize();

    PLogSetOption("budget", "1");
    PLogSetOption("counters", "rusage");
    PLogSetOption("memory", NULL);
    PLogSetOption("variance", NULL);
    PLogInitialize(NULL, NULL);
    met &= report("the budget, with counters, memory and variance", measure_median(one_event), 0.5);
    PLogFinalize();

    met &= measure_timeline();

    PLogSetOption("clock", "monotonic");
    PLogInitialize(NULL, NULL);
    report("begin/end, on CLOCK_MONOTONIC", measure(one_event), no_target);
    PLogFinalize();

    PLogSetOption("counters", "rusage");
    PLogInitialize(NULL, NULL);
    report("begin/end, with -log_counters rusage", measure_briefly(one_event), no_target);
    PLogFinalize();

    PLogSetOption("memory", NULL);
    PLogInitialize(NULL, NULL);
    report("begin/end, with -log_memory", measure_briefly(one_event), no_target);
    PLogFinalize();

    PLogSetOption("disable", "yes");
    PLogInitialize(NULL, NULL);
    met &= report("begin/end, switched off", measure(one_event), 0.08);
    PLogFinalize();
    return met ? 0 : 1;
}
