#include "mpi/notes.h"

#include "mpi/communicators.h"

void plog_mpi_note(struct plog_mpi_how how, enum plog_record_type type, struct plog_note note, bool is_late) {
    if (how.request)
        note.request = (uintptr_t)*how.request;
    plog_mpi_link()->note(&how.call->recorded, &(struct plog_record){type, how.flags, 0, &note, sizeof note}, is_late);
}

static struct plog_note addressed(struct plog_mpi_how how, struct plog_mpi_envelope envelope) {
    return (struct plog_note){.comm = plog_mpi_comm_key(how.call, envelope.comm),
                              .peer = envelope.peer == MPI_ANY_SOURCE ? PLOG_NO_PEER : envelope.peer,
                              .tag = envelope.tag == MPI_ANY_TAG ? -1 : envelope.tag};
}

/* Returns true if the call needs no note. A request to MPI_PROC_NULL still gets one, so that the reader does not take
 * its start and completion for those of an unknown request. */
static bool goes_nowhere(struct plog_mpi_how *how, struct plog_mpi_envelope *envelope) {
    if (envelope->peer != MPI_PROC_NULL)
        return false;
    how->flags |= PLOG_NOTE_CANCELLED;
    envelope->peer = MPI_ANY_SOURCE;
    return !how->request;
}

void plog_mpi_note_send(struct plog_mpi_how how, struct plog_mpi_envelope envelope) {
    if (goes_nowhere(&how, &envelope))
        return;
    struct plog_note note = addressed(how, envelope);
    note.sent = plog_mpi_whole_bytes(envelope.count, envelope.type);
    plog_mpi_note(how, PLOG_RECORD_SEND, note, false);
}

void plog_mpi_note_posted_receive(struct plog_mpi_how how, struct plog_mpi_envelope envelope) {
    if (goes_nowhere(&how, &envelope))
        return;
    struct plog_note note = addressed(how, envelope);
    note.received = plog_mpi_whole_bytes(envelope.count, envelope.type);
    plog_mpi_note(how, PLOG_RECORD_RECEIVE, note, false);
}

static struct plog_note arrival(uint64_t comm, const MPI_Status *status) {
    if (status->MPI_SOURCE == MPI_PROC_NULL || status->MPI_SOURCE == MPI_ANY_SOURCE)
        return (struct plog_note){.comm = comm, .peer = PLOG_NO_PEER};
    return (struct plog_note){comm, 0, 0, (int64_t)plog_mpi_bytes_in(status), status->MPI_SOURCE, status->MPI_TAG};
}

void plog_mpi_note_arrival(struct plog_mpi_call *call, MPI_Comm comm, const MPI_Status *status) {
    if (status->MPI_SOURCE != MPI_PROC_NULL)
        plog_mpi_note((struct plog_mpi_how){.call = call}, PLOG_RECORD_RECEIVE,
                      arrival(plog_mpi_comm_key(call, comm), status), true);
}

void plog_mpi_note_probe(struct plog_mpi_call *call, MPI_Comm comm, const MPI_Message *message,
                         const MPI_Status *status) {
    if (status->MPI_SOURCE == MPI_PROC_NULL)
        return;
    struct plog_note note = arrival(plog_mpi_comm_key(call, comm), status);
    note.request = message ? (uintptr_t)*message : 0;
    plog_mpi_note((struct plog_mpi_how){call, message ? 0 : PLOG_NOTE_SEEN, NULL}, PLOG_RECORD_MATCH, note, true);
}

void plog_mpi_note_matched_receive(struct plog_mpi_how how, MPI_Message message, const MPI_Status *status) {
    const struct plog_note posted = {.comm = (uintptr_t)message, .peer = PLOG_NO_PEER, .tag = -1};
    how.flags |= PLOG_NOTE_MATCHED;
    if (message != MPI_MESSAGE_NO_PROC)
        plog_mpi_note(how, PLOG_RECORD_RECEIVE, status ? arrival(posted.comm, status) : posted, status != NULL);
}

void plog_mpi_note_starts(struct plog_mpi_call *call, int count, const MPI_Request *handles) {
    for (int at = 0; at < count; at++)
        plog_mpi_note((struct plog_mpi_how){call, 0, &handles[at]}, PLOG_RECORD_START, (struct plog_note){0}, false);
}

void plog_mpi_note_completions(struct plog_mpi_how how, const struct plog_mpi_watch *watch, int result, int done,
                               const int *which) {
    for (int at = 0; at < done; at++) {
        const struct plog_mpi_watched *request = &watch->watched[which ? which[at] : at];
        const MPI_Status *status = watch->statuses ? &watch->statuses[at] : NULL;
        int error = status && plog_mpi_watch_tells_errors(watch, result) ? status->MPI_ERROR : MPI_SUCCESS;
        if (request->handle == (uintptr_t)MPI_REQUEST_NULL || error == MPI_ERR_PENDING)
            continue;
        /* MPI defines the source, tag and size in a status only for a receive. */
        bool has_arrived = status && request->receives && request->posted_bytes < 0;
        struct plog_note note = has_arrived ? arrival(0, status) : (struct plog_note){.peer = PLOG_NO_PEER};
        bool has_failed = error != MPI_SUCCESS || (has_arrived && plog_mpi_was_cancelled(status));
        note.request = request->handle;
        plog_mpi_note((struct plog_mpi_how){how.call, how.flags | (has_failed ? PLOG_NOTE_CANCELLED : 0), NULL},
                      PLOG_RECORD_DONE, note, true);
    }
}

void plog_mpi_note_free(struct plog_mpi_call *call, const struct plog_mpi_watch *watch) {
    if (watch->count)
        plog_mpi_note((struct plog_mpi_how){call, PLOG_NOTE_FREED, NULL}, PLOG_RECORD_DONE,
                      (struct plog_note){.request = watch->watched[0].handle, .peer = PLOG_NO_PEER}, true);
}
