/* The calls that start, pause and end a run. */
#include "mpi/call.h"
#include "mpi/communicators.h"
#include "mpi/fortran.h"
#include "mpi/imports.h"
#include "mpi/loaded.h"
#include "mpi/requests.h"
#include "mpi/sizes.h"

#include <dlfcn.h>
#include <stdlib.h>

/* Must come out the same on every rank, so no option plays a part. A spawned job is left alone: it inherits its
 * parent's options, and would write over that report. */
static bool wants_implicit_run(const struct plog_link *link) {
    MPI_Comm parent = MPI_COMM_NULL;
    PMPI_Comm_get_parent(&parent);
    return parent == MPI_COMM_NULL && (getenv(PLOG_RUN_VARIABLE) || !plog_imports_mention("PLogInitialize", link));
}

static void tell_plogperf_run(void) {
    void (*saw_mpi)(void);
    PLOG_SET_FUNCTION(saw_mpi, dlsym(RTLD_DEFAULT, "PLogPrivateSawMpi"));
    if (saw_mpi)
        saw_mpi();
    else
        (void)dlerror();
}

static int on_finalize(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    plog_mpi_link()->mpi_finishing();
    return MPI_SUCCESS;
}

/* MPI_Finalize deletes these attributes newest first. So the program's own, which may still communicate, come before
 * the report does. */
static void watch_finalize(void) {
    int key;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, NULL);
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    PMPI_Comm_free_keyval(&key);
}

static int follow_start(int result) {
    if (result != MPI_SUCCESS)
        return result;
    int level = MPI_THREAD_MULTIPLE;
    PMPI_Query_thread(&level);
    plog_mpi_requests_set_threaded(level == MPI_THREAD_MULTIPLE);
    plog_mpi_learn_sizes();
    plog_mpi_comms_start();
    plog_mpi_watch_fortran();
    tell_plogperf_run();
    watch_finalize();
    plog_mpi_link()->mpi_started(wants_implicit_run(plog_mpi_link()));
    return result;
}

static int timed_init(int *argc, char ***argv) {
    PLOG_MPI_TIME(call, Init, NO_COUNTER);
    return PMPI_Init(argc, argv);
}

static int timed_init_thread(int *argc, char ***argv, int required, int *provided) {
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

/* Level 2 asks for a flush, and higher ones are each tool's own. */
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
