/* Profiles a program from its start, in case it never starts MPI. Of a job's processes, the one that reports is the
 * first, unless it mostly waited for others; then it is the one that took most CPU time. Shells are left alone. */
#ifndef PLOG_PRELOAD_SERIAL_RUN_H
#define PLOG_PRELOAD_SERIAL_RUN_H

#include <stdbool.h>

/* Opens one of PLog's libraries, from the folder of the preloaded one. */
void *plog_open_beside(const char *file, int scope);

void plog_serial_run_start(void (*on_sigterm)(void));
/* Returns false if there was no run. */
bool plog_serial_run_discard(void);
/* Saves any report for the job's first process to print. */
void plog_serial_run_end(void);

#endif
