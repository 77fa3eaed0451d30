/* What the wrappers add to an MPI call, under `plogperf run` on two ranks: the MPI_ form less the PMPI_ form, in pairs
 * of counter reads. The two take turns in many short batches. */
#include "measure.h"

#include <mpi.h>
#include <stdlib.h>

enum { BATCHES = 600 };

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

static int compare(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

static bool measure_call(const char *label, void (*wrapped)(void), void (*plain)(void)) {
    struct cost cost = {wrapped, 0, 0};
    double without = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        keep_least(&cost.bare, bare_reads);
        keep_least(&without, plain);
        keep_least(&cost.measured, wrapped);
    }
    cost.measured -= without;
    return rank != 0 || report(label, cost, 2);
}

/* The latency between two cores jumps as a virtual machine is moved about, so it is the median of the differences
 * between neighbouring batches that counts. */
static bool measure_messages(const char *label, void (*wrapped)(void), void (*plain)(void)) {
    struct cost cost = {wrapped, 0, 0};
    double added[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        double with = 0;
        double without = 0;
        keep_least(&cost.bare, bare_reads);
        PMPI_Barrier(MPI_COMM_WORLD);
        keep_least(&without, plain);
        keep_least(&with, wrapped);
        added[batch] = with - without;
    }
    qsort(added, BATCHES, sizeof *added, compare);
    cost.measured = added[BATCHES / 2];
    return rank != 0 || report(label, cost, 2.5);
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
    if (rank == 0)
        report_heading("Added by the MPI wrappers");
    bool met = measure_call("MPI_Iprobe", MPI_probe, PMPI_probe);
    met &= measure_call("MPI_Allreduce", MPI_allreduce, PMPI_allreduce);
    met &= measure_call("MPI_Sendrecv", MPI_exchange, PMPI_exchange);
    met &= measure_call("each of MPI_Irecv, MPI_Isend and two MPI_Wait", MPI_requests, PMPI_requests);
    met &= measure_messages("each message of an 8-byte ping-pong", MPI_ping_pong, PMPI_ping_pong);
    MPI_Finalize();
    return met ? 0 : 1;
}
