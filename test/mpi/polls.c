/* polls REQUESTS [threaded]: completes receives by each kind of poll, after many that find nothing. It prints how often
 * it made each call. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 100, ROUNDS = 40, IDLE_POLLS = 1500 };
enum { TEST, TESTANY, TESTALL, TESTSOME, IPROBE, KINDS };

static const char *const names[KINDS] = {"MPI_Test", "MPI_Testany", "MPI_Testall", "MPI_Testsome", "MPI_Iprobe"};
static MPI_Request requests[MOST];
static int count, words[MOST][4];
static long calls[KINDS];

/* Returns how many requests it completed. */
static __attribute__((noinline)) int poll_once(int kind, int next) {
    int flag = 0, which = 0, done = 0, places[MOST];
    calls[kind]++;
    switch (kind) {
    case TEST:
        MPI_Test(&requests[next], &flag, MPI_STATUS_IGNORE);
        return flag;
    case TESTANY:
        MPI_Testany(count, requests, &which, &flag, MPI_STATUS_IGNORE);
        return flag;
    case TESTALL:
        MPI_Testall(count, requests, &flag, MPI_STATUSES_IGNORE);
        return flag * count;
    case TESTSOME:
        MPI_Testsome(count, requests, &done, places, MPI_STATUSES_IGNORE);
        return done;
    default:
        MPI_Iprobe(0, 1, MPI_COMM_SELF, &flag, MPI_STATUS_IGNORE);
        return flag;
    }
}

/* The sends go past the wrappers, so that the poll which finds them follows one that found nothing. */
static __attribute__((noinline)) void complete_by(int kind) {
    static const int message[3];
    MPI_Request sends[MOST];
    for (int at = 0; at < count; at++)
        MPI_Irecv(words[at], 4, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[at]);
    for (int polls = 0, done = 0; done < count; polls++) {
        for (int at = 0; polls == IDLE_POLLS && at < count; at++)
            PMPI_Isend(message, 3, MPI_INT, 0, 0, MPI_COMM_SELF, &sends[at]);
        done += poll_once(kind, done);
    }
    PMPI_Waitall(count, sends, MPI_STATUSES_IGNORE);
}

static __attribute__((noinline)) void probe_left(void) {
    poll_once(IPROBE, 0);
}

static __attribute__((noinline)) void probe_right(void) {
    poll_once(IPROBE, 1);
}

int main(int argc, char **argv) {
    MPI_Init_thread(&argc, &argv, argc > 2 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &(int){0});
    count = (int)strtol(argv[1], NULL, 10);
    for (int kind = 0; kind < IPROBE; kind++)
        for (int round = 0; round < ROUNDS; round++)
            complete_by(kind);
    for (int turn = 0; turn < 90000; turn++)
        (turn % 3 ? probe_left : probe_right)();
    for (int kind = 0; kind < KINDS; kind++)
        printf("%s %ld\n", names[kind], calls[kind]);
    return MPI_Finalize();
}
