/* What the wrappers add to polls, under `plogperf run` on one rank. Batches of the MPI_ form and of the PMPI_ form take
 * turns, and each figure compares the least of each. */
#include "measure.h"

#include <mpi.h>

enum { BATCHES = 300, FEW = 4, MANY = 1000 };

static MPI_Request requests[MANY];
static int words[MANY], places[MANY];

/* Each case makes PAIRS calls. Those on many requests also post them, and send one message before each call. */
#define CASES(P)                                                                                                       \
    static void P##_poll(void) {                                                                                       \
        for (int call = 0, which, flag; call < PAIRS; call++)                                                          \
            P##_Testany(FEW, requests, &which, &flag, MPI_STATUS_IGNORE);                                              \
    }                                                                                                                  \
    DRAIN(P, Waitany, &number, MPI_STATUS_IGNORE)                                                                      \
    DRAIN(P, Testall, &number, MPI_STATUSES_IGNORE)                                                                    \
    DRAIN(P, Testsome, &number, places, MPI_STATUSES_IGNORE)
#define DRAIN(P, call, ...)                                                                                            \
    static void P##_drain_by_##call(void) {                                                                            \
        for (int round = 0; round < PAIRS / MANY; round++) {                                                           \
            for (int at = 0; at < MANY; at++)                                                                          \
                P##_Irecv(&words[at], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[at]);                                 \
            for (int at = 0, number; at < MANY; at++) {                                                                \
                P##_Send(&at, 1, MPI_INT, 0, 0, MPI_COMM_SELF);                                                        \
                P##_##call(MANY, requests, __VA_ARGS__);                                                               \
            }                                                                                                          \
            P##_Waitall(MANY, requests, MPI_STATUSES_IGNORE);                                                          \
        }                                                                                                              \
    }
CASES(MPI)
CASES(PMPI)

struct comparison {
    double bare, with, without;
};

static struct comparison compare(void (*wrapped)(void), void (*plain)(void), int batches) {
    struct comparison least = {0};
    for (int batch = 0; batch < batches; batch++) {
        keep_least(&least.bare, bare_reads);
        keep_least(&least.without, plain);
        keep_least(&least.with, wrapped);
    }
    return least;
}

static bool report_drain(const char *label, void (*wrapped)(void), void (*plain)(void)) {
    struct comparison found = compare(wrapped, plain, BATCHES);
    return report_figure(label, found.with / found.without, 1.3);
}

static bool report_poll(const char *label, double target) {
    for (int at = 0; at < FEW; at++)
        MPI_Irecv(&words[at], 1, MPI_INT, 0, at, MPI_COMM_SELF, &requests[at]);
    struct comparison found = compare(MPI_poll, PMPI_poll, 10 * BATCHES);
    for (int at = 0; at < FEW; at++)
        MPI_Send(&at, 1, MPI_INT, 0, at, MPI_COMM_SELF);
    MPI_Waitall(FEW, requests, MPI_STATUSES_IGNORE);
    return report(label, (struct cost){NULL, found.bare, found.with - found.without}, target);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    report_heading("Added to a poll of 4 requests that finds nothing");
    bool met = report_poll("MPI_Testany", 0.5);
    PLogSetOption("exclude", "MPI_Testany");
    met &= report_poll("the same, excluded", 0.4);
    printf("Draining 1,000 receives, over the bare calls\n");
    met &= report_drain("by MPI_Waitany", MPI_drain_by_Waitany, PMPI_drain_by_Waitany);
    met &= report_drain("by MPI_Testall", MPI_drain_by_Testall, PMPI_drain_by_Testall);
    met &= report_drain("by MPI_Testsome", MPI_drain_by_Testsome, PMPI_drain_by_Testsome);
    MPI_Finalize();
    return met ? 0 : 1;
}
