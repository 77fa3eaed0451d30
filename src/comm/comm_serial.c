/* The counterpart of comm_mpi.c for a build without MPI. */
#include "comm/comm.h"

enum plog_mpi_state plog_comm_mpi_state(void) {
    return PLOG_MPI_UNUSED;
}

bool plog_comm_mpi_has_started(void) {
    return false;
}

const char *plog_comm_mpi_library(void) {
    return NULL;
}

bool plog_comm_mpi_fits(void) {
    return true;
}

bool plog_comm_is_part_of_world(void) {
    return false;
}

void plog_comm_any(void *flags, int size) {
    (void)flags, (void)size;
}

bool plog_comm_join(void (*hook)(void), struct plog_meeting meeting) {
    (void)hook, (void)meeting;
    return false;
}

void plog_comm_watch_finalize(void (*hook)(void)) {
    (void)hook;
}

void plog_comm_reduce(PLogStatistic *statistic) {
    (void)statistic;
}

void plog_comm_leave(bool silently) {
    (void)silently;
}

bool plog_comm_joined(void) {
    return false;
}

int plog_comm_rank(void) {
    return 0;
}

int plog_comm_size(void) {
    return 1;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the MPI version writes to the array. */
void plog_comm_sum(double *values, int count) {
    (void)values;
    (void)count;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the MPI version writes to the array. */
void plog_comm_maximum(double *values, int count) {
    (void)values;
    (void)count;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the MPI version writes to the array. */
void plog_comm_sum_on_host(float *values, int count, void (*add_once)(void)) {
    (void)values, (void)count;
    add_once();
}

bool plog_comm_each_on_host(void (*visit)(void *context, int world_rank), void *context) {
    (void)visit, (void)context;
    return false;
}

void plog_comm_broadcast(void *bytes, int size) {
    (void)bytes, (void)size;
}

bool plog_comm_any_in_world(bool vote) {
    return vote;
}

bool plog_comm_share(struct plog_buffer *bytes) {
    return !bytes->failed;
}

void plog_comm_send(const struct plog_buffer *bytes, int to) {
    (void)bytes;
    (void)to;
}

bool plog_comm_receive(struct plog_buffer *bytes, int from) {
    (void)bytes;
    (void)from;
    return false;
}

struct plog_launch plog_comm_world(void) {
    return plog_launcher();
}

bool plog_comm_send_sized(const void *bytes, size_t size, int to) {
    (void)bytes, (void)size, (void)to;
    return false;
}

bool plog_comm_receive_sized(void *bytes, size_t size, int from) {
    (void)bytes, (void)size, (void)from;
    return false;
}
