/* Fails each allocation of the library and its wrappers in turn, on one rank at a time. No rank may hang or crash, and
 * the program's own messages must arrive. Prints how many runs it made. */
#include <mpi.h>
#include <plog/plog.h>
#include <unistd.h>

/* A run takes milliseconds. Timing each one tells a hang from thousands of runs on a busy machine. */
enum { SECONDS_FOR_A_RUN = 30 };

static long allocations, failing;

static bool fails(void) {
    return ++allocations == failing;
}

#include "../support/failing_memory.h"

static bool exchange(int rank, int ranks) {
    MPI_Comm reversed;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    int heard = -1;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    MPI_Irecv(&heard, 1, MPI_INT, MPI_ANY_SOURCE, 0, reversed, &requests[0]);
    MPI_Isend(&rank, 1, MPI_INT, (ranks - rank) % ranks, 0, reversed, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    MPI_Barrier(reversed);
    MPI_Comm_free(&reversed);
    return heard == (rank + 1) % ranks;
}

static bool run(int rank, int ranks) {
    PLogSetOption("view", "summary:/dev/null,detail:/dev/null,tu:/dev/null");
    PLogSetOption("timeline", "trace");
    PLogSetOption("variance", "on");
    PLogSetOption("sites", "on");
    PLogInitialize(NULL, NULL);
    PLogStepBegin();
    PLogRegionBegin(rank ? "Other" : "First");
    bool arrived = exchange(rank, ranks);
    PLogRegionEnd(rank ? "Other" : "First");
    PLogStepEnd();
    PLogFinalize();
    return arrived;
}

int main(int argc, char **argv) {
    int rank, ranks;
    int runs = 0;
    bool good = true;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int victim = 0; victim < ranks; victim++)
        for (int reached = 1, allocation = 1; reached; allocation++, runs++) {
            alarm(SECONDS_FOR_A_RUN);
            allocations = 0;
            failing = rank == victim ? allocation : 0;
            good &= run(rank, ranks);
            reached = allocations >= failing;
            MPI_Bcast(&reached, 1, MPI_INT, victim, MPI_COMM_WORLD);
        }
    if (rank == 0)
        printf("%d runs\n", runs);
    MPI_Finalize();
    return !good;
}
