/* The stack of stages. It belongs to the thread that initialized, and grows on where the tree may not. */
#ifndef PLOG_STAGE_STACK_H
#define PLOG_STAGE_STACK_H

#include <plog/plog.h>

/* Starts the recorder with only Main Stage on the stack. */
PLogErr plog_stack_start(bool enabled);
/* For any thread. */
PLogStage plog_stack_top(void);
/* Warns if the caller is a worker of a run that is being recorded. */
PLogErr plog_stack_check_thread(const char *call);
/* Pauses or resumes, after a stage has been made inactive or active. */
void plog_stack_follow_activity(void);

#endif
