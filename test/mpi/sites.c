/* sites CASE: MPI calls from known places. test_sites.py finds the lines by the comments at their ends. */
#include "cases.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>

#define OWN_FUNCTION static __attribute__((noinline))

static char out[4096], in[4096];
static volatile int side_effect; /* Keeps the compiler from merging functions that look alike. */

OWN_FUNCTION void shift(MPI_Comm comm, int bytes) {
    int own, size;
    MPI_Comm_rank(comm, &own);
    MPI_Comm_size(comm, &size);
    int next = (own + 1) % size, previous = (own + size - 1) % size;
    MPI_Sendrecv(out, bytes, MPI_BYTE, next, 0, in, sizeof in, MPI_BYTE, previous, 0, comm, MPI_STATUS_IGNORE); /* A */
}

OWN_FUNCTION void halo(void) {
    shift(MPI_COMM_WORLD, 100);
}

OWN_FUNCTION void transpose(void) {
    shift(MPI_COMM_WORLD, 1024);
}

static inline __attribute__((always_inline)) void inlined_sum(void) {
    MPI_Allreduce(out, in, 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* B */
}

/* Its frame has another size at each call. */
OWN_FUNCTION void with_array(int length, void (*callee)(void)) {
    volatile unsigned char array[length];
    array[0] = 0;
    callee();
    side_effect = array[0];
}

OWN_FUNCTION void paths(void) {
    for (int step = 0; step < 30; step++) {
        halo();
        if (step % 3 == 0)
            transpose();
        with_array(1 + step % 7 * 40, step % 2 ? halo : transpose);
        inlined_sum();
    }
}

OWN_FUNCTION void in_split(int colour, int key, int bytes) {
    MPI_Comm part, copy;
    MPI_Comm_split(MPI_COMM_WORLD, colour, key, &part);
    MPI_Comm_dup(part, &copy);
    MPI_Comm_free(&part);
    shift(copy, bytes);
    MPI_Comm_free(&copy);
}

/* Each even rank sends to every odd one. */
OWN_FUNCTION void across(int bytes) {
    MPI_Comm half, both;
    int others;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &both);
    MPI_Comm_remote_size(both, &others);
    for (int other = 0; other < others; other++)
        if (rank % 2 == 0)
            MPI_Send(out, bytes, MPI_BYTE, other, 0, both);
        else
            MPI_Recv(in, sizeof in, MPI_BYTE, MPI_ANY_SOURCE, 0, both, MPI_STATUS_IGNORE);
    MPI_Barrier(both);
    MPI_Comm_free(&both);
    MPI_Comm_free(&half);
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows no persistent requests. */
OWN_FUNCTION void persistently_to_rank_0(int bytes, int times) {
    MPI_Request request;
    MPI_Send_init(out, bytes, MPI_BYTE, rank > 0 ? 0 : MPI_PROC_NULL, 1, MPI_COMM_WORLD, &request);
    for (int time = 0; time < times; time++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int other = 1; rank == 0 && other < ranks; other++)
            MPI_Recv(in, sizeof in, MPI_BYTE, other, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

OWN_FUNCTION void traffic(void) {
    shift(MPI_COMM_WORLD, 0);
    in_split(0, -rank, 1);
    in_split(rank % 2, 0, 1024);
    across(1025);
    persistently_to_rank_0(24, 3);
    MPI_Pcontrol(0);
    shift(MPI_COMM_WORLD, 77);
    MPI_Pcontrol(1);
}

static void descend(int levels);

OWN_FUNCTION void left(int levels) {
    descend(levels);
    side_effect = 1;
}

OWN_FUNCTION void right(int levels) {
    descend(levels);
    side_effect = 2;
}

OWN_FUNCTION void descend(int levels) {
    if (levels == 0) {
        MPI_Send(out, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
        return;
    }
    left(levels - 1);
    right(levels - 1);
}

OWN_FUNCTION void *on_thread(void *unused) {
    for (int call = 0; call < 1000; call++)
        MPI_Barrier(MPI_COMM_SELF);
    return unused;
}

static void threads(void) {
    pthread_t thread[3];
    for (int at = 0; at < 3; at++)
        pthread_create(&thread[at], NULL, on_thread, NULL);
    for (int at = 0; at < 3; at++)
        pthread_join(thread[at], NULL);
}

static ucontext_t caller, coroutine;

OWN_FUNCTION void in_coroutine(void) {
    for (int call = 0; call < 3; call++)
        halo();
}

/* The page above the coroutine's stack cannot be read. */
static void on_own_stack(void) {
    enum { STACK_BYTES = 1 << 20, GUARD_BYTES = 1 << 16 };
    char *stack = mmap(NULL, STACK_BYTES + GUARD_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(stack + STACK_BYTES, GUARD_BYTES, PROT_NONE);
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, in_coroutine, 0);
    swapcontext(&caller, &coroutine);
}

OWN_FUNCTION void dawdle(void) {
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
}

/* Rank 1 is late for rank 0, in three kinds of call. */
OWN_FUNCTION void late(void) {
    for (int step = 0; step < 12; step++) {
        if (rank == 1)
            dawdle();
        if (step % 3 == 0)
            MPI_Barrier(MPI_COMM_WORLD);
        else if (step % 3 == 1)
            MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
        else if (rank == 1)
            MPI_Send(out, 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(in, 8, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

OWN_FUNCTION void late_at_end(void) {
    for (int step = 0; rank == 1 && step < 6; step++)
        dawdle();
}

/* Rank 0 founds two communicators that differ only in their second member, and the second one twice. */
OWN_FUNCTION void groups(void) {
    MPI_Group everyone, pair;
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    for (int turn = 0; turn < 3; turn++) {
        MPI_Comm comm;
        int members[2] = {0, turn > 0 ? 2 : 1};
        if (rank != 0 && rank != members[1])
            continue;
        MPI_Group_incl(everyone, 2, members, &pair);
        MPI_Comm_create_group(MPI_COMM_WORLD, pair, 0, &comm);
        if (rank != 0)
            dawdle();
        MPI_Barrier(comm);
        MPI_Comm_free(&comm);
        MPI_Group_free(&pair);
    }
    MPI_Group_free(&everyone);
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows neither of these requests. */
OWN_FUNCTION void derived_types(void) {
    MPI_Comm copy;
    MPI_Request requests[2];
    MPI_Datatype triple;
    MPI_Comm_idup(MPI_COMM_WORLD, &copy, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Type_contiguous(3, MPI_INT, &triple);
    MPI_Type_commit(&triple);
    MPI_Sendrecv(out, 1, triple, 1 - rank, 0, in, 1, triple, 1 - rank, 0, copy, MPI_STATUS_IGNORE);
    MPI_Send_init(out, 10, triple, 1 - rank, 0, copy, &requests[0]);
    MPI_Recv_init(in, 10, triple, 1 - rank, 0, copy, &requests[1]);
    MPI_Type_free(&triple);
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Comm_free(&copy);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static int errors;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature. */
static void count_error(MPI_Comm *comm, int *code, ...) {
    (void)comm, (void)code;
    errors++;
}

/* A handle of zeros is invalid, but is not MPI's null handle. Each mistake must raise one error, on the right handler.
 */
static void invalid_handles(void) {
    static const MPI_Datatype no_type;
    static const MPI_Comm no_comm;
    MPI_Errhandler counter;
    MPI_Comm copy;
    MPI_Comm_create_errhandler(count_error, &counter);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_set_errhandler(copy, counter);
    MPI_Send(out, 1, no_type, 0, 0, copy);
    MPI_Bcast(out, 1, no_type, 0, copy);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, counter);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, counter);
    MPI_Send(out, 1, MPI_INT, 0, 0, no_comm);
    MPI_Barrier(no_comm);
    MPI_Comm_free(&copy);
    printf("%d errors\n", errors);
}

OWN_FUNCTION void many(void) {
    for (volatile int time = 0; time < 2; time++)
        descend(13);
    for (int step = 0; step < 5; step++)
        dawdle();
    late();
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        CASE(paths), CASE(traffic),     CASE(many),   CASE(threads),       CASE(on_own_stack),
        CASE(late),  CASE(late_at_end), CASE(groups), CASE(derived_types), CASE(invalid_handles)};
    RUN_CASE(argc, argv, cases);
    return MPI_Finalize();
}
