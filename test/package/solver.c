/* A shared library that holds all of a program's MPI calls. */
#include <mpi.h>

int solver_start(void) {
    return MPI_Init(0, 0);
}

int solver_solve(void) {
    return MPI_Barrier(MPI_COMM_WORLD);
}

int solver_finish(void) {
    return MPI_Finalize();
}
