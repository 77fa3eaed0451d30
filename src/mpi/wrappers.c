/* The wrappers of calls.def, and the words and rules that its rows use. */
#include "mpi/amounts.h"
#include "mpi/completion.h"

#define bytes plog_mpi_bytes
#define is_root plog_mpi_is_root
#define to_all plog_mpi_to_all
#define to_own_group plog_mpi_to_own_group
#define to_neighbours plog_mpi_to_neighbours
#define counter_of plog_mpi_counter_of

static const struct plog_traffic nothing;

PLOG_MPI_INLINE struct plog_traffic sent(MPI_Count count, MPI_Datatype type, int peer) {
    return peer == MPI_PROC_NULL ? nothing
                                 : (struct plog_traffic){.sends = 1, .sent_bytes = bytes(count, type), .peer = peer};
}

PLOG_MPI_INLINE struct plog_traffic received(MPI_Count count, MPI_Datatype type, int peer) {
    return peer == MPI_PROC_NULL
               ? nothing
               : (struct plog_traffic){.receives = 1, .received_bytes = bytes(count, type), .peer = peer};
}

static struct plog_traffic fetched(MPI_Count count, MPI_Datatype type, MPI_Count in_count, MPI_Datatype in_type,
                                   MPI_Op op, int peer) {
    struct plog_traffic traffic = op == MPI_NO_OP ? nothing : sent(count, type, peer);
    const struct plog_traffic answer = received(in_count, in_type, peer);
    plog_mpi_add_traffic(&traffic, &answer);
    return traffic;
}

PLOG_MPI_INLINE struct plog_traffic shared(double amount) {
    return (struct plog_traffic){.quantity = amount};
}

PLOG_MPI_INLINE struct plog_traffic reduced(double amount) {
    return (struct plog_traffic){.reductions = 1, .quantity = amount};
}

static inline bool in_place(const void *buffer) {
    return buffer == MPI_IN_PLACE; /* NOLINT(performance-no-int-to-ptr) */
}

/* On an intercommunicator, the root's own group gives nothing. */
static inline bool sends_to(int root) {
    return root != MPI_ROOT && root != MPI_PROC_NULL;
}

static double own_block(const void *out, MPI_Count count, MPI_Datatype type, struct plog_mpi_blocks in, MPI_Comm comm) {
    return in_place(out) ? plog_mpi_own_block(in, comm) : bytes(count, type);
}

/* A rule has a part before the call, and one after it. */

#define ON_SUCCESS(...)                                                                                                \
    if (result == MPI_SUCCESS) {                                                                                       \
        __VA_ARGS__;                                                                                                   \
    }
#define KEEP(...) plog_mpi_request_keep(*request, &(struct plog_mpi_request){__VA_ARGS__})
#define NEED_STATUS                                                                                                    \
    MPI_Status own_status;                                                                                             \
    if (status == MPI_STATUS_IGNORE)                                                                                   \
    status = &own_status

#define BEFORE_MOVES(moved)
#define AFTER_MOVES(moved) ON_SUCCESS(call.traffic = (moved))

#define BEFORE_POSTS(moved)
#define AFTER_POSTS(moved) ON_SUCCESS(call.traffic = (moved); plog_mpi_request_forget(*request))

#define BEFORE_RECEIVES(moved) NEED_STATUS
#define AFTER_RECEIVES(moved) ON_SUCCESS(call.traffic = (moved); plog_mpi_add_arrival(&call.traffic, status))

#define BEFORE_READS(count) NEED_STATUS
#define AFTER_READS(count) ON_SUCCESS(call.traffic.quantity = (count) > 0 ? plog_mpi_bytes_in(status) : 0)

#define BEFORE_POSTS_RECEIVE(has_source)
#define AFTER_POSTS_RECEIVE(has_source) ON_SUCCESS(KEEP(.receives = (has_source)))

/* MPICH leaves the status of MPI_Isendrecv unset, so that receive counts as it was posted. */
#define BEFORE_POSTS_EXCHANGE(moved, expected)
#define AFTER_POSTS_EXCHANGE(moved, expected)                                                                          \
    ON_SUCCESS(call.traffic = (moved); KEEP(.receives = source != MPI_PROC_NULL, .traffic = (expected)))

#define BEFORE_PREPARES(moved)
#define AFTER_PREPARES(moved) ON_SUCCESS(KEEP(.persistent = true, .traffic = (moved)))

#define BEFORE_PREPARES_RECEIVE(has_source)
#define AFTER_PREPARES_RECEIVE(has_source) ON_SUCCESS(KEEP(.persistent = true, .receives = (has_source), .comm = comm))

#define BEFORE_STARTS(count)
#define AFTER_STARTS(count) ON_SUCCESS(plog_mpi_requests_add_starts(&call.traffic, count, requests))

#define ONE_STATUS (&(const struct plog_mpi_statuses){.argument = &status, .ignore = MPI_STATUS_IGNORE})
#define STATUSES                                                                                                       \
    (&(const struct plog_mpi_statuses){.argument = &status, .ignore = MPI_STATUSES_IGNORE, .is_array = true})
#define BEFORE_COMPLETES(count, statuses, status_count, done, which)                                                   \
    struct plog_mpi_watch watch __attribute__((cleanup(plog_mpi_watch_end)));                                          \
    plog_mpi_watch(&watch, count, requests, statuses, status_count)
#define AFTER_COMPLETES(count, statuses, status_count, done, which)                                                    \
    if (plog_mpi_watch_has_results(&watch, result))                                                                    \
    plog_mpi_watch_count(&watch, &call.traffic, result, done, which)

#define BEFORE_WAITS_FOR_ALL(count) BEFORE_COMPLETES(count, STATUSES, count, count, NULL)
#define AFTER_WAITS_FOR_ALL(count)                                                                                     \
    if (PLOG_MPI_HIDES_ERRORS && result == MPI_SUCCESS)                                                                \
        result = plog_mpi_watch_raise_hidden(&watch);                                                                  \
    AFTER_COMPLETES(count, STATUSES, count, count, NULL)

/* Named by a label, since MPIs differ in where their prototypes say const. */
#define OWN_CALL(name, parameters)
#define CALL(name, parameters, last, kind, counter, rule)                                                              \
    PLOG_MPI_EXPORT int wrap_##name(LIST(parameters(AS_PARAMETER) last(AS_PARAMETER))) __asm__("MPI_" #name);          \
    int wrap_##name(LIST(parameters(AS_PARAMETER) last(AS_PARAMETER))) {                                               \
        if (plog_mpi_busy)                                                                                             \
            return PMPI_##name(LIST(parameters(AS_ARGUMENT) last(AS_ARGUMENT)));                                       \
        PLOG_MPI_TIME(call, name, counter);                                                                            \
        BEFORE_##rule;                                                                                                 \
        int result = PMPI_##name(LIST(parameters(AS_ARGUMENT) last(AS_ARGUMENT)));                                     \
        AFTER_##rule;                                                                                                  \
        return result;                                                                                                 \
    }
#include "mpi/each_call.h"
