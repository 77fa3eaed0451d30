#include "cli/saved/wait_graph.h"

#include <stdlib.h>
#include <string.h>

static int compare_rank(const void *rank, const void *waiter) {
    return *(const int *)rank - ((const struct plog_waiter *)waiter)->position->world_rank;
}

static bool accepts(int wanted, int given) {
    return wanted == PLOG_ANY || wanted == given;
}

const struct plog_pending *plog_find_counterpart(const struct plog_waiter *waiter, const struct plog_pending *pending,
                                                 const struct plog_waiter *other, struct plog_leniency leniency) {
    const struct plog_pending *found = NULL;
    bool sends = pending->direction == PLOG_SENDING;
    PLOG_EACH (const struct plog_pending, theirs, other->position->pending) {
        const struct plog_pending *send = sends ? pending : theirs, *receive = sends ? theirs : pending;
        if (send->direction == PLOG_SENDING && receive->direction == PLOG_RECEIVING &&
            accepts(theirs->peer, waiter->position->world_rank) &&
            (leniency.any_tag || accepts(receive->tag, send->tag)) &&
            (leniency.any_comm || send->comm == receive->comm) && (!found || found->state == PLOG_NOT_STARTED))
            found = theirs;
    }
    return found;
}

static struct plog_peer_count count_of(const struct plog_waiter *waiter, const struct plog_waiter *peer) {
    PLOG_EACH (const struct plog_peer_count, count, waiter->position->peers)
        if (count->rank == peer->position->world_rank)
            return *count;
    return (struct plog_peer_count){0};
}

struct plog_backlog plog_backlog_of(const struct plog_waiter *sender, const struct plog_waiter *receiver) {
    struct plog_peer_count sent = count_of(sender, receiver);
    return (struct plog_backlog){sender->position->has_all_peers && receiver->position->has_all_peers,
                                 sent.sent - count_of(receiver, sender).received, sent.last_tag};
}

double plog_collectives_on(const struct plog_waiter *waiter, uint64_t comm) {
    PLOG_EACH (const struct plog_comm_count, count, waiter->position->comms)
        if (count->comm == comm)
            return count->collectives;
    return -1;
}

struct graph {
    struct plog_waiter *waiters;
    int count;
    /* Most ranks of a large job are in one collective, so its answer is kept. */
    const struct plog_pending *last_collective;
    const char *last_call;
    struct plog_waiter *last_absent;
};

static bool is_same_collective(const struct plog_pending *one, const struct plog_pending *other) {
    return other->direction == PLOG_COLLECTING && one->comm == other->comm && one->number == other->number;
}

/* Returns the call with which the rank takes part in the collective, or null. */
static const char *call_for(const struct plog_waiter *waiter, const struct plog_pending *collective) {
    PLOG_EACH (const struct plog_pending, pending, waiter->position->pending)
        if (is_same_collective(collective, pending))
            return *pending->origin ? pending->origin : waiter->position->call;
    return NULL;
}

/* A member that has not come is the likeliest, then one that came with another call, and then one that has left. */
static struct plog_waiter *find_absent(struct graph *graph, const struct plog_waiter *waiter,
                                       const struct plog_pending *collective) {
    const char *own_call = call_for(waiter, collective);
    if (graph->last_collective && is_same_collective(collective, graph->last_collective) &&
        own_call == graph->last_call)
        return graph->last_absent;
    enum { PRESENT, HAS_LEFT, IN_OTHER_CALL, HAS_NOT_COME } worst = PRESENT, state;
    *graph = (struct graph){graph->waiters, graph->count, collective, own_call, NULL};
    for (struct plog_waiter *member = graph->waiters; member < graph->waiters + graph->count; member++) {
        double begun = plog_collectives_on(member, collective->comm);
        const char *call = call_for(member, collective);
        state = begun < 0                     ? PRESENT
                : begun < collective->number  ? HAS_NOT_COME
                : !call                       ? HAS_LEFT
                : strcmp(call, own_call) != 0 ? IN_OTHER_CALL
                                              : PRESENT;
        graph->last_absent = state > worst ? member : graph->last_absent;
        worst = state > worst ? state : worst;
    }
    return graph->last_absent;
}

