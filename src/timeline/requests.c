#include "timeline/requests.h"

enum role { ACTIVE, PERSISTENT, MATCHED };

struct request {
    enum plog_entry_type type; /* SEND, POST or COLLECTIVE. */
    struct plog_message message;
    int thread;
    int64_t pauses;
};

struct step {
    struct plog_requests *requests;
    struct plog_timeline *timeline;
    struct plog_note note;
    int flags;
    struct plog_entry *entry;
    struct plog_message *message;
};

const char *plog_operation_name(enum plog_operation operation) {
    static const char *const names[PLOG_OPERATIONS] = {"barrier",
                                                       "bcast",
                                                       "scatter",
                                                       "scatterv",
                                                       "gather",
                                                       "gatherv",
                                                       "allgather",
                                                       "allgatherv",
                                                       "alltoall",
                                                       "alltoallv",
                                                       "reduce",
                                                       "allreduce",
                                                       "reduce_scatter_block",
                                                       "reduce_scatter",
                                                       "scan",
                                                       "exscan",
                                                       "neighbourhood"};
    return names[operation];
}

static struct plog_queue_key key_of(enum role role, uint64_t handle) {
    return (struct plog_queue_key){{handle, role}};
}

static bool take(const struct step *step, enum role role, uint64_t handle, struct request *request) {
    const struct request *first = plog_queues_first(&step->requests->by_handle, key_of(role, handle));
    if (first && request)
        *request = *first;
    plog_queues_drop_first(&step->requests->by_handle, key_of(role, handle));
    return first != NULL;
}

/* Sends that are over at once all get one handle, so a handle has a queue. But one that is still here from before a
 * pause, or as this thread's receive, has ended unseen. */
static void keep(const struct step *step, enum role role) {
    struct plog_queues *queues = &step->requests->by_handle;
    const struct plog_queue_key key = key_of(role, step->note.request);
    for (const struct request *old; (old = plog_queues_first(queues, key));) {
        bool is_own_receive = old->type == PLOG_ENTRY_POST && old->thread == step->entry->thread &&
                              !(old->message.flags & PLOG_NOTE_CANCELLED);
        if (role != PERSISTENT && old->pauses == step->requests->pauses && !is_own_receive)
            break;
        plog_queues_drop_first(queues, key);
    }
    struct request *request = plog_queues_add(queues, key, sizeof *request);
    if (plog_timeline_needs(step->timeline, request))
        *request = (struct request){step->entry->type, *step->message, step->entry->thread, step->requests->pauses};
}

static void address(const struct step *step) {
    struct plog_message *message = step->message;
    const struct plog_comm *comm = message->comm;
    message->place = step->note.peer < PLOG_ROOT_IS_IN_OWN_GROUP ? PLOG_NO_PEER : step->note.peer;
    message->peer =
        comm ? plog_group_member(plog_comm_peers(comm, step->entry->rank->head.rank), message->place) : PLOG_NO_PEER;
    if (message->peer >= step->entry->rank->head.world_size)
        message->peer = PLOG_NO_PEER;
    message->tag = step->note.tag;
    message->sent = step->note.sent;
    message->received = step->note.received;
}

/* A request that goes to no peer is followed, but gives no entry. */
static bool activate(const struct step *step) {
    bool is_real = !(step->message->flags & PLOG_NOTE_CANCELLED);
    step->message->request = is_real ? ++step->requests->count : 0;
    keep(step, ACTIVE);
    return is_real;
}

static bool begin(const struct step *step, enum plog_entry_type type) {
    struct plog_message *message = step->message;
    struct request match = {0};
    message->comm = plog_comms_find(&step->timeline->comms, step->note.comm);
    if (step->flags & PLOG_NOTE_MATCHED)
        message->comm = take(step, MATCHED, step->note.comm, &match) ? match.message.comm : NULL;
    step->entry->type = message->comm ? type : PLOG_ENTRY_UNKNOWN_START;
    if (!message->comm)
        return true;
    address(step);
    if (step->flags & PLOG_NOTE_PREPARED)
        keep(step, PERSISTENT);
    return !(step->flags & PLOG_NOTE_PREPARED) && (!(step->flags & PLOG_NOTE_POSTED) || activate(step));
}

static bool start(const struct step *step) {
    const struct request *prepared =
        plog_queues_first(&step->requests->by_handle, key_of(PERSISTENT, step->note.request));
    step->entry->type = prepared ? prepared->type : PLOG_ENTRY_UNKNOWN_START;
    if (prepared)
        *step->message = prepared->message;
    return !prepared || activate(step);
}

static bool finish(const struct step *step) {
    struct request request;
    bool is_freed = step->flags & PLOG_NOTE_FREED;
    bool is_persistent = plog_queues_first(&step->requests->by_handle, key_of(PERSISTENT, step->note.request));
    if (is_freed)
        take(step, PERSISTENT, step->note.request, NULL);
    step->entry->type = PLOG_ENTRY_UNKNOWN_COMPLETE;
    if (!take(step, ACTIVE, step->note.request, &request))
        return !is_freed && !is_persistent;
    *step->message = request.message;
    bool has_arrived = request.type == PLOG_ENTRY_POST && !is_freed && !(step->flags & PLOG_NOTE_CANCELLED);
    if (has_arrived && !(request.message.flags & PLOG_NOTE_EXCHANGE))
        address(step);
    if (is_freed || (step->flags & PLOG_NOTE_CANCELLED))
        step->entry->type = is_freed ? PLOG_ENTRY_FREE : PLOG_ENTRY_CANCEL;
    else
        step->entry->type = has_arrived ? PLOG_ENTRY_RECEIVE : PLOG_ENTRY_COMPLETE;
    return request.message.request != 0;
}

bool plog_requests_follow(struct plog_requests *requests, struct plog_timeline *timeline,
                          const struct plog_record *record, struct plog_entry *entry, struct plog_message *message) {
    struct step step = {requests, timeline, {0}, record->id & ((1 << PLOG_NOTE_OPERATION_SHIFT) - 1), entry, message};
    memcpy(&step.note, record->payload, sizeof step.note);
    *message = (struct plog_message){.flags = step.flags,
                                     .is_collective = record->type == PLOG_RECORD_COLLECTIVE,
                                     .operation = (enum plog_operation)(record->id >> PLOG_NOTE_OPERATION_SHIFT)};
    switch (record->type) {
    case PLOG_RECORD_SEND:
        return begin(&step, PLOG_ENTRY_SEND);
    case PLOG_RECORD_RECEIVE:
        return begin(&step,
                     step.flags & (PLOG_NOTE_POSTED | PLOG_NOTE_PREPARED) ? PLOG_ENTRY_POST : PLOG_ENTRY_RECEIVE);
    case PLOG_RECORD_COLLECTIVE:
        return begin(&step, PLOG_ENTRY_COLLECTIVE);
    case PLOG_RECORD_START:
        return start(&step);
    case PLOG_RECORD_DONE:
        return finish(&step);
    default:
        entry->type = PLOG_ENTRY_RECEIVE;
        message->comm = plog_comms_find(&timeline->comms, step.note.comm);
        keep(&step, MATCHED);
        return false;
    }
}
