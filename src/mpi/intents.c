#include "mpi/intents.h"

static enum plog_waiting waiting_in(enum plog_operation operation) {
    switch (operation) {
    case PLOG_BCAST:
    case PLOG_SCATTER:
    case PLOG_SCATTERV:
        return PLOG_WAITS_FOR_ROOT;
    case PLOG_GATHER:
    case PLOG_GATHERV:
    case PLOG_REDUCE:
    case PLOG_SCAN:
    case PLOG_EXSCAN:
        return PLOG_WAITS_AT_ROOT;
    case PLOG_ALLTOALLV: /* A rank that exchanges nothing may leave at once. */
    case PLOG_NEIGHBOURHOOD:
        return PLOG_WAITS_TO_EXCHANGE;
    default:
        return PLOG_WAITS_FOR_ALL;
    }
}

void plog_mpi_intend_collective(struct plog_mpi_how how, MPI_Comm handle, enum plog_operation operation,
                                MPI_Count count, MPI_Datatype type) {
    struct plog_mpi_comm *comm = plog_mpi_comm_for(how.call, handle);
    if (!comm || comm->shared.members == 1)
        return;
    uint64_t number = PLOG_LOAD(comm->shared.collectives) + 1;
    PLOG_STORE(comm->shared.collectives, number);
    struct plog_intent *intent = how.call->intent;
    if (!intent || how.flags & PLOG_NOTE_PREPARED)
        return;
    /* On an intercommunicator, some ranks may pass any count and type. */
    int64_t bytes = count < 0 || comm->peers < comm->shared.members ? -1 : plog_mpi_known_bytes(count, type);
    intent->transfers[intent->count++] =
        (struct plog_transfer){&comm->shared, PLOG_COLLECTING, PLOG_ANY, PLOG_ANY, bytes, .number = number};
    if (!how.request)
        intent->waiting = waiting_in(operation);
}

/* Any other communicator may have been freed by now, so a wildcard's source is known only in MPI_COMM_WORLD. */
void plog_mpi_tell_arrival(const struct plog_mpi_call *call, const struct plog_transfer *posted,
                           const MPI_Status *status) {
    struct plog_transfer arrival = {.direction = PLOG_RECEIVING, .peer = PLOG_ANY};
    if (status->MPI_SOURCE == MPI_PROC_NULL || status->MPI_SOURCE == MPI_ANY_SOURCE)
        return;
    if (posted && posted->comm)
        arrival.peer = posted->comm == &plog_mpi_world_comm.shared ? status->MPI_SOURCE : posted->peer;
    plog_mpi_link()->moved(&call->recorded, &arrival);
}
