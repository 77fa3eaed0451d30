/* The one private interface between the library and its MPI wrappers, which are a library of their own. */
#ifndef PLOG_SCHEMA_LINK_H
#define PLOG_SCHEMA_LINK_H

#include "base/hash.h"
#include "base/loaded.h"
#include "schema/records.h"
#include "schema/transfers.h"

#include <plog/plog.h>

/* Increment this whenever the interface in this file changes. */
enum { PLOG_LINK_VERSION = 6 };

#define PLOG_PRELOADED_LIBRARY PLOG_LIBRARY_PREFIX "_preload.so"

/* Set by `plogperf run` for its program. */
#define PLOG_RUN_VARIABLE "PLOGPERF_RUN"
/* The name of the in-memory files that `plogperf run` leaves open. Their descriptors are above those that scripts use.
 */
#define PLOG_RUN_MARK "plogperf-run"
enum { PLOG_RUN_LOWEST_DESCRIPTOR = 100 };

/* PETSc catches the sampler's signal, among many, only to report a crash and abort. */
static inline bool plog_is_petscs_handler(void (*handler)(int)) {
    void *address;
    memcpy(&address, &handler, sizeof address);
    return plog_loaded_function_in(address, "PetscPushSignalHandler");
}

struct plog_traffic {
    double sends, sent_bytes, receives, received_bytes, reductions, quantity;
    int peer;      /* The other rank of a point-to-point call. */
    bool is_local; /* A collective on a communicator of one rank, which communicates nothing. */
};

/* The library's state for a wrapped call in progress. */
struct plog_wrapped_call {
    struct plog_node *node, *counter;
    PLogEvent event; /* 0 if there is no event to end. */
    unsigned run;
    bool is_traced;             /* A timeline is being recorded, and needs the call's message details. */
    struct plog_intent *intent; /* Null unless the MPI listener follows the call. */
};

/* The same for a poll that is not timed. */
struct plog_untimed_poll {
    struct plog_node *node; /* Null if the poll is excluded. */
    struct plog_site *site;
};

struct plog_link {
    int version;
    /* After this call, MPI traffic that the program declares by hand is ignored. */
    void (*attach)(void);
    /* These return 0 on an error. A counter's name must be one of TRUST's standard names. */
    PLogEvent (*register_call)(const char *name, PLogKind kind);
    PLogEvent (*register_counter)(const char *name);
    /* The wrapper itself must call this, with its return address and its frame pointer. `counter` may be 0. */
    void (*begin)(struct plog_wrapped_call *call, PLogEvent event, PLogEvent counter, const void *caller,
                  const void *frame);
    void (*end)(const struct plog_wrapped_call *call, const struct plog_traffic *traffic);
    /* A poll's wrapper calls this first. If it returns true, it has counted the poll as one that finds nothing, and the
     * next function must follow if there is a node. If the poll does find something, that takes the count back, and the
     * wrapper then records an ordinary call. */
    bool (*begin_untimed)(struct plog_untimed_poll *poll, PLogEvent event, const void *caller, const void *frame);
    void (*end_untimed)(const struct plog_untimed_poll *poll, bool has_found);
    /* Adds a record to a traced call, before its end. It gets the current time if `is_late`, or else that of the
     * begin. */
    void (*note)(const struct plog_wrapped_call *call, const struct plog_record *record, bool is_late);
    /* Tells the listener of a message that is not in the call's intent: a started send, or an arrival. */
    void (*moved)(const struct plog_wrapped_call *call, const struct plog_transfer *transfer);
    void (*define)(const struct plog_record *record);
    void (*set_profiling)(bool on);
    /* Collective over MPI_COMM_WORLD. With `implicit`, a run begins unless the program has shown that it starts its
     * own. The library calls `warn_of_missed_calls` before the end of each run. */
    void (*mpi_started)(const struct plog_mpi_world *world, bool implicit, double seconds_in_init,
                        void (*warn_of_missed_calls)(void));
    void (*mpi_finishing)(void);
    void (*mpi_aborting)(void);
    /* Prints that the current run will get no report. It is safe in a signal handler. */
    void (*exiting_at_once)(void);
    /* Returns false if the program uses a different MPI than PLog was built with. */
    bool (*mpi_fits)(void);
    void (*warn_no_memory)(void);
    /* Warns that the calls described by `name` are missing from the report. */
    void (*warn_unmeasured)(const char *name, const char *why);
    /* Prints why there is no run, on the launcher's rank 0 only. It does not use the heap. */
    void (*tell_why_no_run)(const char *why);
};

/* The table of the module that profiles a program which has not started MPI. It is a copy of the library that links no
 * MPI, and that the preloaded library loads as a process starts. */
#define PLOG_SERIAL_MODULE PLOG_LIBRARY_PREFIX "_serial.so"
struct plog_serial_link {
    int version;
    /* Returns false if the options or the launcher rule a run out. `on_sigterm` is to end the run and print its report.
     */
    bool (*start)(void (*on_sigterm)(void));
    void (*discard)(void);
    /* Writes the reports, and returns the text of those for standard output, or null. It always returns. */
    const char *(*end)(void);
};

#define PLOG_PRIVATE_API __attribute__((visibility("default")))

PLOG_PRIVATE_API const struct plog_link *PLogPrivateLink(void);

/* Defined by the preloaded library. Has the action, which must stay valid, stand in wherever the program leaves SIGTERM
 * at its default. Null ends that. It may be called in a signal handler. */
struct sigaction;
PLOG_PRIVATE_API void PLogPrivateStandIn(const struct sigaction *action);

/* Defined by the wrappers. A program linked with the static library stores that copy's link here. Preloaded wrappers
 * then record into that copy, instead of the shared library that is loaded with them. */
extern PLOG_PRIVATE_API const struct plog_link *PLogPrivateOffer;

#endif
