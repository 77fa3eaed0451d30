/* Implements the calls of plog_mpi.h for the Fortran module. */
#include <plog/plog_mpi.h>

/* MPI 5's standard ABI has neither MPI_Fint nor MPI_Comm_f2c. */
#ifdef MPI_ABI_VERSION
typedef int fortran_handle;
#define CONVERT MPI_Comm_fromint
#else
typedef MPI_Fint fortran_handle;
#define CONVERT MPI_Comm_f2c
#endif

void plog_fortran_set_comm(const fortran_handle *comm, int *ierr);
void plog_fortran_event_sync(PLogEvent event, const fortran_handle *comm, int *ierr);
void plog_fortran_set_comm_wide(const fortran_handle *comm, int64_t *ierr);
void plog_fortran_event_sync_wide(int64_t event, const fortran_handle *comm, int64_t *ierr);

static MPI_Comm to_c(fortran_handle comm) {
#ifdef OPEN_MPI
    /* Open MPI aborts if a handle is converted before MPI_Init or after MPI_Finalize. Its Fortran handles for
     * MPI_COMM_WORLD and MPI_COMM_SELF are 0 and 1. */
    if (comm == 0 || comm == 1)
        return comm == 0 ? MPI_COMM_WORLD : MPI_COMM_SELF;
    int started = 0;
    int finished = 0;
    PMPI_Initialized(&started);
    PMPI_Finalized(&finished);
    if (!started || finished)
        return MPI_COMM_NULL;
#endif
    return CONVERT(comm);
}

static void give(PLogErr error, int *ierr) {
    if (ierr)
        *ierr = error;
}

void plog_fortran_set_comm(const fortran_handle *comm, int *ierr) {
    give(PLogSetComm(to_c(*comm)), ierr);
}

void plog_fortran_event_sync(PLogEvent event, const fortran_handle *comm, int *ierr) {
    give(PLogEventSync(event, to_c(*comm)), ierr);
}

/* These are for programs whose default integer has 64 bits. If the handle has too, its low half comes first. */
void plog_fortran_set_comm_wide(const fortran_handle *comm, int64_t *ierr) {
    *ierr = PLogSetComm(to_c(*comm));
}

void plog_fortran_event_sync_wide(int64_t event, const fortran_handle *comm, int64_t *ierr) {
    PLogErr error = PLogEventSync(event == (PLogEvent)event ? (PLogEvent)event : 0, to_c(*comm));
    if (ierr)
        *ierr = error;
}
