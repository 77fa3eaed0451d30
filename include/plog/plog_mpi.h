/** @file
 * The calls that take a communicator. Present only in a build with MPI.
 */
#ifndef PLOGPERF_PLOG_MPI_H
#define PLOGPERF_PLOG_MPI_H

#include <mpi.h>

#include "plog.h"

#ifndef PLOG_COMPILE_OUT

#ifdef __cplusplus
extern "C" {
#endif

/** Chooses the ranks of the next run's report, in place of MPI_COMM_WORLD. Call it before PLogInitialize(), which
 * duplicates the communicator; keep the communicator until then. A rank that has given only MPI_COMM_NULL or an
 * intercommunicator gets an error, waits for no other, and reports alone. */
PLOG_API PLogErr PLogSetComm(MPI_Comm comm);

/** Call it before PLogEventBegin(). Under -log_sync it is a barrier, collective over comm, whose wait is reported as
 * the event "NAME (sync)". Otherwise it does nothing. */
PLOG_API PLogErr PLogEventSync(PLogEvent event, MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#else

PLOG_STUB(PLogSetComm, (MPI_Comm plog_a), (void)plog_a)
PLOG_STUB(PLogEventSync, (PLogEvent plog_a, MPI_Comm plog_b), (void)plog_a, (void)plog_b)

#endif

#endif
