/* Gives each communicator an id that is the same on all its ranks, without communicating.
 *
 * Creating a communicator is collective over its parent, so all ranks count a parent's children in the same order. A
 * communicator's lineage is a hash of its parent's lineage and that count. Lineages are tracked even when nothing
 * is being recorded, because a run may begin at any time. */
#ifndef PLOG_MPI_COMMUNICATORS_H
#define PLOG_MPI_COMMUNICATORS_H

#include "mpi/call.h"

enum { PLOG_MPI_UNKNOWN_LINEAGE, PLOG_MPI_COMM_CACHE_BITS = 6 };

/* This is an attribute of its communicator, so that MPI calls back when that is duplicated or freed. */
struct plog_mpi_comm {
    struct plog_communicator shared;
    _Atomic(MPI_Comm) handle; /* MPI_COMM_NULL until a duplicate's handle is known, and once it is freed. */
    uint64_t lineage;
    uint64_t membership; /* A hash of its members, which tells the parts of one split apart. */
    _Atomic uint64_t children;
    int peers;                        /* How many ranks a message can address. */
    _Atomic int *_Atomic world_ranks; /* For each peer, its world rank plus one, once a message has needed it. */
    _Atomic uint64_t key;
    _Atomic unsigned run; /* The run whose timeline already defines the key. */
    bool has_name;
    struct plog_mpi_comm *next_listed; /* In its bucket of handles, or in the free list. */
};

extern PLOG_MPI_HIDDEN struct plog_mpi_comm plog_mpi_world_comm;
extern PLOG_MPI_HIDDEN struct plog_mpi_comm *_Atomic plog_mpi_comm_cache[1 << PLOG_MPI_COMM_CACHE_BITS];

struct plog_mpi_comm *plog_mpi_comm_find(MPI_Comm handle);
/* The handle must be valid. Returns null before MPI has started, and if memory ran out. */
struct plog_mpi_comm *plog_mpi_comm_meet(MPI_Comm handle);
int plog_mpi_ask_world_rank(struct plog_mpi_comm *comm, int peer);

PLOG_MPI_INLINE size_t plog_mpi_comm_place(MPI_Comm handle) {
    return (size_t)(((uintptr_t)handle * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - PLOG_MPI_COMM_CACHE_BITS));
}

/* Returns null for a handle that has not been met, which may be invalid. It never raises an MPI error. */
PLOG_MPI_INLINE struct plog_mpi_comm *plog_mpi_comm_known(MPI_Comm handle) {
    if (handle == MPI_COMM_WORLD || handle == MPI_COMM_NULL)
        return handle == MPI_COMM_WORLD ? &plog_mpi_world_comm : NULL;
    struct plog_mpi_comm *comm = PLOG_ACQUIRE(plog_mpi_comm_cache[plog_mpi_comm_place(handle)]);
    return comm && PLOG_ACQUIRE(comm->handle) == handle ? comm : plog_mpi_comm_find(handle);
}

/* The same, for a handle that a call has shown to be valid. */
PLOG_MPI_INLINE struct plog_mpi_comm *plog_mpi_comm_of(MPI_Comm handle) {
    struct plog_mpi_comm *comm = plog_mpi_comm_known(handle);
    return comm ? comm : plog_mpi_comm_meet(handle);
}

/* Returns PLOG_ANY for a wildcard, an invalid rank, and a process outside MPI_COMM_WORLD. */
PLOG_MPI_INLINE int plog_mpi_world_rank(struct plog_mpi_comm *comm, int peer) {
    if ((unsigned)peer >= (unsigned)comm->peers)
        return PLOG_ANY;
    if (comm == &plog_mpi_world_comm)
        return peer;
    const _Atomic int *ranks = PLOG_ACQUIRE(comm->world_ranks);
    return ranks && PLOG_LOAD(ranks[peer]) ? PLOG_LOAD(ranks[peer]) - 1 : plog_mpi_ask_world_rank(comm, peer);
}

/* Call this when MPI starts. From then on, an attribute's copy callback gives duplicates their lineages. */
void plog_mpi_comms_start(void);
/* Records that `made`, which may be MPI_COMM_NULL, is the parent's next child. */
void plog_mpi_comm_derive(MPI_Comm parent, MPI_Comm made);
/* Gives a lineage to a communicator whose creation is not collective over one common parent. */
void plog_mpi_comm_found(int tag, MPI_Comm made);

/* Returns the communicator's key in the timeline, a hash of its lineage and its members. The first use in a run also
 * writes the communicator's definition to the timeline. */
uint64_t plog_mpi_comm_key(const struct plog_mpi_call *call, MPI_Comm comm);

#endif