/* A call on several requests does not show which are complete, so each is rated and the highest is taken. Where there
 * is doubt, a peer that is still at work is the likelier cause. */
enum suspicion { NONE, UNDER_WAY, MAY_BE_BUFFERED, PERHAPS_DELIVERED, PERHAPS_UNANSWERED, PEER_AT_WORK, UNANSWERED };

static enum suspicion rate_message(const struct plog_waiter *waiter, const struct plog_pending *pending,
                                   const struct plog_waiter *peer) {
    const struct plog_pending *counterpart =
        peer ? plog_find_counterpart(waiter, pending, peer, (struct plog_leniency){0}) : NULL;
    bool sends = pending->direction == PLOG_SENDING;
    if (counterpart && counterpart->state != PLOG_NOT_STARTED)
        return UNDER_WAY;
    struct plog_backlog backlog =
        peer ? plog_backlog_of(sends ? waiter : peer, sends ? peer : waiter) : (struct plog_backlog){0};
    bool is_all_received = backlog.is_known && backlog.messages <= 0;
    if (sends && *pending->origin && is_all_received)
        return UNDER_WAY;
    /* MPI_Waitany and its kin need only one of their requests. */
    bool needs_all = !strstr(waiter->position->call, "any") && !strstr(waiter->position->call, "some");
    if (!sends && is_all_received && needs_all)
        return UNANSWERED;
    if (peer ? !peer->is_stuck && !peer->is_at_end : pending->peer == PLOG_ANY)
        return PEER_AT_WORK;
    if (sends)
        return MAY_BE_BUFFERED;
    return !is_all_received && backlog.is_known && accepts(pending->tag, backlog.last_tag) ? PERHAPS_DELIVERED
                                                                                           : PERHAPS_UNANSWERED;
}

static void link_waiter(struct graph *graph, struct plog_waiter *waiter) {
    enum suspicion worst = NONE;
    PLOG_EACH (const struct plog_pending, pending, waiter->position->pending) {
        if (pending->state != PLOG_AWAITED)
            continue;
        bool is_collective = pending->direction == PLOG_COLLECTING;
        struct plog_waiter *peer =
            is_collective ? find_absent(graph, waiter, pending)
                          : bsearch(&pending->peer, graph->waiters, (size_t)graph->count, sizeof *peer, compare_rank);
        enum suspicion suspicion = !is_collective ? rate_message(waiter, pending, peer) : peer ? UNANSWERED : UNDER_WAY;
        if (suspicion <= worst)
            continue;
        worst = suspicion;
        waiter->pending = pending;
        /* Two ranks whose transfer is under way do not block each other, unless one is not in MPI to move it. */
        bool is_blocked = suspicion > UNDER_WAY || (peer && !*peer->position->call);
        waiter->awaited = is_blocked ? peer : NULL;
        waiter->awaited_rank = !is_blocked ? PLOG_ANY : peer ? peer->position->world_rank : pending->peer;
    }
}

/* Each rank waits for at most one other, so its waits end at one rank or in one cycle. */
static void find_root(struct plog_waiter *start) {
    struct plog_waiter *at = start;
    for (; !at->root && !at->is_visited && at->awaited; at = at->awaited)
        at->is_visited = true;
    struct plog_waiter *root = at->root ? at->root : at;
    for (struct plog_waiter *member = at->root ? NULL : at->awaited; member && member != at; member = member->awaited)
        root = member < root ? member : root;
    for (at = start; at && !at->root; at = at->awaited)
        at->root = root;
}

void plog_link_waiters(struct plog_waiter *waiters, int count) {
    struct graph graph = {waiters, .count = count};
    for (struct plog_waiter *waiter = waiters; waiter < waiters + count; waiter++) {
        waiter->awaited_rank = PLOG_ANY;
        if (waiter->is_stuck)
            link_waiter(&graph, waiter);
    }
    for (struct plog_waiter *waiter = waiters; waiter < waiters + count; waiter++) {
        find_root(waiter);
        waiter->root->followers += waiter->is_stuck;
    }
}
