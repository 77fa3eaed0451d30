/* Records the calls of the MPI wrappers. These never warn of misuse, since a run may start or stop in the middle of
 * one. */
#ifndef PLOG_EVENT_WRAPPED_H
#define PLOG_EVENT_WRAPPED_H

#include "event/budget.h"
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
    /* A poll may go untimed only if it is on a known path, and follows one that found nothing. If so, this counts it as
     * one that finds nothing, with plog_wrapped_count_untimed too, and sets its site. */
    bool (*polls)(struct plog_untimed_poll *poll, const void *caller, const void *frame, struct plog_thread *thread);
    /* Takes that back. */
    void (*unpolled)(struct plog_site *site);
    /* Such a poll was timed after all. `ticks` includes those of the polls that it stands for. */
    void (*timed)(struct plog_thread *thread, struct plog_site *site, int64_t ticks, int64_t now, bool has_found);
    /* An excluded poll has passed unheard. */
    void (*missed)(struct plog_thread *thread);
};

PLOG_ALWAYS_INLINE void plog_wrapped_count_untimed(struct plog_thread *thread, struct plog_node *node) {
    plog_budget_begin_untimed(thread, node);
    PLOG_OWNER_ADD(node->first_child->calls, 1);
}

/* There is one listener. Once it is set it stays, for calls in progress, and `on` says whether it hears new ones. */
void plog_wrapped_listen(const struct plog_mpi_listener *listener, bool on);
/* Null until the wrappers have seen MPI start. */
extern PLOG_HIDDEN _Atomic(const struct plog_mpi_world *) plog_wrapped_world;

void plog_wrapped_begin(struct plog_wrapped_call *call, PLogEvent event, PLogEvent counter, const void *caller,
                        const void *frame);
bool plog_wrapped_begin_untimed(struct plog_untimed_poll *poll, PLogEvent event, const void *caller, const void *frame);
void plog_wrapped_end_untimed(const struct plog_untimed_poll *poll, bool has_found);
void plog_wrapped_note(const struct plog_wrapped_call *call, const struct plog_record *record, bool is_late);
void plog_wrapped_moved(const struct plog_wrapped_call *call, const struct plog_transfer *transfer);
void plog_wrapped_end(const struct plog_wrapped_call *call, const struct plog_traffic *traffic);

#endif
