/* A particle code that balances itself. Particles further along cost more, so equal shares leave the first ranks
 * waiting.
 *
 *     mpiexec -n 2 ./balance fixed -log_view      reports an imbalance
 *     mpiexec -n 2 ./balance -log_view            moves the borders, and has none
 */
#include <math.h>
#include <mpi.h>
#include <plog/plog.h>
#include <string.h>

enum { PARTICLES = 4000, STEPS = 120 };

static double push(int first, int end) {
    double energy = 0;
    for (int particle = first; particle < end; particle++)
        for (int neighbour = 0; neighbour < particle / 2; neighbour++)
            energy += 1 / sqrt(1.0 + particle + neighbour);
    return energy;
}

/* Gives a slow rank fewer particles, and a fast one more. The square root damps the change. */
static void rebalance(double speed, int *first, int *end) {
    double share = (*end - *first + 1) * sqrt(speed), through = 0, all = 0;
    MPI_Scan(&share, &through, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(&share, &all, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    *end = (int)lround(PARTICLES * through / all);
    *first = (int)lround(PARTICLES * (through - share) / all);
}

int main(int argc, char **argv) {
    int rank, ranks;
    PLogEvent pushing;
    MPI_Init(&argc, &argv);
    PLogInitialize(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    PLogEventRegister("Push", PLOG_CLASS_NONE, &pushing);
    bool is_fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    int first = PARTICLES * rank / ranks, end = PARTICLES * (rank + 1) / ranks;
    PLogAddElements(end - first);

    for (int step = 0; step < STEPS; step++) {
        double energy, total, own;
        PLogStatistic load;
        PLogStepBegin();
        PLogEventBegin(pushing);
        energy = push(first, end);
        PLogEventEnd(pushing);
        MPI_Allreduce(&energy, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        PLogStepValue("particles", end - first);
        PLogStepEnd();

        /* Every rank gets the same statistic, so all take the same branch. */
        PLogEventReduce(PLOG_STAGE_ALL, pushing, PLOG_METRIC_LAST_STEP, &load);
        PLogEventGetMetric(PLOG_STAGE_ALL, pushing, PLOG_METRIC_LAST_STEP, &own);
        if (!is_fixed && load.min > 0 && load.max > 1.02 * load.mean)
            rebalance(load.mean / own, &first, &end);
    }
    PLogFinalize();
    MPI_Finalize();
    return 0;
}
