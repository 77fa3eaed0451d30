/* The hand-written wrappers: the MPI calls that start, pause and end a run. */
#include "base/loaded.h"
#include "mpi/by_name.h"
#include "mpi/bypass.h"
#include "mpi/call.h"
#include "mpi/communicators.h"
#include "mpi/completion.h"
#include "mpi/fortran.h"
#include "mpi/requests.h"
#include "mpi/sizes.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static _Atomic bool has_seen_init;
static double init_began;

/* A program that is linked with the static library is assumed to call PLogInitialize. */
static bool program_initializes(const struct plog_link *link) {
    return !plog_loaded_is_plog(link) || plog_loaded_any_mentions("PLogInitialize", NULL, NULL);
}

/* The answer must be the same on every rank, so it depends on no option. A spawned job gets no implicit run, because it
 * inherits its parent's options and would overwrite the parent's report. */
static bool wants_implicit_run(const struct plog_link *link) {
    MPI_Comm parent = MPI_COMM_NULL;
    PMPI_Comm_get_parent(&parent);
    return parent == MPI_COMM_NULL && (getenv(PLOG_RUN_VARIABLE) || !program_initializes(link));
}

static void tell_plogperf_run(void) {
    void (*saw_mpi)(void (*before_exit)(void));
    PLOG_SET_FUNCTION(saw_mpi, dlsym(RTLD_DEFAULT, "PLogPrivateSawMpi"));
    if (saw_mpi)
        saw_mpi(plog_mpi_link()->exiting_at_once);
    else
        (void)dlerror();
}

static void warn_of_missed_calls(void) {
    if (plog_mpi_may_miss_fortran())
        plog_mpi_link()->warn_unmeasured("MPI's Fortran library",
                                         "was loaded after MPI_Init, so any mpi_f08 call without a buffer, such as "
                                         "MPI_Barrier or MPI_Wait, was missed; load it first");
    plog_mpi_warn_of_taken_calls();
}

static int on_finalize(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    plog_mpi_link()->mpi_finishing();
    return MPI_SUCCESS;
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF newest first. The program's own delete callbacks, which may
 * still communicate, therefore run before the report. */
static void watch_finalize(void) {
    int key;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, NULL);
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    PMPI_Comm_free_keyval(&key);
}

static void tell_of_other_version(void) {
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        (void)fprintf(
            stderr,
            "PLog warning: %s and the MPI wrappers (%s) are of different versions, so no MPI call is measured.\n",
            plog_loaded_path(PLogPrivateLink()), plog_loaded_path(&has_seen_init));
}

static double seconds_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int follow_start(int result) {
    double seconds_in_init = seconds_now() - init_began;
    has_seen_init = true;
    tell_plogperf_run();
    if (result == MPI_SUCCESS && plog_mpi_find_link()->version == 0)
        tell_of_other_version();
    if (result != MPI_SUCCESS || !plog_mpi_is_measured())
        return result;
    int level = MPI_THREAD_MULTIPLE;
    PMPI_Query_thread(&level);
    plog_mpi_requests_set_threaded(level == MPI_THREAD_MULTIPLE);
    plog_mpi_learn_sizes();
    plog_mpi_learn_waitall();
    plog_mpi_comms_start();
    plog_mpi_world.each_request = plog_mpi_requests_visit;
    plog_mpi_watch_fortran();
    watch_finalize();
    plog_mpi_link()->mpi_started(&plog_mpi_world, wants_implicit_run(plog_mpi_link()), seconds_in_init,
                                 warn_of_missed_calls);
    return result;
}

static int timed_init(int *argc, char ***argv) {
    init_began = seconds_now();
    PLOG_MPI_TIME(call, Init, NO_COUNTER);
    return PMPI_Init(argc, argv);
}

static int timed_init_thread(int *argc, char ***argv, int required, int *provided) {
    init_began = seconds_now();
    PLOG_MPI_TIME(call, Init_thread, NO_COUNTER);
    return PMPI_Init_thread(argc, argv, required, provided);
}

PLOG_MPI_EXPORT int MPI_Init(int *argc, char ***argv) {
    return plog_mpi_busy ? PMPI_Init(argc, argv) : follow_start(timed_init(argc, argv));
}

PLOG_MPI_EXPORT int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    if (plog_mpi_busy)
        return PMPI_Init_thread(argc, argv, required, provided);
    return follow_start(timed_init_thread(argc, argv, required, provided));
}

/* Levels 0 and 1 turn profiling off and on. PLog ignores level 2 (flush) and the higher, tool-specific levels. */
PLOG_MPI_EXPORT int MPI_Pcontrol(const int level, ...) {
    if (level == 0 || level == 1)
        plog_mpi_link()->set_profiling(level == 1);
    return PMPI_Pcontrol(level);
}

PLOG_MPI_EXPORT int MPI_Abort(MPI_Comm comm, int code) {
    const struct plog_link *link = atomic_load(&plog_mpi_tie.link);
    if (link)
        link->mpi_aborting();
    return PMPI_Abort(comm, code);
}

/* Under plogperf run, the preloaded library prints this warning instead. */
__attribute__((destructor)) static void tell_if_bypassed(void) {
    struct plog_bypass bypass;
    if (has_seen_init || getenv(PLOG_RUN_VARIABLE))
        return;
    const struct plog_link *link = plog_mpi_find_link();
    if (link->mpi_fits() && plog_bypass_find(&has_seen_init, &bypass))
        link->tell_why_no_run(bypass.text);
}
