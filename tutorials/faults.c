/* mpiexec -n 2 faults FAULT -log_view
 * A small time loop that has, on request, each fault that PLog's findings name. */
#include <plog/plog_mpi.h>

#include <sched.h>
#include <string.h>
#include <time.h>

enum { STEPS = 100, MULTIPLIES_PER_UNIT = 1000000, LARGE_HALO = 1 << 22 };

static const char *const faults[] = {"none",     "imbalance", "moving_imbalance", "spike",   "drift", "communication",
                                     "gpu_idle", "untimed",   "reductions",       "binding", "noise", "overhead"};
static const char *fault;
static int rank, ranks;

static bool has(const char *name) {
    return strcmp(fault, name) == 0;
}

/* A unit takes a millisecond or two. */
static void spin(double units) {
    long count = (long)(units * MULTIPLIES_PER_UNIT);
    double value = 0;
    for (long at = 0; at < count; at++)
        value = 0.5 * value + 1;
    volatile double result = value;
    (void)result;
}

static void compute(double units) {
    spin(units);
    PLogFlops(2 * units * MULTIPLIES_PER_UNIT);
}

static void exchange_halo(void) {
    static double sent[LARGE_HALO], received[LARGE_HALO];
    int count = has("communication") ? LARGE_HALO : 100;
    MPI_Sendrecv(sent, count, MPI_DOUBLE, (rank + 1) % ranks, 0, received, count, MPI_DOUBLE,
                 (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void assemble(int step) {
    PLOG_SCOPE("Assemble");
    bool has_more_cells = has("imbalance") && rank == ranks - 1;
    bool has_the_front = has("moving_imbalance") && rank == step % ranks;
    compute(has_more_cells || has_the_front ? 3 : 1);
    for (int cell = 0; has("overhead") && cell < 100000; cell++) {
        PLOG_SCOPE("One cell");
    }
}

static void solve(int step) {
    PLOG_SCOPE("Solve");
    compute(has("drift") ? 2 + 4.0 * step / STEPS : 2);
    /* A step that declared this as more flops would be no spike. */
    if (has("spike") && step == 37 && rank == ranks - 1)
        spin(100);
    /* For a while the rank loses its core, as if another process had it. */
    if (has("noise") && step > 40 && step <= 70 && rank == ranks - 1)
        nanosleep(&(struct timespec){.tv_nsec = 8000000}, NULL);
}

static void check_convergence(void) {
    double norm = 1;
    for (int count = has("reductions") ? 5000 : 1; count > 0; count--)
        MPI_Allreduce(MPI_IN_PLACE, &norm, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

/* What a launcher's wrong binding would do. */
static void share_one_core(void) {
    cpu_set_t set;
    int cpu = sched_getcpu();
    MPI_Bcast(&cpu, 1, MPI_INT, 0, MPI_COMM_WORLD);
    CPU_ZERO(&set);
    CPU_SET((size_t)cpu, &set);
    sched_setaffinity(0, sizeof set, &set);
}

static void simulate(void) {
    if (has("binding"))
        share_one_core();
    if (has("gpu_idle")) {
        /* As if the smaller part of the step were all that had been ported. */
        PLogEvent event;
        PLogEventRegister("Assemble", PLOG_CLASS_NONE, &event);
        PLogEventSetKind(event, PLOG_KIND_GPU_KERNEL);
    }
    PLogStagePush(PLOG_STAGE_TIME_LOOP);
    for (int step = 1; step <= STEPS; step++) {
        PLogStepBegin();
        exchange_halo();
        assemble(step);
        solve(step);
        if (has("untimed"))
            compute(2);
        check_convergence();
        PLogStepEnd();
    }
    PLogStagePop();
}

int main(int argc, char **argv) {
    const size_t fault_count = sizeof faults / sizeof faults[0];
    MPI_Init(&argc, &argv);
    PLogInitialize(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (size_t at = 0; argc == 2 && at < fault_count; at++)
        if (strcmp(argv[1], faults[at]) == 0)
            fault = faults[at];

    if (fault) {
        simulate();
    } else if (rank == 0) {
        (void)fprintf(stderr, "usage: faults FAULT [-log_view] [-log_variance]\nFAULT is one of:");
        for (size_t at = 0; at < fault_count; at++)
            (void)fprintf(stderr, " %s%s", faults[at], at + 1 == fault_count ? "\n" : "");
    }
    PLogFinalize();
    MPI_Finalize();
    return fault ? 0 : 2;
}
