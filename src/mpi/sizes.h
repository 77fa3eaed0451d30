/* Computes the size in bytes of a buffer, and of the message that a status describes. Asking MPI would cost as much as
 * timing the call, so the common cases are answered here. */
#ifndef PLOG_MPI_SIZES_H
#define PLOG_MPI_SIZES_H

#include "mpi/call.h"

enum { PLOG_MPI_TYPE_BITS = 8 };

/* This is written when MPI starts, and is read-only afterwards. It caches only predefined types, because MPI reuses the
 * handles of derived types. */
struct plog_mpi_sizes {
    struct {
        MPI_Datatype type;
        int size; /* 0 marks an empty entry. */
    } types[1 << PLOG_MPI_TYPE_BITS];
    bool knows_status; /* MPI_Status was checked to have the layout that the macros below assume. */
};

extern PLOG_MPI_HIDDEN struct plog_mpi_sizes plog_mpi_sizes;

void plog_mpi_learn_sizes(void);
int64_t plog_mpi_ask_bytes(MPI_Count count, MPI_Datatype type);
double plog_mpi_ask_bytes_in(const MPI_Status *status);
bool plog_mpi_ask_cancelled(const MPI_Status *status);

PLOG_MPI_INLINE size_t plog_mpi_type_place(MPI_Datatype type) {
    return (size_t)(((uintptr_t)type * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - PLOG_MPI_TYPE_BITS));
}

/* Returns -1 unless the type is one of the cached ones. It makes no MPI call, so the type may be invalid. */
PLOG_MPI_INLINE int64_t plog_mpi_known_bytes(MPI_Count count, MPI_Datatype type) {
    size_t place = plog_mpi_type_place(type);
    if (plog_mpi_sizes.types[place].type == type && plog_mpi_sizes.types[place].size)
        return (int64_t)((uint64_t)count * (uint64_t)plog_mpi_sizes.types[place].size);
    return -1;
}

PLOG_MPI_INLINE int64_t plog_mpi_whole_bytes(MPI_Count count, MPI_Datatype type) {
    int64_t bytes = plog_mpi_known_bytes(count, type);
    return bytes >= 0 ? bytes : plog_mpi_ask_bytes(count, type);
}

PLOG_MPI_INLINE double plog_mpi_bytes(MPI_Count count, MPI_Datatype type) {
    return (double)plog_mpi_whole_bytes(count, type);
}

/* These private fields of MPI_Status are part of each MPI's binary interface. */
#if defined(MPICH_NUMVERSION)
#define PLOG_MPI_STATUS_BYTES(status)                                                                                  \
    ((int64_t)((unsigned)(status)->count_hi_and_cancelled >> 1) << 32 | (unsigned)(status)->count_lo)
#define PLOG_MPI_STATUS_CANCELLED(status) ((status)->count_hi_and_cancelled & 1)
#elif defined(OPEN_MPI)
#define PLOG_MPI_STATUS_BYTES(status) ((int64_t)(status)->_ucount)
#define PLOG_MPI_STATUS_CANCELLED(status) ((status)->_cancelled)
#else
#define PLOG_MPI_STATUS_BYTES(status) 0
#define PLOG_MPI_STATUS_CANCELLED(status) 0
#endif

PLOG_MPI_INLINE double plog_mpi_bytes_in(const MPI_Status *status) {
    return plog_mpi_sizes.knows_status ? (double)PLOG_MPI_STATUS_BYTES(status) : plog_mpi_ask_bytes_in(status);
}

PLOG_MPI_INLINE bool plog_mpi_was_cancelled(const MPI_Status *status) {
    return plog_mpi_sizes.knows_status ? PLOG_MPI_STATUS_CANCELLED(status) != 0 : plog_mpi_ask_cancelled(status);
}

/* Adds the receive that the status describes, if it describes one. */
PLOG_MPI_INLINE void plog_mpi_add_arrival(struct plog_traffic *traffic, const MPI_Status *status) {
    /* MPI_ANY_SOURCE marks the empty status of a request that was not active. */
    if (status->MPI_SOURCE == MPI_PROC_NULL || status->MPI_SOURCE == MPI_ANY_SOURCE)
        return;
    traffic->receives++;
    traffic->peer = traffic->sends > 0 ? traffic->peer : status->MPI_SOURCE;
    traffic->received_bytes += plog_mpi_bytes_in(status);
}

#endif
