/* Telling the user of `plogperf run`, once for the job, why there will be no report.
 *
 * The command has become the program, so nothing is left to watch it. It leaves rank 0 an open file in memory, and
 * "PROCESS:DESCRIPTOR" in PLOG_RUN_VARIABLE. Whichever descendant starts MPI, or gives a notice, writes a byte there.
 * If the file is still empty when that first process exits, it says that MPI was never called. */
#ifndef PLOG_MPI_PRELOAD_NOTICE_H
#define PLOG_MPI_PRELOAD_NOTICE_H

#include "base/link.h"

/* The text follows the program's name. */
void plog_notice_give(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The wrappers call this as MPI starts. */
PLOG_PRIVATE_API void PLogPrivateSawMpi(void);

#endif
