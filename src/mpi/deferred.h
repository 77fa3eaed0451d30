/* Lets a Wait or Test call copy its handles, and look up only the requests that it then completes. That is possible
 * only below MPI_THREAD_MULTIPLE, where no other thread can be given a freed handle meanwhile. */
#ifndef PLOG_MPI_DEFERRED_H
#define PLOG_MPI_DEFERRED_H

#include "mpi/completion.h"

#include <string.h>

/* Returns false if the call cannot be deferred. */
bool plog_mpi_make_room_to_defer(int count);

PLOG_MPI_INLINE bool plog_mpi_can_defer(int count, const MPI_Request *handles) {
    const struct plog_mpi_deferred *deferred = PLOG_LOAD(plog_mpi_deferred);
    return handles && count >= 0 &&
           (PLOG_LIKELY(deferred && count <= deferred->capacity) || plog_mpi_make_room_to_defer(count));
}

/* Call this before the MPI call. If the program ignores the statuses, it substitutes its own. */
PLOG_MPI_INLINE void plog_mpi_defer_now(int count, const MPI_Request *handles,
                                        const struct plog_mpi_statuses *statuses) {
    enum { WORTH_A_CALL = 8 };
    struct plog_mpi_deferred *deferred = PLOG_LOAD(plog_mpi_deferred);
    deferred->count = count;
    if (count > WORTH_A_CALL)
        memcpy(deferred->handles, handles, (size_t)count * sizeof(MPI_Request));
    else
        for (int at = 0; at < count && at < WORTH_A_CALL; at++)
            ((volatile MPI_Request *)deferred->handles)[at] = handles[at];
    if (*statuses->argument == statuses->ignore)
        *statuses->argument = deferred->statuses;
}

PLOG_MPI_INLINE bool plog_mpi_defer(int count, const MPI_Request *handles, const struct plog_mpi_statuses *statuses) {
    if (!plog_mpi_can_defer(count, handles))
        return false;
    plog_mpi_defer_now(count, handles, statuses);
    return true;
}

/* Status n belongs to request `which[n]`, or to request n if `which` is null. */
void plog_mpi_count_deferred(struct plog_mpi_call *call, const MPI_Request *handles,
                             const struct plog_mpi_statuses *statuses, int result, int done, const int *which);
/* After a call that has failed, this forgets the requests that it freed. */
void plog_mpi_forget_deferred(const MPI_Request *handles);

#endif
