/* mpiexec -n 2 heat [-n POINTS] [-steps STEPS] [-o IMAGE] -log_view */
#include "heat.h"

#include <stdlib.h>
#include <string.h>

static const double end_time = 0.02;

struct settings {
    int n, steps;
    const char *image;
};

static bool read_count(const char *text, long least, long most, int *count) {
    char *end;
    long value = strtol(text, &end, 10);
    *count = (int)value;
    return !*end && value >= least && value <= most;
}

/* PLogInitialize has taken its own options out. */
static bool read_settings(int argc, char **argv, int ranks, struct settings *settings) {
    *settings = (struct settings){384, 100, "heat.pgm"};
    bool good = argc % 2 == 1;
    for (int word = 1; good && word < argc; word += 2) {
        if (strcmp(argv[word], "-n") == 0)
            good = read_count(argv[word + 1], 8, 20000, &settings->n);
        else if (strcmp(argv[word], "-steps") == 0)
            good = read_count(argv[word + 1], 4, 100000000, &settings->steps);
        else if (strcmp(argv[word], "-o") == 0)
            settings->image = argv[word + 1];
        else
            good = false;
    }
    return good && settings->n >= ranks;
}

static bool simulate(const struct settings *settings) {
    const double time_step = end_time / settings->steps;
    struct grid grid;
    struct solver solver;

    PLogStagePush(PLOG_STAGE_STARTUP);
    PLogSetInfo("Scheme", "Crank-Nicolson, conjugate gradients");
    grid_create(&grid, settings->n);
    solver_create(&solver, &grid, time_step);
    double *u = field_create(&grid);
    set_exact(&grid, 0, u);
    PLogStagePop();

    long iterations = 0;
    PLogStagePush(PLOG_STAGE_TIME_LOOP);
    for (int step = 0; step < settings->steps; step++) {
        PLogStepBegin();
        iterations += solver_advance(&solver, u);
        PLogStepEnd();
    }
    PLogStagePop();

    PLogStagePush(PLOG_STAGE_POST);
    bool written = write_image(&grid, u, settings->image);
    double error = largest_error(&grid, end_time, u);
    /* The scheme is of second order in space and in time. */
    double tolerance = 0.5 * grid.spacing * grid.spacing + 50 * time_step * time_step;
    if (grid.rank == 0) {
        printf("heat: %d x %d points, %d steps, %ld iterations; error %.2e, tolerance %.2e: %s\n", grid.n, grid.n,
               settings->steps, iterations, error, tolerance, error <= tolerance ? "correct" : "WRONG");
        if (!written)
            (void)fprintf(stderr, "heat: could not write %s\n", settings->image);
    }
    field_destroy(&grid, u);
    solver_destroy(&solver);
    grid_destroy(&grid);
    PLogStagePop();
    return written && error <= tolerance;
}

int main(int argc, char **argv) {
    int rank, ranks;
    struct settings settings;
    MPI_Init(&argc, &argv);
    PLogInitialize(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    int status = 2;
    if (read_settings(argc, argv, ranks, &settings))
        status = simulate(&settings) ? 0 : 1;
    else if (rank == 0)
        (void)fprintf(stderr, "usage: heat [-n POINTS] [-steps STEPS] [-o IMAGE] [-log_view] [-log_help]\n"
                              "POINTS is 8 to 20000, and no fewer than the ranks; STEPS is 4 or more.\n");

    PLogFinalize();
    MPI_Finalize();
    return status;
}
