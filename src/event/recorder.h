/* The recorder as a whole: when it runs, and which thread has which tree.
 * No thread ever changes another's tree. It marks it stale, and the owner catches up at its next call. */
#ifndef PLOG_EVENT_RECORDER_H
#define PLOG_EVENT_RECORDER_H

#include "event/thread.h"

struct plog_recorder {
    /* Threads are never freed, since one may be inside a call when the run stops. The list only grows. */
    _Atomic(struct plog_thread *) threads;
    _Atomic(struct plog_thread *) main;
    _Atomic unsigned run;
    /* Under the recorder's lock. */
    bool has_extras; /* Some node of this run has. */
    unsigned resets;
    int64_t reset_reading;
};

extern PLOG_HIDDEN struct plog_recorder plog_recorder;

static inline bool plog_is_recording(void) {
    return __atomic_load_n(&PLogRecording, __ATOMIC_ACQUIRE);
}

/* Begins a run on a started clock, with the calling thread as its main one. A disabled run records nothing. */
PLogErr plog_recorder_start(bool enabled, const char *main_stage_name);
/* Ends recording and keeps the figures. With `warn`, it warns of what was left open and returns that error. */
PLogErr plog_recorder_stop(bool warn);
/* Forgets the stopped run. */
void plog_recorder_release(void);

static inline bool plog_recorder_has(const struct plog_thread *thread) {
    return thread && PLOG_LOAD(thread->run) == PLOG_LOAD(plog_recorder.run);
}

struct plog_thread *plog_recorder_catch_up(void);

/* Brings the calling thread's figures up to now, if it has any. */
void plog_recorder_catch_up_listeners(void);

/* The calling thread's recorder, up to date. Null while nothing is recorded. */
PLOG_ALWAYS_INLINE struct plog_thread *plog_recorder_enter(void) {
    struct plog_thread *thread = plog_self;
    return PLOG_LIKELY(plog_thread_is_up_to_date(thread)) ? thread : plog_recorder_catch_up();
}

/* Steps through this run's threads, finished ones included. Start with null. */
struct plog_thread *plog_recorder_next(const struct plog_thread *thread);

#endif
