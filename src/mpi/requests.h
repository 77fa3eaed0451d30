/* The table of requests that still have traffic to count: receives are counted when they complete, and persistent
 * requests each time they start. While the MPI listener is on, it holds the other requests too, so that a snapshot can
 * list them.
 *
 * MPI frees a handle inside the call that completes it, and may hand it to another thread at once. A completing call
 * therefore copies what it needs beforehand, and a serial number keeps it from erasing the handle's next owner. */
#ifndef PLOG_MPI_REQUESTS_H
#define PLOG_MPI_REQUESTS_H

#include "mpi/call.h"

struct plog_mpi_request {
    uint64_t handle;
    uint64_t serial; /* 0 marks an empty entry. */
    bool receives;
    /* For a persistent request, what each start moves. For a receive whose status cannot be trusted, the receive as it
     * was posted. */
    struct plog_traffic traffic;
    bool persistent;
    MPI_Comm comm; /* Set only for a persistent receive. */
    struct plog_open_request open;
};

/* Says whether threads may call MPI concurrently. Until this is called, the table assumes so and takes its lock. */
void plog_mpi_requests_set_threaded(bool threaded);
bool plog_mpi_requests_are_threaded(void);

/* The request also gets the last transfer of the call's intent. `traffic` may be null. */
enum { PLOG_MPI_RECEIVES = 1, PLOG_MPI_PERSISTS = 2 };
void plog_mpi_request_keep(const struct plog_mpi_call *call, MPI_Request handle, int flags,
                           const struct plog_traffic *traffic, MPI_Comm comm);
/* Call this for a new request that has nothing left to count. The table may still hold an earlier request with the same
 * handle. */
void plog_mpi_request_forget(MPI_Request handle);
/* Returns the communicator of a persistent receive, and MPI_COMM_NULL for any other request. */
MPI_Comm plog_mpi_request_comm(MPI_Request handle);
/* Adds the traffic that starting these requests causes. */
void plog_mpi_requests_add_starts(struct plog_mpi_call *call, int count, const MPI_Request *handles);
/* Marks a persistent request as inactive. Returns the transfer of any request, or zeros. */
struct plog_transfer plog_mpi_request_complete(uint64_t handle);
/* Any thread may call this at any time. */
void plog_mpi_requests_visit(void (*visit)(void *context, const struct plog_open_request *request), void *context);

struct plog_mpi_watched {
    uint64_t handle, serial;
    bool receives, persistent;
    double posted_bytes; /* Negative if the size is to be read from the status. */
};

enum plog_mpi_found { PLOG_MPI_FOUND_NONE, PLOG_MPI_FOUND_NO_RECEIVE, PLOG_MPI_FOUND_RECEIVE };
/* Fills one item for each handle, unless none is in the table. `intent` may be null. */
enum plog_mpi_found plog_mpi_requests_look_up(struct plog_mpi_watched *watched, int count, const MPI_Request *handles,
                                              struct plog_intent *intent);
/* Erases the requests whose handles MPI has set to MPI_REQUEST_NULL since they were looked up. */
void plog_mpi_requests_erase_freed(const struct plog_mpi_watched *watched, int count, const MPI_Request *handles);

/* The handles of the latest deferred call; see deferred.h. An outgrown copy is kept, for a thread that visits it. */
struct plog_mpi_deferred {
    struct plog_mpi_deferred *outgrown;
    MPI_Status *statuses;
    int capacity, count;
    uint64_t watch;
    MPI_Request handles[];
};
extern PLOG_MPI_HIDDEN struct plog_mpi_deferred *_Atomic plog_mpi_deferred;
/* Has a visit show those requests as the ones that the call watches. `intent` may be null. */
void plog_mpi_requests_await_deferred(struct plog_intent *intent);

#endif
