#include "event/listeners.h"

#include <errno.h>
#include <stdlib.h>

/* One notification in this many is timed. The number is odd, so that both begins and ends are sampled. */
enum { EDGES_PER_TIMING = 31 };
/* In nanoseconds. A longer sample means that the thread was descheduled, so it is not representative and is dropped. */
static const uint64_t longest_timing = 100000;

/* These are atomic because a thread may still be inside a call from the previous run. The list ends with null. */
enum { MAX_LISTENERS = 64 };
static _Atomic(const struct plog_listener *) listeners[MAX_LISTENERS + 1], tracer;
static _Atomic unsigned mode;

void plog_listeners_clear(void) {
    for (int at = 0; at < MAX_LISTENERS; at++)
        PLOG_STORE(listeners[at], NULL);
    PLOG_STORE(tracer, NULL);
    mode = 0;
}

void plog_listeners_add(const struct plog_listener *listener) {
    int at = 0;
    while (PLOG_LOAD(listeners[at]))
        at++;
    PLOG_RELEASE(listeners[at], listener);
    if (listener->noted)
        PLOG_RELEASE(tracer, listener);
    if (listener->opened || listener->closed || listener->catch_up)
        mode |= listener->noted ? PLOG_MODE_TRACED : PLOG_MODE_LISTENED;
}

unsigned plog_listeners_mode(void) {
    return mode;
}

void plog_listeners_tell(struct plog_thread *thread, struct plog_node *node, bool opened, int64_t now) {
    int error_number = errno;
    uint64_t start = ++thread->edges % EDGES_PER_TIMING == 0 ? plog_clock_monotonic() : 0;
    const struct plog_listener *listener;
    for (int at = 0; (listener = PLOG_ACQUIRE(listeners[at])); at++)
        if (opened ? listener->opened : listener->closed)
            (opened ? listener->opened : listener->closed)(thread, node, now);
    uint64_t timing = start ? plog_clock_monotonic() - start : 0;
    if (timing > 0 && timing < longest_timing)
        PLOG_OWNER_ADD(thread->listening_nanoseconds, timing * EDGES_PER_TIMING);
    errno = error_number;
}

void plog_listeners_catch_up(struct plog_thread *thread) {
    if (!thread || !(PLOG_LOAD(thread->mode) & PLOG_MODE_HEARD))
        return;
    int error_number = errno;
    const struct plog_listener *listener;
    for (int at = 0; (listener = PLOG_ACQUIRE(listeners[at])); at++)
        if (listener->catch_up)
            listener->catch_up(thread);
    errno = error_number;
}

void plog_listeners_reset(void) {
    const struct plog_listener *listener;
    for (int at = 0; (listener = PLOG_ACQUIRE(listeners[at])); at++)
        if (listener->reset)
            listener->reset();
}

void plog_listeners_note(struct plog_thread *thread, const struct plog_record *record) {
    const struct plog_listener *timeline = PLOG_ACQUIRE(tracer);
    if (!thread || !plog_thread_is_traced(thread) || !timeline)
        return;
    int error_number = errno;
    timeline->noted(thread, record);
    errno = error_number;
}

void plog_listeners_define(const struct plog_record *record) {
    const struct plog_listener *timeline = PLOG_ACQUIRE(tracer);
    if (timeline)
        timeline->defined(record);
}

void plog_listeners_note_number(struct plog_thread *thread, enum plog_record_type type, int id, int64_t number) {
    plog_listeners_note(thread, &(struct plog_record){type, id, 0, &number, sizeof number});
}

void plog_thread_release_attachments(struct plog_thread *thread) {
    int error_number = errno;
    for (struct plog_attachment *attachment; thread && (attachment = thread->attachments);) {
        thread->attachments = attachment->next;
        if (attachment->type->stop)
            attachment->type->stop(attachment);
        free(attachment);
    }
    errno = error_number;
}
