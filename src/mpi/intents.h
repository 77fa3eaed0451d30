/* Tells the library's MPI listener what a call is about to do. Unlike notes, intents are made before the call, so that
 * they are there if it hangs. Their arguments may therefore be invalid, so MPI is asked nothing about them. */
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

PLOG_MPI_INLINE struct plog_mpi_comm *plog_mpi_comm_for(struct plog_mpi_call *call, MPI_Comm handle) {
    struct plog_mpi_comm *comm = plog_mpi_comm_known(handle);
    if (PLOG_UNLIKELY(!comm))
        call->unknown_comm = handle;
    return comm;
}

PLOG_MPI_INLINE void plog_mpi_may_wait(const struct plog_mpi_call *call, enum plog_waiting waiting) {
    if (call->intent)
        call->intent->waiting = waiting;
}

/* A test of requests that are all null or inactive succeeds, but is no progress. */
PLOG_MPI_INLINE void plog_mpi_end_poll(const struct plog_mpi_call *call, bool is_over) {
    if (call->intent && is_over && !(call->intent->watch && call->intent->watched == 0))
        call->intent->waiting = PLOG_NEVER_WAITS;
}

/* Returns 1 if there is a transfer, and 0 if not. */
PLOG_MPI_INLINE int plog_mpi_describe(struct plog_transfer *transfer, struct plog_mpi_comm *comm,
                                      enum plog_direction direction, const struct plog_mpi_envelope *envelope) {
    if (!envelope || envelope->peer == MPI_PROC_NULL)
        return 0;
    transfer->comm = &comm->shared;
    transfer->direction = direction;
    transfer->peer = plog_mpi_world_rank(comm, envelope->peer);
    transfer->tag = envelope->tag == MPI_ANY_TAG ? PLOG_ANY : envelope->tag;
    transfer->bytes = plog_mpi_known_bytes(envelope->count, envelope->type);
    transfer->elements = envelope->count;
    return 1;
}

/* Either envelope may be null. */
PLOG_MPI_INLINE void plog_mpi_intend(struct plog_mpi_how how, const struct plog_mpi_envelope *send,
                                     const struct plog_mpi_envelope *receive) {
    struct plog_intent *intent = plog_mpi_intent_for(how);
    struct plog_mpi_comm *comm = intent ? plog_mpi_comm_for(how.call, (send ? send : receive)->comm) : NULL;
    if (!comm)
        return;
    int sends = plog_mpi_describe(intent->transfers, comm, PLOG_SENDING, send);
    int receives = plog_mpi_describe(intent->transfers + sends, comm, PLOG_RECEIVING, receive);
    intent->count = sends + receives;
    how.call->last_type = (receive && (receives || !send) ? receive : send)->type;
    if (how.request || how.flags & PLOG_NOTE_BUFFERED || sends + receives == 0)
        return;
    intent->waiting = !receives ? PLOG_WAITS_TO_SEND : sends ? PLOG_WAITS_TO_EXCHANGE : PLOG_WAITS_TO_RECEIVE;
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
