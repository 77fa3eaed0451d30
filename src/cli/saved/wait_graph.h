/* Works out from a job's snapshots which rank each stuck rank is waiting for. */
#ifndef PLOG_CLI_SAVED_WAIT_GRAPH_H
#define PLOG_CLI_SAVED_WAIT_GRAPH_H

#include "profile/json/format.h"

struct plog_waiter {
    const struct plog_snapshot_mark *mark;
    struct plog_position *position;
    bool is_at_end; /* It is in MPI_Finalize or PLogFinalize, or past it. */
    bool is_quiet;  /* It has completed no MPI call for long. */
    bool is_stuck;  /* And it is in one. */
    /* The transfer that holds it up, and the rank on which that depends. Either may be unknown. */
    const struct plog_pending *pending;
    int awaited_rank;
    struct plog_waiter *awaited; /* Null also if that rank has no snapshot. */
    /* Following the waits leads to this rank, which waits for none, or which is the lowest of a cycle. */
    struct plog_waiter *root;
    bool is_visited, is_in_cycle;
    int followers; /* How many stuck ranks have it as their root. */
};

/* The waiters are sorted by world rank. */
void plog_link_waiters(struct plog_waiter *waiters, int count);

/* What may differ between a send and its receive. */
struct plog_leniency {
    bool any_tag, any_comm;
};
/* Returns the other rank's transfer that would pair with this one, or null. One that is not started is returned last.
 */
const struct plog_pending *plog_find_counterpart(const struct plog_waiter *waiter, const struct plog_pending *pending,
                                                 const struct plog_waiter *other, struct plog_leniency leniency);

/* The messages that one rank has posted for another, and that no completed receive has taken. */
struct plog_backlog {
    bool is_known;
    double messages;
    int last_tag;
};
struct plog_backlog plog_backlog_of(const struct plog_waiter *sender, const struct plog_waiter *receiver);
/* Returns how many collectives the rank has begun on the communicator, or -1 if it is no member. */
double plog_collectives_on(const struct plog_waiter *waiter, uint64_t comm);

#endif
