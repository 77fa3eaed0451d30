/* Counting the receives that a Wait or a Test completes. */
#ifndef PLOG_MPI_COMPLETION_H
#define PLOG_MPI_COMPLETION_H

#include "mpi/requests.h"

enum { PLOG_MPI_FEW_REQUESTS = 32 };

struct plog_mpi_watch {
    int count; /* 0 if no request is of interest. */
    const MPI_Request *handles;
    struct plog_mpi_watched *watched;
    MPI_Status *statuses;
    bool has_error_in_each;
    void *heap[2];
    struct plog_mpi_watched few_watched[PLOG_MPI_FEW_REQUESTS];
    MPI_Status few_statuses[PLOG_MPI_FEW_REQUESTS];
};

/* The call's status argument, and the constant by which the program would ignore it. */
struct plog_mpi_statuses {
    MPI_Status **argument;
    const MPI_Status *ignore;
    bool is_array;
};

/* Before the call. Where the program ignores the statuses, it puts `status_count` of its own in their place. */
void plog_mpi_watch(struct plog_mpi_watch *watch, int count, const MPI_Request *handles,
                    const struct plog_mpi_statuses *statuses, int status_count);

/* Whether the call has set its outputs, and there is anything to count. */
bool plog_mpi_watch_has_results(const struct plog_mpi_watch *watch, int result);

/* Status n is that of request `which[n]`, or without `which` of request n. */
void plog_mpi_watch_count(const struct plog_mpi_watch *watch, struct plog_traffic *traffic, int result, int done,
                          const int *which);

void plog_mpi_watch_end(const struct plog_mpi_watch *watch);

#endif
