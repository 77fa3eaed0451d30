/* hangs CASE: a job that never ends. test_hangs.py finds the lines by the comments at their ends. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGE = 1 << 20 };

static int rank, ranks;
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

static void polling(void) {
    MPI_Request request;
    MPI_Irecv(data, 8, MPI_BYTE, 1 - rank, 3, MPI_COMM_WORLD, &request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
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

#define CASE(name)                                                                                                     \
    { #name, name }

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(send_cycle),       CASE(reversed_cycle),
                 CASE(wrong_tag),        CASE(wrong_tag_of_large),
                 CASE(never_sent),       CASE(skipped_collective),
                 CASE(other_collective), CASE(forgotten_receive),
                 CASE(forgotten_start),  CASE(polling),
                 CASE(busy_rank),        CASE(idle_server)};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++)
        if (argc > 1 && strcmp(argv[1], cases[at].name) == 0)
            cases[at].run();
    return MPI_Finalize();
}
