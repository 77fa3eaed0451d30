/* The part of PLog's MPI that takes the program's communicators. */
#ifndef PLOG_COMM_COMM_MPI_H
#define PLOG_COMM_COMM_MPI_H

#include "comm/comm.h"

#include <mpi.h>

/* These give null, or else what is wrong with the communicator. */
const char *plog_comm_choose(MPI_Comm comm);
/* Needs a join, and no lock. */
const char *plog_comm_check_barrier(MPI_Comm comm);
void plog_comm_barrier(MPI_Comm comm);

#endif
