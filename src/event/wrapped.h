/* Records the calls of the MPI wrappers. These never warn of misuse, since a run may start or stop in the middle of
 * one. */
#ifndef PLOG_EVENT_WRAPPED_H
#define PLOG_EVENT_WRAPPED_H

#include "event/thread.h"
#include "schema/link.h"

/* Follows each wrapped call, and leaves the fast path on. A call has no node if it is excluded or paused. */
struct plog_mpi_listener {
    /* Returns the intent for the wrapper to fill in, or null. The other hooks run only for calls that have one.
     * The last three arguments are the wrapper's return address, its frame pointer and an address in its code. */
    struct plog_intent *(*began)(struct plog_thread *thread, const struct plog_node *node, const void *caller,
                                 const void *frame, const void *inside);
    void (*moved)(struct plog_intent *intent, const struct plog_transfer *transfer);
    void (*ended)(struct plog_intent *intent, const struct plog_node *node, const struct plog_traffic *traffic,
                  int64_t now);
};

/* There is one listener. Once it is set it stays, for calls in progress, and `on` says whether it hears new ones. */
void plog_wrapped_listen(const struct plog_mpi_listener *listener, bool on);
/* Null until the wrappers have seen MPI start. */
extern PLOG_HIDDEN _Atomic(const struct plog_mpi_world *) plog_wrapped_world;

void plog_wrapped_begin(struct plog_wrapped_call *call, PLogEvent event, PLogEvent counter, const void *caller,
                        const void *frame);
void plog_wrapped_note(const struct plog_wrapped_call *call, const struct plog_record *record, bool is_late);
void plog_wrapped_moved(const struct plog_wrapped_call *call, const struct plog_transfer *transfer);
void plog_wrapped_end(const struct plog_wrapped_call *call, const struct plog_traffic *traffic);

#endif
