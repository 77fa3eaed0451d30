/* The run between PLogInitialize and PLogFinalize. */
#ifndef PLOG_RUNTIME_RUN_H
#define PLOG_RUNTIME_RUN_H

#include "base/guard.h"
#include "runtime/identity.h"
#include "runtime/options.h"

/* A provisional run is meant to last as long as its process, so ending with it is no sudden end. */
enum plog_ending { PLOG_IN_ORDER, PLOG_WITH_PROCESS, PLOG_BY_EXIT, PLOG_BY_ABORT, PLOG_BY_SIGNAL };

/* Guarded by the run's lock. */
struct plog_run {
    int depth; /* The nesting depth of PLogInitialize calls. */
    /* False even at a depth above 0 if MPI_Finalize has ended the run. It is also read without the lock. */
    _Atomic bool running;
    bool implicit; /* The MPI wrappers began the run, so `depth` is 0. */
    /* PLogAttach began the run, and counts in `depth`. It is also read without the lock. */
    _Atomic bool is_attached;
    bool is_spent; /* The process has had its run, so PLogAttach starts no other, whose report would replace it. */
    /* The run began with its process, which may yet start MPI or prove to be a helper. Until it ends, it prints nothing
     * and touches no file. It is set before the run starts, and never cleared. */
    bool is_provisional;
    void (*end_with_process)(void); /* For such a run, what the process would do at its exit. */
    FILE *standard_output;          /* If set, reports for standard output go here. */
    bool shown;                     /* The program has itself sent a report to standard output. */
    enum plog_ending ending;
    struct plog_options options; /* For this run, or for the next. */
    struct plog_identity identity;
    /* This process's rank and the job's size. They come from the launcher until PLog has its communicator. */
    int rank, ranks;
    bool shares_options;  /* Every rank has rank 0's options. */
    bool has_stopped;     /* Recording is over, and the helper thread has ended. */
    int64_t last_reading; /* When it stopped. */
    /* How long the process took to reach the wrapped MPI_Init, and then to get through it. They outlast a run. */
    _Atomic double seconds_before_init, seconds_in_init;
    /* True inside the wrapped MPI_Finalize, where ranks wait for each other before the run ends. */
    _Atomic bool is_in_mpi_finalize;
    _Atomic int64_t finalize_reading; /* When that wait began. */
    /* The thread that waits for the other ranks before the last report, with the run's lock held, or 0. */
    _Atomic int awaits_ranks;
    _Atomic bool sync; /* Whether -log_sync is in effect. It is read without the lock. */
};

extern PLOG_HIDDEN struct plog_run plog_run;

static inline const struct plog_option_value *plog_run_option(const char *name) {
    return plog_options_get(&plog_run.options, name);
}

/* Returns the value of -log_period, in seconds. */
double plog_run_period(void);
void plog_run_start_clock(void);
/* Returns how long the rank had waited in the wrapped MPI_Finalize at that reading of the clock. */
double plog_run_seconds_in_mpi_finalize(int64_t reading);

/* These take and release the run's lock and a guard. Every call that uses the run is bracketed by them. */
void plog_run_enter(struct plog_guard *guard);
void plog_run_leave(const struct plog_guard *guard);

/* Starting, joining and ending a run are collective while MPI is running. */
PLogErr plog_run_start(int *argc, char **argv, bool implicit);
/* `call` names the call that the program is in, for the notice about a long wait. */
void plog_run_join_ranks(const char *call);
/* Has MPI_Finalize end the run. It is not collective, and does nothing unless MPI is running. */
void plog_run_watch_mpi(void);
/* `lateness` is null for a normal end. Otherwise it is the warning that explains why PLogFinalize did not come in
 * time. */
PLogErr plog_run_end(const char *lateness);

/* Ends the run as if it had never begun. What the program has set is kept for the next run. */
void plog_run_discard(void);

PLogErr plog_run_apply_options(void);
bool plog_run_is_forked_child(void);
/* Keeps dlclose from unmapping this library, since threads and MPI will hold callbacks into it. It takes no lock. */
void plog_run_pin_library(void);

/* Collective if MPI has started since PLogInitialize. False in the forked child of a rank, which must not report. */
bool plog_run_prepare_to_report(const char *call);
/* False at exit, when a GPU runtime may be gone, and in a forked child. */
bool plog_run_may_use_devices(void);

/* Returns this rank's number if its reports cannot be merged with those of the job's other ranks, else -1. */
int plog_run_lone_rank(void);
/* Warns of the complaints about specs and options, and of unwritable paths. Only rank 0 checks and prints. */
PLogErr plog_run_check(struct plog_buffer *complaints, struct plog_outputs *outputs);

#endif
