/* What the edges of a step cost for each call path in use, with a warm cache; that other paths cost nothing; and that
 * steps take no memory.
 * Each figure is the least over many steps. The exit status is 1 if a target is missed. */
#include "measure.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 3000, ALWAYS_KEPT = 1024, MOST_PATHS = 1000, STEPS_BETWEEN_BARE_READS = 10 };

static PLogEvent events[MOST_PATHS];

struct program {
    const char *label;
    int paths;
    bool in_time_loop; /* Else each step's end also marks where the loop may have ended. */
    bool with_quantities;
    const char *skipped;
};

static void run_events(const struct program *program) {
    for (int at = 0; at < program->paths; at++) {
        PLogEventBegin(events[at]);
        if (program->with_quantities)
            PLogQuantity(1);
        PLogEventEnd(events[at]);
    }
}

static PLogErr do_nothing(void) {
    return PLOG_SUCCESS;
}

static void time_edge(double *least, PLogErr (*volatile edge)(void)) {
    uint64_t start = nanoseconds();
    edge();
    *least = fmin(*least, (double)(nanoseconds() - start));
}

static bool measure(const struct program *program) {
    double begin = INFINITY, end = INFINITY, kept_begin = INFINITY, kept_end = INFINITY, timer = INFINITY, bare = 0,
           ignored = 0;
    PLogSetOption("skip_steps", program->skipped);
    PLogInitialize(NULL, NULL);
    PLogStagePush(program->in_time_loop ? PLOG_STAGE_TIME_LOOP : PLOG_STAGE_MAIN);
    for (int step = 0; step < STEPS; step++) {
        if (step % STEPS_BETWEEN_BARE_READS == 0)
            keep_least(&bare, bare_reads);
        time_edge(&timer, do_nothing);
        /* The first steps may be skipped ones, or have no paths yet. */
        bool is_early = step < STEPS / 10;
        time_edge(is_early ? &ignored : step < ALWAYS_KEPT ? &kept_begin : &begin, PLogStepBegin);
        run_events(program);
        time_edge(is_early ? &ignored : step < ALWAYS_KEPT ? &kept_end : &end, PLogStepEnd);
    }
    PLogStagePop();
    PLogFinalize();
    bool met = report(program->label, (struct cost){NULL, bare, (begin + end - 2 * timer) / program->paths}, 1);
    return report("    a step that the history keeps",
                  (struct cost){NULL, bare, (kept_begin + kept_end - 2 * timer) / program->paths}, 1) &&
           met;
}

static void run_named(const char *prefix, int number) {
    char name[32];
    (void)snprintf(name, sizeof name, "%s %d", prefix, number);
    PLogRegionBegin(name);
    PLogRegionEnd(name);
}

static void start_up(int paths) {
    PLogInitialize(NULL, NULL);
    for (int path = 0; path < paths; path++)
        run_named("Start-up", path);
}

/* Returns the time of the edges of one step, which runs one event. */
static double edges_of_step(void) {
    uint64_t start = nanoseconds();
    PLogStepBegin();
    uint64_t begun = nanoseconds();
    run_events(&(struct program){.paths = 1});
    uint64_t ending = nanoseconds();
    PLogStepEnd();
    return (double)(nanoseconds() - ending + begun - start);
}

static double edges_beside(int idle_paths) {
    double all = 0;
    start_up(idle_paths);
    for (int step = 0; step < ALWAYS_KEPT; step++)
        all += edges_of_step();
    PLogFinalize();
    return all;
}

static double steps_with_new_names(int steps) {
    static int names;
    PLogInitialize(NULL, NULL);
    uint64_t start = nanoseconds();
    for (int step = 0; step < steps; step++) {
        PLogStepBegin();
        run_named("Step", names++);
        PLogStepEnd();
    }
    double all = (double)(nanoseconds() - start);
    PLogFinalize();
    return all;
}

static double ratio_of_least(double (*run)(int), int many, int few) {
    double least[2] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 10; turn++)
        least[turn % 2] = fmin(least[turn % 2], run(turn % 2 ? many : few));
    return least[1] / least[0];
}

