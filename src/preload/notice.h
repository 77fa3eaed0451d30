/* Ends a job of `plogperf run` in which no process has started MPI. Its first process prints a serial program's report
 * as it exits, or else says once why there is none. */
#ifndef PLOG_PRELOAD_NOTICE_H
#define PLOG_PRELOAD_NOTICE_H

#include "preload/job_files.h"
#include "schema/link.h"

/* Prints the program's name followed by the text, unless the job has already initialized MPI or printed a notice. */
void plog_notice_give(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Records that an MPI call has reached the wrappers. It need not have been MPI_Init. */
void plog_notice_saw_call(void);
bool plog_notice_has_seen_mpi(void);

/* Records that a program is about to start without PLog preloaded. `replaces_process` is true for an exec. This is safe
 * to call after vfork. */
void plog_notice_lose_sight(enum plog_mark cause, bool replaces_process);

/* The wrappers call this when MPI is initialized. */
PLOG_PRIVATE_API void PLogPrivateSawMpi(void (*before_exit)(void));
/* The library calls this when the program starts a run of its own. */
PLOG_PRIVATE_API void PLogPrivateSawOwnRun(void);

#endif
