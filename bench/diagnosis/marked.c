/* marked CASE [cured]: an MPI and OpenMP program with events and steps, and one known fault. */
#include <plog/plog_mpi.h>

#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 150, ROWS = 64, COLUMNS = 4096 };

static const char *fault = "";
static bool is_cured;
static int rank;
static double field[ROWS][COLUMNS];

static bool has(const char *name) {
    return !is_cured && strcmp(fault, name) == 0;
}

static void smooth_row(int row, int sweeps) {
    for (; sweeps > 0; sweeps--)
        for (int column = 1; column < COLUMNS; column++)
            field[row][column] = sqrt(0.5 * field[row][column - 1] + 1);
}

static void transport(int sweeps) {
    PLOG_SCOPE("Transport");
    for (int row = 0; row < ROWS; row++)
        smooth_row(row, row % 4 ? 0 : sweeps);
}

static void radiation(int step) {
    PLOG_SCOPE("Radiation");
    int sweeps = 4;
    if (strcmp(fault, "daylight") == 0)
        sweeps = is_cured ? 7 : rank == 0 ? 12 : 2;
    if (has("leak") && rank == 1)
        sweeps += step / 8;
    if (has("remesh") && rank == 0 && step == 91)
        sweeps = 700;
    for (int row = 0; row < ROWS; row += 4)
        smooth_row(row, sweeps);
}

__attribute__((noinline)) static void deposit(void) {
#pragma omp parallel for
    for (int row = 0; row < ROWS; row++) {
        if (has("locked")) {
#pragma omp critical
            smooth_row(row, 3);
        } else {
            smooth_row(row, 3);
        }
    }
}

__attribute__((noinline)) static void checkpoint(void) {
    int file = open(rank ? "checkpoint.1" : "checkpoint.0", O_WRONLY | O_CREAT, 0600);
    for (int row = 0; file >= 0 && row < ROWS; row += 4)
        if (write(file, field[row], sizeof *field) > 0 && has("synced"))
            fsync(file);
    close(file);
}

int main(int argc, char **argv) {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    PLogInitialize(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    fault = argc > 1 ? argv[1] : "";
    is_cured = argc > 2;
    for (int step = 1; step <= STEPS; step++) {
        PLogStepBegin();
        if (strcmp(fault, "locked") == 0 || strcmp(fault, "threads") == 0) {
            deposit();
        } else {
            transport(4);
            radiation(step);
        }
        if (strcmp(fault, "synced") == 0)
            checkpoint();
        MPI_Allreduce(MPI_IN_PLACE, field, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        PLogStepEnd();
    }
    PLogFinalize();
    return MPI_Finalize();
}
