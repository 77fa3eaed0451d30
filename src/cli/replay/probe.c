#include "cli/replay/probe.h"

#include <mpi.h>
#include <stdlib.h>

enum { SMALL = 8, LARGE = 1 << 20, TRIES = 51 };

static int compare_times(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

/* The median time one way. */
static double ping_pong(int size, int peer, int rank) {
    static char bytes[LARGE];
    double times[TRIES];
    for (int at = 0; at < TRIES; at++) {
        double start = PMPI_Wtime();
        if (rank == 0)
            PMPI_Send(bytes, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
        PMPI_Recv(bytes, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank != 0)
            PMPI_Send(bytes, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
        times[at] = (PMPI_Wtime() - start) / 2;
    }
    qsort(times, TRIES, sizeof *times, compare_times);
    return times[TRIES / 2];
}

struct plog_network plog_probe_network(void) {
    int rank, ranks;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks == 1 || (rank != 0 && rank != ranks - 1))
        return (struct plog_network){0};
    /* The large ones first, which also go through every buffer of the MPI's. */
    double large = ping_pong(LARGE, ranks - 1 - rank, rank);
    double small = ping_pong(SMALL, ranks - 1 - rank, rank);
    return (struct plog_network){small, LARGE / (large > 2 * small ? large - small : large)};
}
