/* Each rank sends to the right and receives from the left, always into a buffer with room to spare. */
#include "calls.h"

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows neither PMPI_Wait nor the Test family. */

#include <pthread.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define TO_RIGHT(count) out, count, MPI_INT, right, 0, WORLD
#define FROM_LEFT in, ROOM, MPI_INT, left, 0, WORLD

static MPI_Request receive, send;

/* The barrier lets a ready send follow. */
static void expect(void) {
    CALL(Irecv, FROM_LEFT, &receive);
    PMPI_Barrier(WORLD);
}

static void finish(void) {
    PLAIN(Wait, &receive, MPI_STATUS_IGNORE);
    note_data();
}

static void finish_both(void) {
    PLAIN(Waitall, 1, &send, MPI_STATUSES_IGNORE);
    finish();
}

static void start_twice(void) {
    MPI_Request both[2] = {MPI_REQUEST_NULL, send};
    CALL(Recv_init, FROM_LEFT, &both[0]);
    for (int round = 0; round < 2; round++) {
        PLAIN(Start, &both[0]);
        PMPI_Barrier(WORLD);
        PLAIN(Startall, 1, &both[1]);
        PLAIN(Waitall, 2, both, MPI_STATUSES_IGNORE);
        note_data();
    }
    /* Neither is active now. */
    PLAIN(Waitall, 2, both, MPI_STATUSES_IGNORE);
    PLAIN(Request_free, &both[0]);
    PLAIN(Request_free, &both[1]);
}

