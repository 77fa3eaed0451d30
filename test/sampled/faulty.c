/* faulty FAULT: an MPI program that knows nothing of PLog. Its faults are planted CPU time or sleeps. */
#include "spin.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NAMED __attribute__((noinline)) static

static int rank;
static volatile double sink;

NAMED void solve(double seconds) {
    SPIN(seconds);
}

NAMED void refine(double seconds) {
    SPIN(seconds + 1e-9);
}

NAMED void react(void) {
    for (long until = cpu_nanoseconds() + 30000000; cpu_nanoseconds() < until;)
        for (int cell = 0; cell < 20000; cell++)
            sink = pow(1.0001, cell) + 0 * sink;
}

NAMED void watch_the_clock(void) {
    for (double start = MPI_Wtime(); MPI_Wtime() < start + 0.03;)
        continue;
}

NAMED void save(int is_text) {
    FILE *file = fopen("field.out", "w");
    for (long until = cpu_nanoseconds() + 30000000; cpu_nanoseconds() < until; rewind(file))
        for (int cell = 0; cell < 1000; cell++)
            if (is_text)
                (void)fprintf(file, "%.15e\n", cell * 1.37e-200);
            else if (fputc(cell, file) != EOF)
                (void)fflush(file);
    (void)fclose(file);
}

NAMED void nap_until_agreed(void) {
    MPI_Request request;
    int done = 0;
    if (rank == 1)
        solve(0.002);
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    while (MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done)
        usleep(30000);
}

static void advance(const char *fault, int step) {
    solve(strcmp(fault, "spell") == 0 && step >= 40 && step < 55 ? 0.05 : 0.008);
    if (strcmp(fault, "routine") == 0 && rank == 1)
        react();
    if (strcmp(fault, "turns") == 0 && rank == step % 2)
        watch_the_clock();
    if (strcmp(fault, "text") == 0 || strcmp(fault, "io") == 0)
        save(*fault == 't');
    if (strcmp(fault, "naps") == 0)
        nap_until_agreed();
    if (strcmp(fault, "growth") == 0)
        refine(0.002 + step * 0.0002);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < (strstr("none spell growth", argv[1]) ? 100 : 24); step++) {
        advance(argv[1], step);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
