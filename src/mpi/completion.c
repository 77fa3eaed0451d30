#include "mpi/completion.h"

void *plog_mpi_watch_allocate(int count, size_t size) {
    void *items = malloc((size_t)count * size);
    if (!items)
        plog_mpi_link()->warn_no_memory();
    return items;
}

bool plog_mpi_is_error_in_status(int result) {
    int error_class = result;
    PMPI_Error_class(result, &error_class);
    return error_class == MPI_ERR_IN_STATUS;
}
