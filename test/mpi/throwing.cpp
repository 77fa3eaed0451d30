// An error handler that throws through the wrapper, as the C++ bindings' did.
#define OMPI_SKIP_MPICXX 1
#define MPICH_SKIP_MPICXX 1
#include <mpi.h>

#include <cstdio>

static void throw_code(MPI_Comm * /*comm*/, int *code, ...) { // NOLINT(cert-dcl50-cpp,readability-non-const-parameter)
    throw int(*code);
}

int main() {
    MPI_Init(nullptr, nullptr);
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(throw_code, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    try {
        MPI_Send(nullptr, 0, MPI_INT, 99, 0, MPI_COMM_WORLD);
    } catch (int) {
        std::puts("caught");
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
