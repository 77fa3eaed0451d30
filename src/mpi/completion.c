#include "mpi/completion.h"

#include "mpi/intents.h"

#include <string.h>

static bool overlooks_failures;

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

void plog_mpi_learn_waitall(void) {
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    overlooks_failures = PLOG_MPI_HIDES_ERRORS && PMPI_Get_library_version(version, &length) == MPI_SUCCESS &&
                         strverscmp(version, "Open MPI v5.0.10") >= 0;
}

static bool is_substituted(const struct plog_mpi_watch *watch) {
    return watch->count && watch->statuses && (watch->statuses == watch->few_statuses || watch->heap[1]);
}

void plog_mpi_watch_peek(const struct plog_mpi_watch *watch, MPI_Status **argument) {
    /* A receive may never complete after another has failed, and only MPI_Waitall can tell. */
    int polls_left = 1 << 24;
    if (!overlooks_failures || !is_substituted(watch))
        return;
    memset(watch->statuses, 0, (size_t)watch->count * sizeof *watch->statuses);
    for (int at = 0; at < watch->count; at++)
        for (int is_done = !watch->watched[at].receives; !is_done; polls_left--)
            if (!polls_left || PMPI_Request_get_status(watch->handles[at], &is_done, &watch->statuses[at]))
                return;
    *argument = MPI_STATUSES_IGNORE;
}

int plog_mpi_watch_raise_hidden(const struct plog_mpi_watch *watch) {
    for (int at = 0; is_substituted(watch) && at < watch->count; at++) {
        int error = watch->statuses[at].MPI_ERROR;
        MPI_Comm comm = error == MPI_SUCCESS ? MPI_COMM_NULL : plog_mpi_request_comm(watch->handles[at]);
        if (comm != MPI_COMM_NULL) {
            PMPI_Comm_call_errhandler(comm, error);
            return MPI_ERR_IN_STATUS;
        }
    }
    return MPI_SUCCESS;
}
