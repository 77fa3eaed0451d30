#include "mpi/completion.h"

#include "mpi/intents.h"

void *plog_mpi_watch_allocate(int count, size_t size) {
    void *items = malloc((size_t)count * size);
    if (!items)
        plog_mpi_link()->warn_no_memory();
    return items;
}

void plog_mpi_watch_all(struct plog_mpi_watched *watched, int count, const MPI_Request *handles, bool any_is_known) {
    for (int at = 0; at < count; at++)
        if (!any_is_known || !watched[at].serial)
            watched[at] = (struct plog_mpi_watched){.handle = (uintptr_t)handles[at]};
}

void plog_mpi_watch_complete(const struct plog_mpi_call *call, const struct plog_mpi_watched *request,
                             const MPI_Status *arrival) {
    struct plog_transfer posted = plog_mpi_request_complete(request->handle);
    if (!arrival || !call->intent || !call->intent->counts_arrivals)
        return;
    if (request->posted_bytes < 0)
        plog_mpi_tell_arrival(call, &posted, arrival);
    else if (posted.comm && posted.direction == PLOG_RECEIVING)
        plog_mpi_link()->moved(&call->recorded, &posted);
}

bool plog_mpi_is_error_in_status(int result) {
    int error_class = result;
    PMPI_Error_class(result, &error_class);
    return error_class == MPI_ERR_IN_STATUS;
}

int plog_mpi_watch_raise_hidden(const struct plog_mpi_watch *watch) {
    bool substituted = watch->count && watch->statuses && (watch->statuses == watch->few_statuses || watch->heap[1]);
    for (int at = 0; substituted && at < watch->count; at++) {
        int error = watch->statuses[at].MPI_ERROR;
        MPI_Comm comm = error == MPI_SUCCESS ? MPI_COMM_NULL : plog_mpi_request_comm(watch->handles[at]);
        if (comm != MPI_COMM_NULL) {
            PMPI_Comm_call_errhandler(comm, error);
            return MPI_ERR_IN_STATUS;
        }
    }
    return MPI_SUCCESS;
}
