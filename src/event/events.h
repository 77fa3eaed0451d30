/* The registries of events and classes, and which events are switched off. They outlive a run. */
#ifndef PLOG_EVENT_EVENTS_H
#define PLOG_EVENT_EVENTS_H

#include "base/array.h"
#include "base/registry.h"

enum { PLOG_MAX_EVENTS = 1000000 };

extern PLOG_HIDDEN struct plog_registry plog_events;
extern PLOG_HIDDEN struct plog_registry plog_classes;

/* Nonzero for an event that may be off. The array has its full size from the start, so that a begin reads it
 * without a lock or an indirection. Only the pages of registered events are ever touched. */
extern PLOG_HIDDEN _Atomic unsigned char plog_event_off[PLOG_MAX_EVENTS + 1];

/* The reasons, of which the last holds only in some stages. */
enum { PLOG_DEACTIVATED = 1, PLOG_EXCLUDED = 2, PLOG_PUSHED_OFF = 4, PLOG_OFF_IN_SOME_STAGE = 8 };

struct plog_event {
    int64_t deactivations; /* The depth of PLogEventDeactivatePush. */
    int inactive_stages;
    PLogClass event_class;
    PLogKind kind;
    bool wrapped; /* The MPI wrappers time a call of this name. */
};

static inline bool plog_event_exists(PLogEvent event) {
    return event > 0 && plog_registry_has(&plog_events, event);
}

struct plog_thread;
bool plog_event_is_off_in_stage(const struct plog_thread *thread, PLogEvent event);

/* True if the event is off in the stage that the thread records in. The caller does not hold the recorder's lock. */
static inline bool plog_event_is_off(const struct plog_thread *thread, PLogEvent event) {
    unsigned reasons = PLOG_LOAD(plog_event_off[event]);
    return reasons && (reasons != PLOG_OFF_IN_SOME_STAGE || plog_event_is_off_in_stage(thread, event));
}

PLogErr plog_event_set_active_in(const char *call, PLogStage stage, PLogEvent event, bool active);

/* The caller holds the recorder's lock. */
struct plog_event plog_event_locked(PLogEvent event);
/* On an error, `*event` is left unchanged. */
PLogErr plog_event_register(const char *call, const char *name, PLogClass event_class, PLogEvent *event);
/* Marks the event as timed by the MPI wrappers. It takes this kind unless it already has one. */
void plog_event_mark_wrapped(PLogEvent event, PLogKind kind);

/* Switches off every event, present or future, whose name or class name equals one of the patterns or matches it as a
 * glob. The patterns replace those of the previous call. */
PLogErr plog_events_exclude(const struct plog_buffer *patterns);

#endif