void call_sends(void) {
    static char buffer[65536];
    MPI_Buffer_attach(buffer, sizeof buffer);
    expect(), CALL(Send, TO_RIGHT(1)), finish();
    expect(), CALL(Bsend, TO_RIGHT(2)), finish();
    expect(), CALL(Rsend, TO_RIGHT(3)), finish();
    expect(), CALL(Ssend, TO_RIGHT(4)), finish();
    expect(), CALL(Isend, TO_RIGHT(5), &send), finish_both();
    expect(), CALL(Ibsend, TO_RIGHT(6), &send), finish_both();
    expect(), CALL(Irsend, TO_RIGHT(7), &send), finish_both();
    expect(), CALL(Issend, TO_RIGHT(8), &send), finish_both();
    CALL(Send_init, TO_RIGHT(9), &send), start_twice();
    CALL(Bsend_init, TO_RIGHT(10), &send), start_twice();
    CALL(Rsend_init, TO_RIGHT(11), &send), start_twice();
    CALL(Ssend_init, TO_RIGHT(12), &send), start_twice();

    MPI_Status status;
    CALL(Sendrecv, out, 13 + rank, MPI_INT, right, 0, in, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    note_data();
    note_number(status.MPI_SOURCE);
    PMPI_Barrier(WORLD);
    in[0] = rank;
    CALL(Sendrecv_replace, in, 14, MPI_INT, right, 0, left, 0, WORLD, MPI_STATUS_IGNORE);
    note_data();
    void *address;
    count_t size;
    CALL(Buffer_detach, &address, &size);
}

/* Unseen, so that the receiving calls stand alone. */
static void send_quietly(int count) {
    PMPI_Isend(TO_RIGHT(count), &send);
    PMPI_Request_free(&send);
}

/* Many more than the wrappers have room for on the stack, every other one null. */
enum { MANY = 100 };
static MPI_Request many[MANY];

static void expect_many(int count) {
    for (int at = 0; at < MANY; at++) {
        many[at] = MPI_REQUEST_NULL;
        if (at % 2) {
            MPI_Irecv(&in[2 * (size_t)at], count + 1, MPI_BYTE, left, 1, WORLD, &many[at]);
            PMPI_Send(out, count, MPI_BYTE, right, 1, WORLD);
        }
    }
}

static void probe_and_receive(void) {
    MPI_Message message;
    int flag = 0;
    send_quietly(1);
    PLAIN(Probe, left, 0, WORLD, MPI_STATUS_IGNORE);
    PLAIN(Iprobe, left, 0, WORLD, &flag, MPI_STATUS_IGNORE);
    CALL(Recv, FROM_LEFT, MPI_STATUS_IGNORE);
    note_data();
    send_quietly(2);
    PLAIN(Mprobe, left, 0, WORLD, &message, MPI_STATUS_IGNORE);
    CALL(Mrecv, in, ROOM, MPI_INT, &message, MPI_STATUS_IGNORE);
    note_data();
    send_quietly(3);
    for (flag = 0; !flag;)
        MPI_Improbe(left, 0, WORLD, &flag, &message, MPI_STATUS_IGNORE);
    CALL(Imrecv, in, ROOM, MPI_INT, &message, &receive);
    finish();
    expect();
    send_quietly(4);
    for (flag = 0; !flag;)
        MPI_Request_get_status(receive, &flag, MPI_STATUS_IGNORE);
    PLAIN(Test, &receive, &flag, MPI_STATUS_IGNORE);
    note_data();
}

/* Each loop goes on until MPI says that no request is left. */
void call_completions(void) {
    MPI_Status statuses[MANY];
    int which[MANY];
    int flag = 0;
    int done = 0;
    probe_and_receive();
    for (expect_many(1), which[0] = 0; which[0] != MPI_UNDEFINED;)
        MPI_Waitany(MANY, many, which, MPI_STATUS_IGNORE);
    note_data();
    for (expect_many(2); !flag || which[0] != MPI_UNDEFINED;)
        MPI_Testany(MANY, many, which, &flag, statuses);
    note_data();
    for (expect_many(3); done != MPI_UNDEFINED;)
        MPI_Waitsome(MANY, many, &done, which, MPI_STATUSES_IGNORE);
    note_data();
    for (expect_many(4), done = 0; done != MPI_UNDEFINED;)
        MPI_Testsome(MANY, many, &done, which, statuses);
    note_data();
    for (expect_many(5), flag = 0; !flag;)
        MPI_Testall(MANY, many, &flag, MPI_STATUSES_IGNORE);
    note_data();
    expect_many(6);
    PLAIN(Waitall, MANY, many, statuses);
    note_number(statuses[MANY - 1].MPI_SOURCE);
    note_data();
}

void call_edges(void) {
    CALL(Send, out, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    CALL(Recv, in, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Request nobody[4];
    CALL(Isend, out, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD, &nobody[0]);
    CALL(Irecv, in, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD, &nobody[1]);
    CALL(Send_init, out, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD, &nobody[2]);
    CALL(Recv_init, in, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD, &nobody[3]);
    PLAIN(Startall, 2, nobody + 2);
    PLAIN(Waitall, 4, nobody, MPI_STATUSES_IGNORE);
    PMPI_Request_free(&nobody[2]);
    PMPI_Request_free(&nobody[3]);
    MPI_Message message = MPI_MESSAGE_NO_PROC;
    CALL(Imrecv, in, 5, MPI_INT, &message, &receive);
    PLAIN(Waitany, 1, &receive, &(int){0}, MPI_STATUS_IGNORE);

    /* A chain, not a ring. */
    CALL(Sendrecv_replace, in, 3, MPI_INT, right ? right : MPI_PROC_NULL, 0, rank ? left : MPI_PROC_NULL, 0, WORLD,
         MPI_STATUS_IGNORE);
    /* An empty message. */
    CALL(Sendrecv, out, 0, MPI_INT, right, 0, in, 5, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);

    /* 6 ints with gaps, two of which arrive as one and a half of a type of 8 that is freed meanwhile. */
    MPI_Datatype strided, eight;
    MPI_Type_vector(3, 2, 5, MPI_INT, &strided);
    MPI_Type_contiguous(8, MPI_INT, &eight);
    MPI_Type_commit(&strided);
    MPI_Type_commit(&eight);
    CALL(Irecv, in, 2, eight, left, 0, WORLD, &receive);
    MPI_Type_free(&eight);
    CALL(Ssend, out, 2, strided, right, 0, WORLD);
    MPI_Type_free(&strided);
    finish();

    int flag = 0;
    CALL(Irecv, in, 5, MPI_INT, left, 99, WORLD, &receive);
    PLAIN(Cancel, &receive);
    while (!flag)
        MPI_Test(&receive, &flag, MPI_STATUS_IGNORE);
}

void call_errors(void) {
    /* Errors outside this communicator stay fatal, so the wrappers must raise none of their own. */
    MPI_Comm comm;
    PMPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    CALL(Send, out, 1, MPI_DATATYPE_NULL, right, 0, comm);
    CALL(Send, out, 1, MPI_INT, ranks, 0, comm);
    CALL(Isend, out, -1, MPI_INT, right, 0, comm, &send);
    CALL(Bcast, in, 1, MPI_INT, ranks, comm);
    CALL(Allreduce, out, in, 1, MPI_INT, MPI_OP_NULL, comm);
    PMPI_Send(out, 2, MPI_INT, right, 0, comm);
    CALL(Recv, in, 1, MPI_INT, left, 0, comm, MPI_STATUS_IGNORE);

    /* The first arrives whole, and the second is cut off. */
    MPI_Request two[2];
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    CALL(Irecv, in, 8, MPI_INT, left, 1, comm, &two[0]);
    CALL(Irecv, in + 8, 1, MPI_INT, left, 2, comm, &two[1]);
    PMPI_Send(out, 3, MPI_INT, right, 1, comm);
    PMPI_Send(out, 2, MPI_INT, right, 2, comm);
    PMPI_Barrier(comm);
    PLAIN(Waitall, 2, two, MPI_STATUSES_IGNORE);

    CALL(Recv_init, in, 1, MPI_INT, left, 3, comm, &receive);
    PLAIN(Start, &receive);
    PMPI_Send(out, 5, MPI_INT, right, 3, comm);
    PMPI_Barrier(comm);
    PLAIN(Waitall, 1, &receive, MPI_STATUSES_IGNORE);
    if (receive != MPI_REQUEST_NULL)
        PMPI_Request_free(&receive);
    PMPI_Comm_free(&comm);
}

void call_new_requests(void) {
#if defined(PLOG_MPI_HAS_POSTED_EXCHANGES) && defined(PLOG_MPI_HAS_PARTITIONS)
    CALL(Isendrecv, out, 3, MPI_INT, right, 0, in, 3, MPI_INT, left, 0, WORLD, &receive);
    finish();
    CALL(Isendrecv_replace, in, 4, MPI_INT, right, 0, left, 0, WORLD, &receive);
    finish();

    MPI_Request both[2];
    int flag = 0;
    PLAIN(Psend_init, out, 4, 5, MPI_INT, right, 0, WORLD, MPI_INFO_NULL, &both[0]);
    PLAIN(Precv_init, in, 4, 5, MPI_INT, left, 0, WORLD, MPI_INFO_NULL, &both[1]);
    PLAIN(Startall, 2, both);
    PLAIN(Pready, 0, both[0]);
    PLAIN(Pready_range, 1, 2, both[0]);
    PLAIN(Pready_list, 1, (int[]){3}, both[0]);
    PLAIN(Parrived, both[1], 0, &flag);
    PLAIN(Waitall, 2, both, MPI_STATUSES_IGNORE);
    note_data();
    PMPI_Request_free(&both[0]);
    PMPI_Request_free(&both[1]);
#endif
}

/* 2,200,000,000 bytes, which is past an int, from rank 0 to rank 1. The sender's type repeats a million zeros. */
void call_huge(void) {
    enum { MILLION = 1000000, MILLIONS = 2200 };
    char *buffer = calloc(rank == 1 ? MILLIONS : 1, MILLION);
    MPI_Datatype million, repeated;
    MPI_Type_contiguous(MILLION, MPI_BYTE, &million);
    MPI_Type_create_hvector(MILLIONS, 1, 0, million, &repeated);
    MPI_Type_commit(&million);
    MPI_Type_commit(&repeated);
    if (rank == 0)
        CALL(Send, buffer, 1, repeated, 1, 0, WORLD);
    else if (rank == 1)
        CALL(Recv, buffer, MILLIONS, million, 0, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&repeated);
    MPI_Type_free(&million);
    free(buffer);
}

enum { THREADS = 4, ROUNDS = 300 };

/* Each thread has its own tag and size, and MPI hands the same few handles to all of them. */
static void *exchange_often(void *context) {
    int tag = *(const int *)context;
    int arrived[THREADS + 1];
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Request both[2];
        MPI_Irecv(arrived, THREADS + 1, MPI_INT, left, tag, WORLD, &both[0]);
        MPI_Issend(out, tag, MPI_INT, right, tag, WORLD, &both[1]);
        MPI_Wait(&both[round % 2], MPI_STATUS_IGNORE);
        MPI_Wait(&both[1 - round % 2], MPI_STATUS_IGNORE);
    }
    in[tag] = arrived[tag - 1];
    return NULL;
}

void call_threads(void) {
    pthread_t threads[THREADS];
    int tags[THREADS];
    for (int at = 0; at < THREADS; at++) {
        tags[at] = at + 1;
        pthread_create(&threads[at], NULL, exchange_often, &tags[at]);
    }
    for (int at = 0; at < THREADS; at++)
        pthread_join(threads[at], NULL);
    note_data();
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
