/* hangs CASE: a job that never ends. test_hangs.py finds the lines by the comments at their ends. */
#include "cases.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGE = 1 << 20 };

static char data[LARGE];
static volatile int is_never_set;

/* It is inlined, and must be named all the same. */
static inline __attribute__((always_inline)) void halo(MPI_Comm comm) {
    int own;
    MPI_Comm_rank(comm, &own);
    MPI_Send(data, LARGE, MPI_BYTE, (own + 1) % ranks, 7, comm); /* the halo's send */
    MPI_Recv(data, LARGE, MPI_BYTE, (own + ranks - 1) % ranks, 7, comm, MPI_STATUS_IGNORE);
}

static void send_cycle(void) {
    halo(MPI_COMM_WORLD); /* the halo's caller */
}

static void reversed_cycle(void) {
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    MPI_Comm_set_name(reversed, "Reversed");
    halo(reversed);
}

static void pass(int size, int sent_tag, int wanted_tag) {
    if (rank == 0)
        MPI_Send(data, size, MPI_BYTE, 1, sent_tag, MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Recv(data, size, MPI_BYTE, 0, wanted_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* the receive */
}

/* The small message is buffered, so its sender goes on to the end. */
static void wrong_tag(void) {
    pass(8, 2, 2);
    pass(8, 1, 2);
}

static void wrong_tag_of_large(void) {
    pass(LARGE, 1, 2);
}

static void never_sent(void) {
    pass(8, 1, 1);
    if (rank == 1)
        pass(8, 2, 2);
}

static void skipped_collective(void) {
    double sum = 0, one = 1;
    for (int step = 0; step < 5; step++)
        if (rank != 1 || step != 2)
            MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); /* the sum */
}

static void other_collective(void) {
    double sum = 0, one = 1;
    if (rank != 1)
        MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): these are the mistakes to be found. */
static void forgotten_receive(void) {
    MPI_Request request;
    if (rank == 1)
        MPI_Irecv(data + 8, 8, MPI_BYTE, 0, 5, MPI_COMM_WORLD, &request); /* the forgotten receive */
    pass(8, 5, 5);
}

static void forgotten_start(void) {
    MPI_Request requests[2];
    if (rank == 0) {
        MPI_Send_init(data, 8, MPI_BYTE, 1, 6, MPI_COMM_WORLD, requests); /* the prepared send */
        MPI_Send(data, 8, MPI_BYTE, 1, 5, MPI_COMM_WORLD);
    } else {
        MPI_Irecv(data, 8, MPI_BYTE, 0, 5, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(data + 8, 8, MPI_BYTE, 0, 6, MPI_COMM_WORLD, &requests[1]); /* the posted receive */
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
}

/* The test of the null request succeeds every time. */
static void poll_after(int work, unsigned nap) {
    MPI_Request requests[2] = {MPI_REQUEST_NULL};
    MPI_Irecv(data, 8, MPI_BYTE, 1 - rank, 3, MPI_COMM_WORLD, &requests[1]);
    for (int done = 0; !done;) {
        for (volatile int turn = 0; turn < work; turn++)
            continue;
        if (nap)
            usleep(nap);
        for (int at = 0; at < 2; at++)
            MPI_Test(&requests[at], &done, MPI_STATUS_IGNORE);
    }
}

static void polling(void) {
    poll_after(0, 0);
}

static void sleepy_polling(void) {
    poll_after(0, 10000);
}

static void many_requests(void) {
    MPI_Request requests[40];
    int which;
    for (int at = 0; at < 40; at++)
        MPI_Irecv(data + at, 1, MPI_BYTE, 1 - rank, 4, MPI_COMM_WORLD, &requests[at]);
    MPI_Waitany(40, requests, &which, MPI_STATUS_IGNORE);
}

/* No hang: the ranks compute between their polls, and sleep only briefly. */
static void overlapping(void) {
    poll_after(20000000, 2000);
}

/* No hang: rank 1 waits for rank 0, but that needs only rank 2, which is at work. */
static void one_of_two(void) {
    MPI_Request requests[2];
    int which;
    for (int at = 0; rank == 0 && at < 2; at++)
        MPI_Irecv(data + at, 1, MPI_BYTE, 1 + at, 0, MPI_COMM_WORLD, &requests[at]);
    if (rank == 0)
        MPI_Waitany(2, requests, &which, MPI_STATUS_IGNORE);
    if (rank == 1)
        pass(8, 1, 1);
    while (!is_never_set)
        MPI_Barrier(MPI_COMM_SELF);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static __attribute__((noinline)) void spin_for_ever(void) {
    while (!is_never_set)
        continue;
}

static void busy_rank(void) {
    if (rank == 1)
        spin_for_ever();
    MPI_Barrier(MPI_COMM_WORLD);
}

/* No hang: rank 2 waits for long, but the others make progress. */
static void idle_server(void) {
    if (rank == 2)
        MPI_Recv(data, 8, MPI_BYTE, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    while (!is_never_set) {
        pass(8, 1, 1);
        usleep(1000);
    }
}

static void *exchange_for_ever(void *unused) {
    for (; !is_never_set; usleep(1000))
        pass(8, 1, 1);
    return unused;
}

/* No hang: other threads make progress. */
static void busy_threads(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, exchange_for_ever, NULL);
    MPI_Recv(data + 8, 8, MPI_BYTE, 1 - rank, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void derived_type(void) {
    MPI_Datatype pair;
    MPI_Type_contiguous(2, MPI_DOUBLE, &pair);
    MPI_Type_commit(&pair);
    MPI_Ssend(data, 5, pair, 1 - rank, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {CASE(send_cycle),       CASE(reversed_cycle),
                                              CASE(wrong_tag),        CASE(wrong_tag_of_large),
                                              CASE(never_sent),       CASE(skipped_collective),
                                              CASE(other_collective), CASE(forgotten_receive),
                                              CASE(forgotten_start),  CASE(polling),
                                              CASE(overlapping),      CASE(one_of_two),
                                              CASE(busy_threads),     CASE(derived_type),
                                              CASE(busy_rank),        CASE(idle_server),
                                              CASE(sleepy_polling),   CASE(many_requests)};
    RUN_CASE(argc, argv, cases);
    return MPI_Finalize();
}
