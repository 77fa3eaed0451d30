/* Pi by the midpoint rule, on OpenMP threads. Shows scopes, work and a getter. Run it with -log_view tree. */
#include <plog/plog.h>

#include <math.h>

enum { SLICES = 64, POINTS_IN_SLICE = 250000, FLOPS_A_POINT = 6 };

static double integrate_slice(int slice) {
    /* Any thread may record. The rank's calls and flops are summed over threads; its time is the slowest one's. */
    PLOG_SCOPE("Slice");
    const double width = 1.0 / (SLICES * POINTS_IN_SLICE);
    double sum = 0;
    for (int point = 0; point < POINTS_IN_SLICE; point++) {
        double x = (slice * POINTS_IN_SLICE + point + 0.5) * width;
        sum += 4 / (1 + x * x);
    }
    PLogFlops((double)FLOPS_A_POINT * POINTS_IN_SLICE);
    return sum * width;
}

int main(int argc, char **argv) {
    PLogStage integration;
    PLogInitialize(&argc, &argv);
    PLogStageRegister("Integration", &integration);

    double pi = 0;
    PLogStagePush(integration);
#pragma omp parallel for reduction(+ : pi)
    for (int slice = 0; slice < SLICES; slice++)
        pi += integrate_slice(slice);
    PLogStagePop();

    double flops;
    PLogStageGetMetric(integration, PLOG_METRIC_FLOPS, &flops);
    printf("pi is %.10f, from %.0f flops\n", pi, flops);
    PLogFinalize();
    return fabs(pi - acos(-1)) < 1e-9 ? 0 : 1;
}
