/* What the wrappers add to an MPI call, under `plogperf run` on two ranks: the MPI_ form less the PMPI_ form, in pairs
 * of counter reads. The two take turns in many short batches, and so do runs with and without the sites collector. */
#include "measure.h"

#include <mpi.h>
#include <stdlib.h>

enum { ROUNDS = 6, BATCHES = 100 };

static int rank;
static double word, other;

/* Each case makes PAIRS calls, or passes PAIRS messages, with the prefix MPI or PMPI. */
#define CASES(P)                                                                                                       \
    static void P##_probe(void) {                                                                                      \
        for (int call = 0, flag; call < PAIRS; call++)                                                                 \
            P##_Iprobe(0, 0, MPI_COMM_SELF, &flag, MPI_STATUS_IGNORE);                                                 \
    }                                                                                                                  \
    static void P##_allreduce(void) {                                                                                  \
        for (int call = 0; call < PAIRS; call++)                                                                       \
            P##_Allreduce(&word, &other, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);                                       \
    }                                                                                                                  \
    static void P##_exchange(void) {                                                                                   \
        for (int call = 0; call < PAIRS; call++)                                                                       \
            P##_Sendrecv(&word, 1, MPI_DOUBLE, 0, 0, &other, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);   \
    }                                                                                                                  \
    static void P##_requests(void) {                                                                                   \
        for (int call = 0; call < PAIRS; call += 4) {                                                                  \
            MPI_Request receive, send;                                                                                 \
            P##_Irecv(&other, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &receive);                                           \
            P##_Isend(&word, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &send);                                               \
            P##_Wait(&send, MPI_STATUS_IGNORE);                                                                        \
            P##_Wait(&receive, MPI_STATUS_IGNORE);                                                                     \
        }                                                                                                              \
    }                                                                                                                  \
    static void P##_ping_pong(void) {                                                                                  \
        for (int message = 0; message < PAIRS; message++)                                                              \
            if (message % 2 == rank)                                                                                   \
                P##_Send(&word, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);                                           \
            else                                                                                                       \
                P##_Recv(&word, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);                        \
    }
CASES(MPI)
CASES(PMPI)

/* A site is recognized by its whole stack. The cases run 12 deep, counting the C library's start-up. */
static void (*innermost)(void);
static volatile int returns;
#define LEVEL(name, callee)                                                                                            \
    static __attribute__((noinline)) void name(void) {                                                                 \
        callee();                                                                                                      \
        returns = returns + 1;                                                                                         \
    }
LEVEL(level_1, innermost)
LEVEL(level_2, level_1)
LEVEL(level_3, level_2)
LEVEL(level_4, level_3)
LEVEL(level_5, level_4)

static __attribute__((noinline)) double time_at_depth(void (*run)(void)) {
    double nanoseconds_a_call = 0;
    innermost = run;
    keep_least(&nanoseconds_a_call, level_5);
    return nanoseconds_a_call;
}

enum { WITHOUT_SITES, WITH_SITES, WAYS };

static struct comparison {
    const char *label;
    void (*wrapped)(void), (*plain)(void);
    bool is_between_ranks;
    double with[WAYS][ROUNDS * BATCHES], without[WAYS][ROUNDS * BATCHES];
} comparisons[] = {{"MPI_Iprobe", MPI_probe, .plain = PMPI_probe},
                   {"MPI_Allreduce", MPI_allreduce, .plain = PMPI_allreduce},
                   {"MPI_Sendrecv", MPI_exchange, .plain = PMPI_exchange},
                   {"each of MPI_Irecv, MPI_Isend and two MPI_Wait", MPI_requests, .plain = PMPI_requests},
                   {"each message of an 8-byte ping-pong", MPI_ping_pong, PMPI_ping_pong, .is_between_ranks = true}};
enum { COMPARISONS = sizeof comparisons / sizeof *comparisons };
static double bare;

static __attribute__((noinline)) void measure(int round, int way) {
    PLogSetOption("sites", way == WITH_SITES ? "on" : "off");
    PLogInitialize(NULL, NULL);
    for (struct comparison *each = comparisons; each < comparisons + COMPARISONS; each++)
        for (int batch = round * BATCHES; batch < (round + 1) * BATCHES; batch++) {
            keep_least(&bare, bare_reads);
            PMPI_Barrier(MPI_COMM_WORLD);
            each->without[way][batch] = time_at_depth(each->plain);
            each->with[way][batch] = time_at_depth(each->wrapped);
        }
    PLogFinalize();
}

static double sorted(double *values, int place) {
    return ranked(values, ROUNDS * BATCHES, place);
}

/* The latency between two cores jumps as a virtual machine is moved about, so there it is the median of the differences
 * between neighbouring batches that counts. */
static double added_by(struct comparison *each, int way) {
    if (!each->is_between_ranks)
        return sorted(each->with[way], 0) - sorted(each->without[way], 0);
    for (int batch = 0; batch < ROUNDS * BATCHES; batch++)
        each->with[way][batch] -= each->without[way][batch];
    return sorted(each->with[way], ROUNDS * BATCHES / 2);
}

static bool report_all(void) {
    double added[COMPARISONS][WAYS];
    bool met = true;
    for (int way = 0; way < WAYS; way++) {
        report_heading(way == WITH_SITES ? "Added by the MPI wrappers and sites" : "Added by the MPI wrappers");
        for (int at = 0; at < COMPARISONS; at++) {
            added[at][way] = added_by(&comparisons[at], way);
            met &= report(comparisons[at].label, (struct cost){NULL, bare, added[at][way]},
                          way == WITH_SITES || comparisons[at].is_between_ranks ? 2.5 : 2);
        }
    }
    report_heading("Added by sites alone, at depth 12");
    for (int at = 0; at < COMPARISONS; at++)
        met &= report(comparisons[at].label,
                      (struct cost){NULL, bare, added[at][WITH_SITES] - added[at][WITHOUT_SITES]}, 1);
    return met;
}

int main(int argc, char **argv) {
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks != 2 || !getenv("PLOGPERF_RUN")) {
        (void)fprintf(stderr, "usage: mpiexec -n 2 plogperf run --view off -- mpi_cost\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    for (int round = 0; round < ROUNDS; round++)
        for (int way = 0; way < WAYS; way++)
            measure(round, way);
    bool met = rank != 0 || report_all();
    MPI_Finalize();
    return met ? 0 : 1;
}
