/* The least that any wrapper of a poll can do, as a floor for polling.py. */
#include <mpi.h>

static volatile long polls;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each MPI has its own names. */
int MPI_Testany(int count, MPI_Request *requests, int *index, int *flag, MPI_Status *status) {
    int result = PMPI_Testany(count, requests, index, flag, status);
    polls = polls + 1;
    return result;
}
