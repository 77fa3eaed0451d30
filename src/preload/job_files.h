/* What the processes of one `plogperf run` share.
 *
 * The command replaces itself with the program, so no process is left to watch it. Instead, rank 0 inherits two open
 * in-memory files, which PLOG_RUN_VARIABLE names as "PROCESS:MARKS:REPORT:RANKS:DEVICE:INODE". Descendants write marks
 * to the first, and a serial program's report to the second. That first process reads both as it exits. Other ranks
 * have neither.
 *
 * All but plog_job_start() may be called in a signal handler and after vfork. */
#ifndef PLOG_PRELOAD_JOB_FILES_H
#define PLOG_PRELOAD_JOB_FILES_H

#include <stdbool.h>

/* Returns false if the process has no such files. */
bool plog_job_start(void);
bool plog_job_is_first_process(void);
bool plog_job_has_one_rank(void);
/* Returns true if standard output is still the file that the command was given, which has that device and inode. */
bool plog_job_has_its_output(void);

/* SETTLED means that some process has started MPI or printed a notice, so that nothing more is to be said. */
enum plog_mark { PLOG_MARK_SETTLED = 's', PLOG_MARK_CLEARED_ENVIRONMENT = 'e', PLOG_MARK_SHELL_WITHOUT_PRELOAD = 'p' };

/* Adds a mark, and returns what the file held before: PLOG_MARK_SETTLED if that is there or the file is gone, otherwise
 * the first cause recorded, or 0 if the file was empty. */
int plog_job_add_mark(enum plog_mark letter);
bool plog_job_is_settled(void);

/* A saved report replaces any earlier one. The second function returns the CPU time of its program, or 0. */
void plog_job_save_report(double cpu_seconds, const char *text);
double plog_job_reported_seconds(void);
void plog_job_print_report(int descriptor);

#endif
