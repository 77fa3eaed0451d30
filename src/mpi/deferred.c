#include "mpi/deferred.h"

#include <limits.h>

bool plog_mpi_make_room_to_defer(int count) {
    enum { LEAST = 64 };
    if (plog_mpi_requests_are_threaded() || count > INT_MAX / 2)
        return false;
    size_t capacity = (size_t)(count < LEAST ? LEAST : 2 * count);
    struct plog_mpi_deferred *deferred = calloc(1, sizeof *deferred + capacity * sizeof(MPI_Request));
    MPI_Status *statuses = calloc(capacity, sizeof *statuses);
    if (!deferred || !statuses) {
        free(deferred);
        free(statuses);
        return false;
    }
    *deferred = (struct plog_mpi_deferred){plog_mpi_deferred, statuses, (int)capacity, .count = 0};
    if (deferred->outgrown)
        free(deferred->outgrown->statuses);
    plog_mpi_deferred = deferred;
    return true;
}

void plog_mpi_count_deferred(struct plog_mpi_call *call, const MPI_Request *handles,
                             const struct plog_mpi_statuses *statuses, int result, int done, const int *which) {
    const struct plog_mpi_deferred *deferred = plog_mpi_deferred;
    struct plog_mpi_watch one;
    struct plog_intent found;
    one.watched = one.few_watched;
    one.has_error_in_each = statuses->is_array;
    for (int at = 0; at < done; at++) {
        int place = which ? which[at] : at;
        if (plog_mpi_requests_look_up(one.watched, 1, &deferred->handles[place], &found) == PLOG_MPI_FOUND_NONE)
            continue;
        one.statuses = *statuses->argument + at;
        plog_mpi_watch_count(&one, call, result, 1, NULL);
        plog_mpi_requests_erase_freed(one.watched, 1, &handles[place]);
        if (call->intent) {
            call->intent->watched += found.watched;
            call->intent->watched_bytes += found.watched_bytes;
        }
    }
}

void plog_mpi_forget_deferred(const MPI_Request *handles) {
    const struct plog_mpi_deferred *deferred = plog_mpi_deferred;
    for (int at = 0; at < deferred->count; at++)
        if (handles[at] == MPI_REQUEST_NULL)
            plog_mpi_request_forget(deferred->handles[at]);
}
