/* Counts the receives that a Wait or Test call completes. The functions are inline, so that the loops fold away for a
 * single request. */
#ifndef PLOG_MPI_COMPLETION_H
#define PLOG_MPI_COMPLETION_H

#include "mpi/amounts.h"
#include "mpi/requests.h"

#include <stdlib.h>

enum { PLOG_MPI_FEW_REQUESTS = 32 };

/* In Open MPI, the outcome of a failed MPI_Waitall depends on whether it is given statuses. Up to 5.0.9, it reports a
 * persistent request's failure only in them, and returns MPI_SUCCESS. From 5.0.10, it overlooks failures without them.
 */
#ifdef OPEN_MPI
enum { PLOG_MPI_HIDES_ERRORS = true };
#else
enum { PLOG_MPI_HIDES_ERRORS = false };
#endif

struct plog_mpi_watch {
    int count; /* 0 if none of the requests needs to be counted or traced. */
    const MPI_Request *handles;
    struct plog_mpi_watched *watched;
    MPI_Status *statuses;
    bool has_error_in_each;
    void *heap[2];
    struct plog_mpi_watched few_watched[PLOG_MPI_FEW_REQUESTS];
    MPI_Status few_statuses[PLOG_MPI_FEW_REQUESTS];
};

/* The call's status argument, and the constant (such as MPI_STATUS_IGNORE) that the program passes to ignore it. */
struct plog_mpi_statuses {
    MPI_Status **argument;
    const MPI_Status *ignore;
    bool is_array;
};

void *plog_mpi_watch_allocate(int count, size_t size);
/* A timeline follows every request, so this fills in the handles of those that are not in the table of requests. */
void plog_mpi_watch_all(struct plog_mpi_watched *watched, int count, const MPI_Request *handles, bool any_is_known);
bool plog_mpi_is_error_in_status(int result);

void plog_mpi_learn_waitall(void);
/* Where MPI_Waitall would overlook a failure without statuses, this waits for the receives and reads their statuses
 * beforehand. It then gives the call its own argument back. */
void plog_mpi_watch_peek(const struct plog_mpi_watch *watch, MPI_Status **argument);
/* Raises the error that MPI_Waitall would have raised if the wrapper had not substituted its own statuses. Returns the
 * result to give to the program. */
int plog_mpi_watch_raise_hidden(const struct plog_mpi_watch *watch);

/* `arrival` is the status of a receive that has succeeded, or null. */
void plog_mpi_watch_complete(const struct plog_mpi_call *call, const struct plog_mpi_watched *request,
                             const MPI_Status *arrival);

/* Call this before the MPI call. If the program ignores the statuses, it substitutes `status_count` of its own. */
PLOG_MPI_INLINE void plog_mpi_watch(struct plog_mpi_watch *watch, int count, const MPI_Request *handles,
                                    const struct plog_mpi_statuses *statuses, int status_count,
                                    const struct plog_mpi_call *call) {
    watch->count = 0;
    watch->heap[0] = watch->heap[1] = NULL;
    if (count <= 0 || !handles)
        return;
    watch->watched = watch->few_watched;
    if (count > PLOG_MPI_FEW_REQUESTS)
        watch->watched = watch->heap[0] = plog_mpi_watch_allocate(count, sizeof *watch->watched);
    if (!watch->watched)
        return;
    enum plog_mpi_found found = plog_mpi_requests_look_up(watch->watched, count, handles, call->intent);
    if (call->recorded.is_traced)
        plog_mpi_watch_all(watch->watched, count, handles, found != PLOG_MPI_FOUND_NONE);
    else if (found == PLOG_MPI_FOUND_NONE)
        return;
    watch->count = count;
    watch->handles = handles;
    watch->statuses = statuses ? *statuses->argument : NULL;
    watch->has_error_in_each = statuses && statuses->is_array;
    if (!statuses || watch->statuses != statuses->ignore)
        return;
    watch->statuses = NULL;
    if (found != PLOG_MPI_FOUND_RECEIVE)
        return;
    watch->statuses = watch->few_statuses;
    if (status_count > PLOG_MPI_FEW_REQUESTS)
        watch->statuses = watch->heap[1] = plog_mpi_watch_allocate(status_count, sizeof *watch->statuses);
    if (watch->statuses)
        *statuses->argument = watch->statuses;
}

/* Returns whether the call has set its outputs and there is anything to count. */
PLOG_MPI_INLINE bool plog_mpi_watch_has_results(const struct plog_mpi_watch *watch, int result) {
    return watch->count && (result == MPI_SUCCESS || (watch->has_error_in_each && plog_mpi_is_error_in_status(result)));
}

PLOG_MPI_INLINE bool plog_mpi_watch_tells_errors(const struct plog_mpi_watch *watch, int result) {
    return result != MPI_SUCCESS || (PLOG_MPI_HIDES_ERRORS && watch->has_error_in_each);
}

/* Status n belongs to request `which[n]`, or to request n if `which` is null. */
PLOG_MPI_INLINE void plog_mpi_watch_count(const struct plog_mpi_watch *watch, struct plog_mpi_call *call, int result,
                                          int done, const int *which) {
    for (int at = 0; at < done; at++) {
        const struct plog_mpi_watched *request = &watch->watched[which ? which[at] : at];
        const MPI_Status *status = watch->statuses && request->receives ? &watch->statuses[at] : NULL;
        if (status && plog_mpi_watch_tells_errors(watch, result) && status->MPI_ERROR != MPI_SUCCESS)
            continue;
        if (status && request->posted_bytes >= 0)
            plog_mpi_add_traffic(&call->traffic,
                                 &(struct plog_traffic){.receives = 1, .received_bytes = request->posted_bytes});
        else if (status && !plog_mpi_was_cancelled(status))
            plog_mpi_add_arrival(&call->traffic, status);
        else
            status = NULL;
        if (request->persistent || (status && call->intent && call->intent->counts_arrivals))
            plog_mpi_watch_complete(call, request, status);
    }
}

PLOG_MPI_INLINE void plog_mpi_watch_end(const struct plog_mpi_watch *watch) {
    if (watch->count)
        plog_mpi_requests_erase_freed(watch->watched, watch->count, watch->handles);
    if (watch->heap[0]) {
        free(watch->heap[0]);
        free(watch->heap[1]);
    }
}

#endif
