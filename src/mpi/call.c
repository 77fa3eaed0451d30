#include "mpi/call.h"

#include <pthread.h>

const struct plog_link *PLogPrivateOffer;
struct plog_mpi_tie plog_mpi_tie;
struct plog_mpi_world plog_mpi_world;
_Thread_local bool plog_mpi_busy __attribute__((tls_model(PLOG_TLS_MODEL)));

static const struct {
    const char *name;
    PLogKind kind;
} calls[PLOG_MPI_CALLS] = {
#define CALL(name, parameters, last, kind, ...) {"MPI_" #name, PLOG_KIND_##kind},
#define OWN_CALL(name, parameters) {"MPI_" #name, PLOG_KIND_COMPUTE},
#include "mpi/each_call.h"
};

static const char *const counter_names[PLOG_MPI_COUNTERS] = {[EXCHANGE_COUNTER] = "MPI_send_recv",
                                                             [SEND_COUNTER] = "MPI_send",
                                                             [RECEIVE_COUNTER] = "MPI_recv",
                                                             [BROADCAST_COUNTER] = "MPI_broadcast",
                                                             [ALLTOALL_COUNTER] = "MPI_alltoall",
                                                             [ALLGATHER_COUNTER] = "MPI_allgather",
                                                             [GATHER_COUNTER] = "MPI_gather",
                                                             [SCAN_COUNTER] = "MPI_partialsum",
                                                             [BARRIER_COUNTER] = "MPI_barrier",
                                                             [SUM_DOUBLE] = "MPI_sumdouble",
                                                             [MIN_DOUBLE] = "MPI_mindouble",
                                                             [MAX_DOUBLE] = "MPI_maxdouble",
                                                             [SUM_FLOAT] = "MPI_sumfloat",
                                                             [MIN_FLOAT] = "MPI_minfloat",
                                                             [MAX_FLOAT] = "MPI_maxfloat",
                                                             [SUM_INT] = "MPI_sumint",
                                                             [MIN_INT] = "MPI_minint",
                                                             [MAX_INT] = "MPI_maxint"};

static void do_nothing(void) {}

static void ignore_flag(bool flag) {
    (void)flag;
}

static bool deny(void) {
    return false;
}

static void begin_nothing(struct plog_wrapped_call *call, PLogEvent event, PLogEvent counter, const void *caller,
                          const void *frame) {
    (void)event, (void)counter, (void)caller, (void)frame;
    *call = (struct plog_wrapped_call){0};
}

static void end_nothing(const struct plog_wrapped_call *call, const struct plog_traffic *traffic) {
    (void)call, (void)traffic;
}

static bool time_every_poll(struct plog_untimed_poll *poll, PLogEvent event, const void *caller, const void *frame) {
    (void)poll, (void)event, (void)caller, (void)frame;
    return false;
}

/* This stands in for a PLog library of another version, which LD_LIBRARY_PATH or the program may have loaded. */
static const struct plog_link no_library = {.begin = begin_nothing,
                                            .end = end_nothing,
                                            .begin_untimed = time_every_poll,
                                            .set_profiling = ignore_flag,
                                            .mpi_aborting = do_nothing,
                                            .mpi_fits = deny,
                                            .warn_no_memory = do_nothing};

const struct plog_link *plog_mpi_find_link(void) {
    const struct plog_link *offer = PLogPrivateOffer;
    const struct plog_link *link = offer && offer->version == PLOG_LINK_VERSION ? offer : PLogPrivateLink();
    return link->version == PLOG_LINK_VERSION ? link : &no_library;
}

static void attach_once(void) {
    const struct plog_link *link = plog_mpi_find_link();
    if (link == &no_library || !link->mpi_fits()) {
        plog_mpi_tie.link = &no_library;
        return;
    }
    link->attach();
    for (int id = 0; id < PLOG_MPI_CALLS; id++)
        plog_mpi_tie.events[id] = link->register_call(calls[id].name, calls[id].kind);
    for (int counter = 0; counter < PLOG_MPI_COUNTERS; counter++)
        if (counter_names[counter])
            plog_mpi_tie.counters[counter] = link->register_counter(counter_names[counter]);
    atomic_store_explicit(&plog_mpi_tie.link, link, memory_order_release);
}

const struct plog_link *plog_mpi_attach(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach_once);
    return atomic_load(&plog_mpi_tie.link);
}
