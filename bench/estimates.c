/* Whether PLog's estimates are true: the times of events under a budget, and the overhead line. Each is compared with
 * the same work, in batches that take turns with the recorded ones. Run it under
 * plogperf run --view json:estimates.json. */
#include "measure.h"

#include <math.h>
#include <mpi.h>
#include <string.h>

enum { BATCHES = 400 };

static PLogEvent event;
static int spins_per_unit = 100;

static __attribute__((noinline)) void work(int units) {
    static volatile uint64_t kept;
    uint64_t value = kept;
    for (int spin = 0; spin < units * spins_per_unit; spin++)
        value = value * 6364136223846793005U + 1;
    kept = value;
}

static int even(int call) {
    (void)call;
    return 1;
}

static int alternating(int call) {
    return 1 + 4 * (call % 2);
}

/* One call in a thousand takes as long as the others together. */
static int long_tailed(int call) {
    return call % 1000 == 0 ? 1000 : 1;
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* An estimate leaves out the time for which untimed calls had no CPU. */
static double batch_of(int (*units)(int call), bool is_recorded) {
    double start = cpu_seconds();
    for (int call = 0; call < PAIRS; call++) {
        if (is_recorded)
            PLogEventBegin(event);
        work(units(call));
        if (is_recorded)
            PLogEventEnd(event);
    }
    return cpu_seconds() - start;
}

static bool report_within(const char *label, double estimate, double truth, double percent) {
    char text[96];
    (void)snprintf(text, sizeof text, "%s, too %s by", label, estimate > truth ? "high" : "low");
    return report_figure(text, 100 * fabs(estimate / truth - 1), percent);
}

static bool report_error(const char *label, int (*units)(int call)) {
    double bare = 0, estimate = 0;
    PLogSetOption("budget", "1");
    PLogInitialize(NULL, NULL);
    for (int batch = 0; batch < BATCHES; batch++) {
        bare += batch_of(units, false);
        batch_of(units, true);
    }
    PLogEventGetMetric(PLOG_STAGE_ALL, event, PLOG_METRIC_TIME, &estimate);
    PLogFinalize();
    return report_within(label, estimate, bare, 5);
}

/* Each of these does its work through PLog, or else directly. */
static void events(bool is_recorded) {
    for (int call = 0; call < PAIRS && is_recorded; call++) {
        PLogEventBegin(event);
        PLogEventEnd(event);
    }
}

static void steps(bool is_recorded) {
    for (int step = 0; step < PAIRS / 10 && is_recorded; step++) {
        PLogStepBegin();
        PLogEventBegin(event);
        PLogEventEnd(event);
        PLogStepEnd();
    }
}

static void polls(bool is_recorded) {
    for (int call = 0, flag; call < PAIRS; call++)
        (is_recorded ? MPI_Iprobe : PMPI_Iprobe)(0, 0, MPI_COMM_SELF, &flag, MPI_STATUS_IGNORE);
}

static void reductions(bool is_recorded) {
    for (int call = 0, sum; call < PAIRS; call++)
        (is_recorded ? MPI_Allreduce : PMPI_Allreduce)(&call, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF);
}

static double overhead_in(const char *path) {
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    if (!file)
        return NAN;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    (void)remove(path);
    const char *overhead = strstr(text, "\"overhead\""), *max = overhead ? strstr(overhead, "\"max\":") : NULL;
    return max ? strtod(max + strlen("\"max\":"), NULL) : NAN;
}

static bool report_overhead(const char *label, void (*run)(bool is_recorded), const char *option, const char *value) {
    double added = 0;
    PLogSetOption(option, value);
    PLogInitialize(NULL, NULL);
    for (int batch = 0; batch < 10 * BATCHES; batch++) {
        uint64_t start = nanoseconds();
        run(batch % 2);
        added += (batch % 2 ? 1e-9 : -1e-9) * (double)(nanoseconds() - start);
    }
    PLogFinalize();
    return report_within(label, overhead_in("estimates.json"), added, 25);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    PLogEventRegister("Hot", PLOG_CLASS_NONE, &event);
    for (int trial = 0; trial < 5; trial++)
        spins_per_unit = (int)(spins_per_unit * 200e-9 * PAIRS / batch_of(even, false));
    printf("%% of error in the time of an event under -log_budget 1\n");
    bool met = report_error("calls of 200 ns", even);
    met &= report_error("calls of 200 ns and 1 us in turn", alternating);
    met &= report_error("calls of 200 ns, and one of 200 us in a thousand", long_tailed);
    printf("%% of error in the overhead line\n");
    met &= report_overhead("empty events", events, "sample", "off");
    met &= report_overhead("the same under a budget", events, "budget", "1");
    met &= report_overhead("the same, excluded", events, "exclude", "Hot");
    met &= report_overhead("steps", steps, "sample", "off");
    met &= report_overhead("polls", polls, "sample", "off");
    met &= report_overhead("the same, excluded", polls, "exclude", "MPI_Iprobe");
    met &= report_overhead("reductions", reductions, "sample", "off");
    met &= report_overhead("the same, excluded", reductions, "exclude", "MPI_Allreduce");
    MPI_Finalize();
    return met ? 0 : 1;
}
