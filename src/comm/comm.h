/* PLog's own communication, on its own communicator. comm_mpi.c and comm_serial.c each implement this interface. Until
 * plog_comm_join() succeeds, a process is rank 0 of 1. Callers hold the run's lock. */
#ifndef PLOG_COMM_COMM_H
#define PLOG_COMM_COMM_H

#include "base/array.h"
#include "base/launcher.h"

#include <plog/plog.h>

enum plog_mpi_state { PLOG_MPI_UNUSED, PLOG_MPI_RUNNING, PLOG_MPI_FINISHED };

enum plog_mpi_state plog_comm_mpi_state(void);
/* A quicker question than that, which needs no lock. */
bool plog_comm_mpi_has_started(void);
/* Returns null in a build without MPI. */
const char *plog_comm_mpi_library(void);

/* Returns false if the program uses a different MPI than PLog was built with. MPI is then treated as unused. */
bool plog_comm_mpi_fits(void);

struct plog_meeting {
    const char *call; /* The call that the program is in, named in the notice if other ranks do not arrive. */
    bool is_late;     /* The run began before MPI_Init, so the ranks may be far apart by now. */
    /* The MPI wrappers are starting the run. If any other rank starts its own run with PLogInitialize, this join fails
     * and leaves the run to those ranks. */
    bool is_implicit;
};

/* Collective, if MPI is running. Duplicates the chosen communicator, and arranges for `hook` to be called at the start
 * of MPI_Finalize. */
bool plog_comm_join(void (*hook)(void), struct plog_meeting meeting);
/* Arranges for that hook alone, without any other rank, if MPI is running. */
void plog_comm_watch_finalize(void (*hook)(void));
/* Undoes the join, and forgets the chosen communicator. It is collective, unless `silently` is set, in which case it
 * makes no MPI call. */
void plog_comm_leave(bool silently);
bool plog_comm_joined(void);
int plog_comm_rank(void);
int plog_comm_size(void);
bool plog_comm_is_part_of_world(void);
/* Returns the rank and size in MPI_COMM_WORLD. Before the join, they come from the launcher's environment. */
struct plog_launch plog_comm_world(void);

/* The functions below are collective, except for the sends and receives. */
/* Sleeps until every rank has arrived, and then takes the logical OR of each bool over the ranks. */
void plog_comm_any(void *flags, int size);
/* Turns this rank's value, given as the mean, into the statistic of all ranks. It needs no lock. */
void plog_comm_reduce(PLogStatistic *statistic);
void plog_comm_maximum(double *values, int count);
void plog_comm_sum(double *values, int count);
/* Sums over the ranks that share memory with this one. The first of them calls `add_once` beforehand. */
void plog_comm_sum_on_host(float *values, int count, void (*add_once)(void));
/* Calls `visit` with the world rank of each rank that shares memory with this one. Returns false if that is not known.
 */
bool plog_comm_each_on_host(void (*visit)(void *context, int world_rank), void *context);
void plog_comm_broadcast(void *bytes, int size);
/* Takes the logical OR over the ranks of the implicit join, even if they have since joined another communicator. It
 * works only once, and needs no lock. Without an implicit join, it returns `vote`. */
bool plog_comm_any_in_world(bool vote);
/* Broadcasts rank 0's buffer. If any rank lacks the memory for it, all ranks return false. */
bool plog_comm_share(struct plog_buffer *bytes);

/* The sender waits for the receiver's request, so that rank 0 is never flooded. Both calls return even if either side
 * runs out of memory. */
void plog_comm_send(const struct plog_buffer *bytes, int to);
bool plog_comm_receive(struct plog_buffer *bytes, int from);
/* These transfer a message whose size both sides already know. */
bool plog_comm_send_sized(const void *bytes, size_t size, int to);
bool plog_comm_receive_sized(void *bytes, size_t size, int from);

#endif
