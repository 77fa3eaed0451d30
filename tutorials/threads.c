/* Pi by the midpoint rule, on OpenMP threads. Shows scopes, work and a getter. Run it with -log_view tree.
 *
 * An argument plants a fault for the report to find: threads FAULT -log_view -log_sample
 *   thread_imbalance  The last slices are cut more finely, so the last thread has most of the work.
 *   serial            One thread works the sum out again, to check it.
 *   binding           All threads are bound to one CPU.
 *   unused_cores      The program is bound to one CPU, and so has one thread. OMP_NUM_THREADS must not be set. */
#include <plog/plog.h>

#include <math.h>
#include <omp.h>
#include <sched.h>
#include <string.h>

enum { SLICES = 64, POINTS_IN_SLICE = 250000, FLOPS_A_POINT = 6, ROUNDS_WITH_A_FAULT = 25 };

static double area_of(int slice, int points) {
    const double width = 1.0 / SLICES / points;
    double sum = 0;
    for (int point = 0; point < points; point++) {
        double x = ((double)slice * points + point + 0.5) * width;
        sum += 4 / (1 + x * x);
    }
    return sum * width;
}

static double integrate_slice(int slice, int points) {
    /* Any thread may record. The rank's calls and flops are summed over threads; its time is the slowest one's. */
    PLOG_SCOPE("Slice");
    PLogFlops((double)FLOPS_A_POINT * points);
    return area_of(slice, points);
}

static double integrate(int points_in_last_slices) {
    double sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (int slice = 0; slice < SLICES; slice++)
        sum += integrate_slice(slice, slice < SLICES - 4 ? POINTS_IN_SLICE : points_in_last_slices);
    return sum;
}

__attribute__((noinline)) static double integrate_alone(void) {
    PLOG_SCOPE("Check");
    double sum = 0;
    for (int slice = 0; slice < SLICES; slice++)
        sum += area_of(slice, POINTS_IN_SLICE);
    return sum;
}

/* This is what a launcher does when it binds a rank to one core. New threads inherit it. */
static void bind_to_one_cpu(int threads) {
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET((size_t)sched_getcpu(), &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
    omp_set_num_threads(threads);
}

int main(int argc, char **argv) {
    PLogStage integration;
    PLogInitialize(&argc, &argv);
    PLogStageRegister("Integration", &integration);
    const char *fault = argc > 1 ? argv[1] : "";
    if (strcmp(fault, "binding") == 0)
        bind_to_one_cpu(4);
    if (strcmp(fault, "unused_cores") == 0)
        bind_to_one_cpu(1);

    double pi = 0;
    PLogStagePush(integration);
    for (int round = 0; round < (*fault ? ROUNDS_WITH_A_FAULT : 1); round++) {
        pi = integrate(strcmp(fault, "thread_imbalance") == 0 ? 20 * POINTS_IN_SLICE : POINTS_IN_SLICE);
        if (strcmp(fault, "serial") == 0)
            pi = (pi + integrate_alone()) / 2;
    }
    PLogStagePop();

    double flops;
    PLogStageGetMetric(integration, PLOG_METRIC_FLOPS, &flops);
    printf("pi is %.10f, from %.0f flops\n", pi, flops);
    PLogFinalize();
    return fabs(pi - acos(-1)) < 1e-9 ? 0 : 1;
}
