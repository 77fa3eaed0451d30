/* The requests that have something left to count: receives, when they complete, and persistent ones, when they start.
 *
 * MPI frees a handle inside the completing call, and another thread may get it again at once. So a completing call
 * copies what it needs beforehand, and a serial number keeps it from erasing the handle's next owner. */
#ifndef PLOG_MPI_REQUESTS_H
#define PLOG_MPI_REQUESTS_H

#include "mpi/call.h"

struct plog_mpi_request {
    uint64_t handle;
    uint64_t serial; /* 0 for no request. */
    bool receives;
    /* At each start of a persistent request. Else the receive as posted, if its status cannot be trusted. */
    struct plog_traffic traffic;
    bool persistent;
    MPI_Comm comm; /* Of a persistent receive. */
};

/* Until this is called, the table takes its lock. */
void plog_mpi_requests_set_threaded(bool threaded);

void plog_mpi_request_keep(MPI_Request handle, const struct plog_mpi_request *request);
/* For a new request with nothing left to count, whose handle may still be here under its last owner. */
void plog_mpi_request_forget(MPI_Request handle);
/* Gives MPI_COMM_NULL for all but a persistent receive. */
MPI_Comm plog_mpi_request_comm(MPI_Request handle);
/* Adds what starting these requests moves. */
void plog_mpi_requests_add_starts(struct plog_traffic *traffic, int count, const MPI_Request *handles);

struct plog_mpi_watched {
    uint64_t handle, serial;
    bool receives;
    double posted_bytes; /* Negative where the status is to be believed. */
};

/* Fills one item for each handle. Returns false if none of them is known. */
bool plog_mpi_requests_look_up(struct plog_mpi_watched *watched, int count, const MPI_Request *handles);
/* Erases those whose handles MPI has since set to MPI_REQUEST_NULL. */
void plog_mpi_requests_erase_freed(const struct plog_mpi_watched *watched, int count, const MPI_Request *handles);

#endif