/* Returns the longest edges, in milliseconds, of steps that last until the second snapshot is being written. */
static double longest_stall(void) {
    const double period = 1.5;
    double longest = 0, seconds = 0;
    PLogSetOption("snapshot", "step_cost.kept");
    PLogSetOption("period", "1.5");
    start_up(100000);
    edges_of_step();
    for (; seconds < 2 * period; PLogGetTime(&seconds)) {
        longest = fmax(longest, edges_of_step());
        for (uint64_t until = nanoseconds() + 100000; nanoseconds() < until;)
            continue;
    }
    PLogFinalize();
    return remove("step_cost.kept/rank-0.json") == 0 && remove("step_cost.kept") == 0 ? longest / 1e6 : INFINITY;
}

struct memory {
    size_t heap;
    long resident;
};

static struct memory memory_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (file) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        (void)fclose(file);
    }
    const char *pages = strchr(line, ' ');
    return (struct memory){heap.uordblks + heap.hblkhd, pages ? strtol(pages, NULL, 10) * sysconf(_SC_PAGESIZE) : 0};
}

static bool measure_memory(void) {
    const struct program program = {.paths = 10};
    const long checkpoints[] = {1, 10000, 10000000};
    struct memory found[3];
    long step = 0;
    PLogInitialize(NULL, NULL);
    /* The first look is only to load the code that looks. */
    for (int at = 0; at < 3; at++) {
        for (; step < checkpoints[at]; step++) {
            PLogStepBegin();
            run_events(&program);
            PLogStepEnd();
        }
        found[at] = memory_in_use();
    }
    PLogFinalize();
    bool met = found[1].heap == found[2].heap && found[1].resident == found[2].resident;
    printf("\nBytes after 10^4 and 10^7 steps: heap %zu and %zu, resident %ld and %ld  %s\n", found[1].heap,
           found[2].heap, found[1].resident, found[2].resident, met ? "met" : "MISSED");
    return met;
}

/* The history is what steps take beyond the same calls with no steps. */
static bool measure_history(void) {
    const struct program program = {.paths = MOST_PATHS};
    const double most_megabytes = 16;
    size_t heap[2];
    PLogInitialize(NULL, NULL);
    run_events(&program);
    heap[0] = memory_in_use().heap;
    for (int step = 0; step < 10 * STEPS; step++) {
        PLogStepBegin();
        run_events(&program);
        PLogStepEnd();
    }
    heap[1] = memory_in_use().heap;
    PLogFinalize();
    double megabytes = (double)(heap[1] - heap[0]) / 1e6;
    printf("A full history takes %.1f MB; target %.0f  %s\n", megabytes, most_megabytes,
           megabytes <= most_megabytes ? "met" : "MISSED");
    return megabytes <= most_megabytes;
}

int main(void) {
    static const struct program programs[] = {
        {"1,000 paths in Time loop", 1000, true, true, "0"},
        {"100 paths in Time loop", 100, true, true, "0"},
        {"20 paths in Time loop", 20, true, true, "0"},
        {"1,000 paths, after Warm-up", 1000, true, true, "1"},
        {"1,000 paths in no standard stage", 1000, false, false, "0"},
        {"the same, each with a quantity", 1000, false, true, "0"},
    };
    for (int at = 0; at < MOST_PATHS; at++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Event %d", at);
        PLogEventRegister(name, PLOG_CLASS_NONE, &events[at]);
    }
    bool met = true;
    report_heading("A step's edges, for each path that runs");
    for (size_t at = 0; at < sizeof programs / sizeof programs[0]; at++)
        met &= measure(&programs[at]);
    met &= report_figure("1,024 steps' edges beside 10,000 idle paths, over 10",
                         ratio_of_least(edges_beside, 10000, 10), 2);
    met &= report_figure("20,000 steps that each use a new name, over 2,000",
                         ratio_of_least(steps_with_new_names, 20000, 2000), 15);
    met &= report_figure("ms of the longest edge in a snapshot of 100,000 events", longest_stall(), 2);
    met &= measure_memory();
    met &= measure_history();
    return met ? 0 : 1;
}
