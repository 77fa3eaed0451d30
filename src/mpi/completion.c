#include "mpi/completion.h"

#include "mpi/amounts.h"

#include <stdlib.h>

static void *room_for(int count, size_t size, void *few, void **heap) {
    if (count <= PLOG_MPI_FEW_REQUESTS)
        return few;
    *heap = malloc((size_t)count * size);
    if (!*heap)
        plog_mpi_link()->warn_no_memory();
    return *heap;
}

void plog_mpi_watch(struct plog_mpi_watch *watch, int count, const MPI_Request *handles,
                    const struct plog_mpi_statuses *statuses, int status_count) {
    watch->count = 0;
    watch->heap[0] = watch->heap[1] = NULL;
    if (count <= 0 || !handles)
        return;
    watch->watched = room_for(count, sizeof *watch->watched, watch->few_watched, &watch->heap[0]);
    if (!watch->watched || !plog_mpi_requests_look_up(watch->watched, count, handles))
        return;
    watch->count = count;
    watch->handles = handles;
    watch->statuses = statuses ? *statuses->argument : NULL;
    watch->has_error_in_each = statuses && statuses->is_array;
    if (!statuses || watch->statuses != statuses->ignore)
        return;
    watch->statuses = room_for(status_count, sizeof *watch->statuses, watch->few_statuses, &watch->heap[1]);
    if (watch->statuses)
        *statuses->argument = watch->statuses;
}

bool plog_mpi_watch_has_results(const struct plog_mpi_watch *watch, int result) {
    int error_class = result;
    if (watch->count == 0 || !watch->statuses)
        return false;
    if (result != MPI_SUCCESS && watch->has_error_in_each)
        PMPI_Error_class(result, &error_class);
    return result == MPI_SUCCESS || (watch->has_error_in_each && error_class == MPI_ERR_IN_STATUS);
}

void plog_mpi_watch_count(const struct plog_mpi_watch *watch, struct plog_traffic *traffic, int result, int done,
                          const int *which) {
    for (int at = 0; at < done; at++) {
        const struct plog_mpi_watched *request = &watch->watched[which ? which[at] : at];
        const MPI_Status *status = &watch->statuses[at];
        if (!request->receives || (result != MPI_SUCCESS && status->MPI_ERROR != MPI_SUCCESS))
            continue;
        int cancelled = 0;
        if (request->posted_bytes >= 0)
            plog_mpi_add_traffic(traffic,
                                 &(struct plog_traffic){.receives = 1, .received_bytes = request->posted_bytes});
        else if (PMPI_Test_cancelled(status, &cancelled) == MPI_SUCCESS && !cancelled)
            plog_mpi_add_arrival(traffic, status);
    }
}

void plog_mpi_watch_end(const struct plog_mpi_watch *watch) {
    if (watch->count)
        plog_mpi_requests_erase_freed(watch->watched, watch->count, watch->handles);
    if (watch->heap[0]) {
        free(watch->heap[0]);
        free(watch->heap[1]);
    }
}
