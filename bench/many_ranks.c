/* many_ranks EVENTS OPTIONS...: one run and its report, on SimGrid's SMPI. Rank 0 prints what the report took.
 * The linker sends the library's allocations and MPI calls through here. bench/smpi.py has the expected figures.
 * many_sites is the same program with the MPI wrappers, and with calls for them to measure. */
#include "../test/support/wrap.h"

#include <errno.h>
#include <malloc.h>
#include <mpi.h>
#include <plog/plog.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 4, FAMILIES = 16, MILLISECOND = 1000000 };

static long calls;
static size_t heap, peak;
static uint64_t now, in_allreduce;

static void *counted(void *block) {
    heap += malloc_usable_size(block);
    peak = heap > peak ? heap : peak;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
#define COUNT(name, parameters, arguments) WRAP(int, name, parameters, calls++; return __real_##name arguments)

WRAP(void *, malloc, (size_t size), return counted(__real_malloc(size)))
WRAP(void *, calloc, (size_t count, size_t size), return counted(__real_calloc(count, size)))
WRAP(void *, aligned_alloc, (size_t unit, size_t size), return counted(__real_aligned_alloc(unit, size)))
WRAP(char *, strdup, (const char *text), return counted(__real_strdup(text)))
WRAP(void *, realloc, (void *old, size_t size), heap -= malloc_usable_size(old);
     return counted(__real_realloc(old, size)))
WRAP(void, free, (void *block), heap -= malloc_usable_size(block); __real_free(block))
/* A simulated rank is never on its thread's stack, and glibc would read all ranks' memory maps to find that stack. */
int __wrap_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    (void)thread, (void)attributes;
    return ENOSYS;
}
/* A waiting rank would search every simulated rank's copy of this program for one-sided calls, of which it has none. */
int __wrap_plog_loaded_any_mentions(void) {
    return 0;
}
/* So would the search for MPI's Fortran library, and the search for the code on a stack. */
void *__wrap_plog_loaded_function(void) {
    return NULL;
}
const char *__wrap_plog_unwind_start(void) {
    return "the ranks are simulated";
}
/* SMPI lacks this call. */
int __wrap_PMPI_Comm_get_parent(MPI_Comm *parent) {
    *parent = MPI_COMM_NULL;
    return MPI_SUCCESS;
}
COUNT(PMPI_Send, (const void *a, int b, MPI_Datatype c, int d, int e, MPI_Comm f), (a, b, c, d, e, f))
COUNT(PMPI_Recv, (void *a, int b, MPI_Datatype c, int d, int e, MPI_Comm f, MPI_Status *g), (a, b, c, d, e, f, g))
COUNT(PMPI_Ibarrier, (MPI_Comm a, MPI_Request *b), (a, b))
COUNT(PMPI_Bcast, (void *a, int b, MPI_Datatype c, int d, MPI_Comm e), (a, b, c, d, e))
WRAP(int, PMPI_Allreduce, (const void *a, void *b, int c, MPI_Datatype d, MPI_Op e, MPI_Comm f), calls++;
     now += in_allreduce; in_allreduce = 0; return __real_PMPI_Allreduce(a, b, c, d, e, f))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */

static uint64_t read_clock(void *unused) {
    (void)unused;
    return now;
}

static void spend(const char *kind, int number, int milliseconds) {
    char name[32];
    (void)snprintf(name, sizeof name, "%s %d", kind, number);
    PLogRegionBegin(name);
    now += (uint64_t)milliseconds * MILLISECOND;
    PLogFlops(number + 1);
    PLogRegionEnd(name);
}

#ifdef WITH_SITES
/* The last rank takes longest to reach the sum, whose transfer takes a millisecond. */
static void communicate(int rank, int ranks) {
    double out[3] = {0}, in[3];
    spend("Uneven", 0, 1 + rank);
    in_allreduce = (uint64_t)(ranks - rank) * MILLISECOND;
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Sendrecv(out, 1 + rank % 3, MPI_DOUBLE, (rank + 1) % ranks, 0, in, 3, MPI_DOUBLE, (rank + ranks - 1) % ranks, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
#endif

/* Each rank meets the shared names in an order of its own, and has names that most others lack. */
static void take_step(int rank, int ranks, int events) {
    PLogStepBegin();
    for (int at = 0; at < events; at++)
        spend("Shared", (at + rank) % events, 1 + (at + rank) % events * rank % 7);
    spend("Family", rank % FAMILIES, 1 + rank);
    if (rank == ranks - 1)
        spend("Last", 0, 5);
#ifdef WITH_SITES
    communicate(rank, ranks);
#endif
    PLogStepEnd();
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    PLogSetClock(read_clock, NULL);
    int failed = PLogInitialize(&argc, &argv) || argc < 2;
    PLogStagePush(PLOG_STAGE_TIME_LOOP);
    for (int step = 0; step < STEPS && !failed; step++)
        take_step(rank, ranks, (int)strtol(argv[1], NULL, 10));
    PLogStagePop();

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    calls = 0;
    failed |= PLogFinalize();
    if (rank == 0)
        printf("calls %ld seconds %.6f bytes %zu\n", calls, MPI_Wtime() - start, peak);
    MPI_Finalize();
    return failed;
}
