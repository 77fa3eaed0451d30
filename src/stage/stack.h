/* The stack of stages. It belongs to the thread that initialized, and grows on where the tree may not. */
#ifndef PLOG_STAGE_STACK_H
#define PLOG_STAGE_STACK_H

#include "event/thread.h"

/* Starts the recorder with only Main Stage on the stack. */
PLogErr plog_stack_start(bool enabled);
/* The stage that is being charged. For any thread. */
PLogStage plog_stack_top(void);
/* Warns if the caller is a worker of a run that is being recorded. */
PLogErr plog_stack_check_thread(const char *call);
/* The main thread's recorder, for a call that only it may make. Else null, with the call's result in `error`. */
struct plog_thread *plog_stack_enter(const char *call, PLogErr *error);
/* Between these, everything is charged to Warm-up, whatever is pushed. */
void plog_stack_enter_warm_up(struct plog_thread *thread, int64_t now);
void plog_stack_leave_warm_up(struct plog_thread *thread, int64_t now);
/* Pauses or resumes, after a stage has been made inactive or active. */
void plog_stack_follow_activity(void);

#endif
