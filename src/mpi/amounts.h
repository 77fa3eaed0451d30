/* Functions that work out how many bytes a call moved, for the rows of calls.def. They run only after the call has
 * succeeded, and read only the arguments that were significant on this rank, so they cannot raise an MPI error of their
 * own. */
#ifndef PLOG_MPI_AMOUNTS_H
#define PLOG_MPI_AMOUNTS_H

#include "mpi/communicators.h"
#include "mpi/sizes.h"

/* One buffer of a collective, which holds a block for each rank or neighbour. */
struct plog_mpi_blocks {
    MPI_Count count; /* Applies to every block if `counts` is null. */
    const void *counts;
    size_t count_size;
    MPI_Datatype type; /* Applies to every block if `types` is null. */
    const MPI_Datatype *types;
};

#define EACH(a_count, a_type) ((struct plog_mpi_blocks){.count = (a_count), .type = (a_type)})
#define EACH_OF(array, a_type)                                                                                         \
    ((struct plog_mpi_blocks){.counts = (array), .count_size = sizeof *(array), .type = (a_type)})
#define EACH_TYPED(array, type_array)                                                                                  \
    ((struct plog_mpi_blocks){.counts = (array), .count_size = sizeof *(array), .types = (type_array)})

static inline bool plog_mpi_in_place(const void *buffer) {
    return buffer == MPI_IN_PLACE; /* NOLINT(performance-no-int-to-ptr) */
}

double plog_mpi_block_bytes(const struct plog_mpi_blocks *blocks, int block);
bool plog_mpi_is_root(int root, MPI_Comm comm);
double plog_mpi_own_block(struct plog_mpi_blocks blocks, MPI_Comm comm);
/* Returns the size of the communicator. On an intercommunicator that is the size of the remote group, unless
 * `own_group` is set; plog_mpi_to_all() also counts the remote group. */
int plog_mpi_peers(MPI_Comm comm, bool own_group);
double plog_mpi_to_all(struct plog_mpi_blocks blocks, MPI_Comm comm);
double plog_mpi_to_own_group(struct plog_mpi_blocks blocks, MPI_Comm comm);
double plog_mpi_to_neighbours(struct plog_mpi_blocks blocks, MPI_Comm comm);
bool plog_mpi_is_one_rank(MPI_Comm comm);
/* Returns the counter of a reduction. It only compares handles, so it is safe to use before the call. */
enum plog_mpi_counter plog_mpi_counter_of(MPI_Op op, MPI_Datatype type);

void plog_mpi_add_traffic(struct plog_traffic *sum, const struct plog_traffic *more);

/* As in PETSc, a collective on a communicator of one rank does not count as communication. */
PLOG_MPI_INLINE struct plog_traffic plog_mpi_among(MPI_Comm comm, struct plog_traffic traffic) {
    const struct plog_mpi_comm *known = plog_mpi_comm_of(comm);
    traffic.is_local = known ? known->shared.members == 1 : plog_mpi_is_one_rank(comm);
    if (traffic.is_local)
        traffic.reductions = 0;
    return traffic;
}

#endif
