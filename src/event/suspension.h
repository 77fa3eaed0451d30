/* PLogEventsPause's part in the call tree: the main thread's open calls are closed for a while, and then go on. */
#ifndef PLOG_EVENT_SUSPENSION_H
#define PLOG_EVENT_SUSPENSION_H

#include "event/thread.h"

/* Closes everything above Main Stage. Returns false, and closes nothing, if memory ran out. After either of these two,
 * the caller must call plog_thread_settle(). */
bool plog_calls_suspend(struct plog_thread *thread, int64_t now);
/* Reopens those calls. Anything still open from in between is closed with a warning, whose error it returns. */
PLogErr plog_calls_resume(struct plog_thread *thread, int64_t now);

#endif
