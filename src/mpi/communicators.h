/* Naming each communicator the same on all its ranks, with no traffic.
 *
 * Making one is collective over its parent, so all ranks count a parent's children alike, and a lineage is the parent's
 * with that count. Lineages are kept whether or not there is a timeline, since a run may begin at any time. */
#ifndef PLOG_MPI_COMMUNICATORS_H
#define PLOG_MPI_COMMUNICATORS_H

#include "mpi/call.h"

/* As MPI starts. Duplicates are followed from then on by MPI itself. */
void plog_mpi_comms_start(void);
/* `made` may be MPI_COMM_NULL. */
void plog_mpi_comm_derive(MPI_Comm parent, MPI_Comm made);
/* For one that is made with no parent in common. */
void plog_mpi_comm_found(int tag, MPI_Comm made);

/* Gives its key, from its lineage and its members, and defines that in the call's timeline if it is new there. */
uint64_t plog_mpi_comm_key(const struct plog_mpi_call *call, MPI_Comm comm);

#endif
