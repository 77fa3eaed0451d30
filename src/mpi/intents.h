/* Tells the library's MPI listener what a call is about to do. Unlike notes, intents are made before the call, so that
 * they are there if it hangs. Their arguments may therefore be invalid, and the error is left for the call to raise. */
#ifndef PLOG_MPI_INTENTS_H
#define PLOG_MPI_INTENTS_H

#include "mpi/communicators.h"
#include "mpi/notes.h"

/* A persistent request may outlast the run in which it is made, so it gets its transfer even if no one listens. */
PLOG_MPI_INLINE struct plog_intent *plog_mpi_intent_for(struct plog_mpi_how how) {
    struct plog_mpi_call *call = how.call;
    if (!call->intent && how.flags & PLOG_NOTE_PREPARED)
        *(call->intent = &call->unheard) = (struct plog_intent){0};
    return call->intent;
}

PLOG_MPI_INLINE void plog_mpi_may_wait(const struct plog_mpi_call *call, enum plog_waiting waiting) {
    if (call->intent)
        call->intent->waiting = waiting;
}

PLOG_MPI_INLINE void plog_mpi_intend(struct plog_mpi_how how, enum plog_direction direction,
                                     struct plog_mpi_envelope envelope) {
    struct plog_intent *intent = plog_mpi_intent_for(how);
    struct plog_mpi_comm *comm = intent && envelope.peer != MPI_PROC_NULL ? plog_mpi_comm_of(envelope.comm) : NULL;
    if (!comm)
        return;
    struct plog_transfer *transfer = &intent->transfers[intent->count++];
    transfer->comm = &comm->shared;
    transfer->direction = direction;
    transfer->peer = plog_mpi_world_rank(comm, envelope.peer);
    transfer->tag = envelope.tag == MPI_ANY_TAG ? PLOG_ANY : envelope.tag;
    transfer->bytes = plog_mpi_bytes(envelope.count, envelope.type);
    if (how.request || how.flags & PLOG_NOTE_BUFFERED)
        return;
    if (direction == PLOG_SENDING)
        intent->waiting = PLOG_WAITS_TO_SEND;
    else
        intent->waiting = intent->count > 1 ? PLOG_WAITS_TO_EXCHANGE : PLOG_WAITS_TO_RECEIVE;
}

/* Collectives are numbered even if no one listens, because ranks start and pause their runs at different times. A
 * negative `count` means that the size is not known. */
void plog_mpi_intend_collective(struct plog_mpi_how how, MPI_Comm handle, enum plog_operation operation,
                                MPI_Count count, MPI_Datatype type);

/* `posted` is the receive as it was posted, and may be null. */
void plog_mpi_tell_arrival(const struct plog_mpi_call *call, const struct plog_transfer *posted,
                           const MPI_Status *status);

/* Call this after a blocking receive. */
PLOG_MPI_INLINE void plog_mpi_count_arrival(const struct plog_mpi_call *call, const MPI_Status *status) {
    const struct plog_intent *intent = call->intent;
    if (intent && intent->counts_arrivals)
        plog_mpi_tell_arrival(call, intent->count ? &intent->transfers[intent->count - 1] : NULL, status);
}

#endif
