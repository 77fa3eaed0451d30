/* Reports a run whose process exits or aborts before PLogFinalize. */
#ifndef PLOG_RUNTIME_SUDDEN_END_H
#define PLOG_RUNTIME_SUDDEN_END_H

#include "runtime/run.h"

/* Writes this rank's own report, or one line on why there is none. It always returns, even in a signal handler. */
void plog_run_end_suddenly(enum plog_ending ending);
/* The same, for the handler of SIGTERM. */
void plog_run_end_by_signal(void);
/* Prints that there is no report. It is for a process that calls _exit, whose streams must not be flushed. */
void plog_run_tell_of_no_report(void);

#endif
