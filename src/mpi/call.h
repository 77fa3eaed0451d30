/* Times one wrapped call, and connects the wrappers to the PLog library. */
#ifndef PLOG_MPI_CALL_H
#define PLOG_MPI_CALL_H

#include "schema/link.h"

#include <mpi.h>
#include <stdatomic.h>

#define PLOG_MPI_EXPORT __attribute__((visibility("default")))
#define PLOG_MPI_INLINE static inline __attribute__((always_inline))
#define PLOG_MPI_HIDDEN __attribute__((visibility("hidden")))

enum plog_mpi_id {
#define CALL(name, ...) PLOG_MPI_ID_##name,
#define OWN_CALL CALL
#include "mpi/each_call.h"
    PLOG_MPI_CALLS
};

/* The rows of TRUST's _csv.TU that a call can fill. */
enum plog_mpi_counter {
    NO_COUNTER,
    EXCHANGE_COUNTER,
    SEND_COUNTER,
    RECEIVE_COUNTER,
    BROADCAST_COUNTER,
    ALLTOALL_COUNTER,
    ALLGATHER_COUNTER,
    GATHER_COUNTER,
    SCAN_COUNTER,
    BARRIER_COUNTER,
    SUM_DOUBLE,
    MIN_DOUBLE,
    MAX_DOUBLE,
    SUM_FLOAT,
    MIN_FLOAT,
    MAX_FLOAT,
    SUM_INT,
    MIN_INT,
    MAX_INT,
    PLOG_MPI_COUNTERS
};

struct plog_mpi_tie {
    _Atomic(const struct plog_link *) link; /* Stored last, so a thread that sees it also sees the handles below. */
    PLogEvent events[PLOG_MPI_CALLS];
    PLogEvent counters[PLOG_MPI_COUNTERS];
};

extern PLOG_MPI_HIDDEN struct plog_mpi_tie plog_mpi_tie;
extern PLOG_MPI_HIDDEN struct plog_mpi_world plog_mpi_world;

/* True while this thread is inside a wrapped call. A nested call comes from the MPI library itself, so it goes straight
 * to PMPI. */
extern PLOG_MPI_HIDDEN _Thread_local bool plog_mpi_busy __attribute__((tls_model(PLOG_TLS_MODEL)));

/* Returns the library's table of functions without attaching to it. If the library is of another version than the
 * wrappers, the result is a stand-in whose version is 0. */
const struct plog_link *plog_mpi_find_link(void);
const struct plog_link *plog_mpi_attach(void);

PLOG_MPI_INLINE const struct plog_link *plog_mpi_link(void) {
    const struct plog_link *link = atomic_load_explicit(&plog_mpi_tie.link, memory_order_acquire);
    return link ? link : plog_mpi_attach();
}

/* False on another MPI, and beside a library of another version. */
static inline bool plog_mpi_is_measured(void) {
    return plog_mpi_link()->version != 0;
}

struct plog_mpi_call {
    struct plog_wrapped_call recorded;
    struct plog_traffic traffic;
    struct plog_intent *intent; /* The listener's, or `unheard`, or null. */
    struct plog_intent unheard;
    MPI_Datatype last_type; /* That of the intent's last transfer. */
    MPI_Comm unknown_comm;  /* Set if the intent had to wait until the call has shown this handle to be valid. */
};

PLOG_MPI_INLINE void plog_mpi_enter(struct plog_mpi_call *call, enum plog_mpi_id id, enum plog_mpi_counter counter) {
    const struct plog_link *link = plog_mpi_link();
    plog_mpi_busy = true;
    call->traffic = (struct plog_traffic){0};
    link->begin(&call->recorded, plog_mpi_tie.events[id], plog_mpi_tie.counters[counter], __builtin_return_address(0),
                __builtin_frame_address(0));
    call->intent = call->recorded.intent;
    call->unknown_comm = MPI_COMM_NULL;
}

PLOG_MPI_INLINE void plog_mpi_leave(const struct plog_mpi_call *call) {
    atomic_load_explicit(&plog_mpi_tie.link, memory_order_relaxed)->end(&call->recorded, &call->traffic);
    plog_mpi_busy = false;
}

/* Times the rest of the enclosing block, even if an error handler leaves it by throwing a C++ exception. */
#define PLOG_MPI_TIME(call, name, counter)                                                                             \
    struct plog_mpi_call call __attribute__((cleanup(plog_mpi_leave)));                                                \
    plog_mpi_enter(&(call), PLOG_MPI_ID_##name, counter)

struct plog_mpi_untimed {
    struct plog_untimed_poll recorded;
    bool has_found;
};

PLOG_MPI_INLINE bool plog_mpi_enter_untimed(struct plog_untimed_poll *poll, enum plog_mpi_id id) {
    const struct plog_link *link = plog_mpi_link();
    return link->begin_untimed(poll, plog_mpi_tie.events[id], __builtin_return_address(0), __builtin_frame_address(0));
}

PLOG_MPI_INLINE void plog_mpi_leave_untimed(struct plog_mpi_untimed *const *poll) {
    if ((*poll)->recorded.node)
        atomic_load_explicit(&plog_mpi_tie.link, memory_order_relaxed)
            ->end_untimed(&(*poll)->recorded, (*poll)->has_found);
    plog_mpi_busy = false;
}

#endif
