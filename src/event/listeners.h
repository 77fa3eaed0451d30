/* Listeners are optional recorders that are notified of begins and ends. While one is active, threads take the general
 * path, so the fast path needs no code for them. Only the timeline has its own fast path, in calls.h. */
#ifndef PLOG_EVENT_LISTENERS_H
#define PLOG_EVENT_LISTENERS_H

#include "event/budget.h"

/* Each hook may be null. It is called on the thread concerned, without the recorder's lock. Calls of `opened` and
 * `closed` are properly nested. */
struct plog_listener {
    void (*opened)(struct plog_thread *thread, struct plog_node *node, int64_t now);
    void (*closed)(struct plog_thread *thread, struct plog_node *node, int64_t now);
    /* Called when the thread may have paused, resumed or been reset, or its metrics are about to be read. */
    void (*catch_up)(struct plog_thread *thread);
    /* Only the listener that owns the trace buffers has these two. `noted` receives any other record of a thread; one
     * without a time gets the thread's latest clock reading. `defined` receives records that belong to no thread. */
    void (*noted)(struct plog_thread *thread, const struct plog_record *record);
    void (*defined)(const struct plog_record *record);
    /* Called once for each PLogReset. A listener that has no other hook leaves begin and end on the fast path. */
    void (*reset)(void);
};

/* These set up the listeners of the next run. Listeners are notified in the order in which they were added. */
void plog_listeners_clear(void);
void plog_listeners_add(const struct plog_listener *listener);
/* Returns the bits that the listeners add to each thread's mode. */
unsigned plog_listeners_mode(void);

void plog_listeners_tell(struct plog_thread *thread, struct plog_node *node, bool opened, int64_t now);
void plog_listeners_catch_up(struct plog_thread *thread);
void plog_listeners_reset(void);
void plog_listeners_note(struct plog_thread *thread, const struct plog_record *record);
void plog_listeners_define(const struct plog_record *record);
void plog_listeners_note_number(struct plog_thread *thread, enum plog_record_type type, int id, int64_t number);

/* Call this on the thread itself, without the recorder's lock. */
void plog_thread_release_attachments(struct plog_thread *thread);

static inline void plog_thread_open_and_notify(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    plog_thread_open(thread, node, now);
    if (PLOG_LOAD(thread->mode) & PLOG_MODE_HEARD && !node->countdown)
        plog_listeners_tell(thread, node, true, now);
}

static inline void plog_thread_close_and_notify(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    plog_budget_settle(thread, node, now);
    plog_thread_close(thread, node, now);
    if (PLOG_LOAD(thread->mode) & PLOG_MODE_HEARD && !node->countdown)
        plog_listeners_tell(thread, node, false, now);
}

#endif
