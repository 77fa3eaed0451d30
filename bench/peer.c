/* The same work for PLog and, built with PETSC, for PETSc's logging. bench/peers.py runs each in a fresh process.
 *   peer pair                       nanoseconds of a begin and its end
 *   peer register N [in_sequence]   nanoseconds to register N events and use each once
 *   peer summary N                  nanoseconds of a report of N events in three stages
 *   peer start                      nanoseconds and resident kilobytes of initialize and finalize, with no viewer */
#include "measure.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef PETSC
#include <petscsys.h>
#include <petscviewer.h>
#define START() (PetscInitializeNoArguments() || PetscLogDefaultBegin())
#define REGISTER(name, event) PetscLogEventRegister(name, PETSC_OBJECT_CLASSID, event)
#define BEGIN(event) PetscLogEventBegin(event, 0, 0, 0, 0)
#define END(event) PetscLogEventEnd(event, 0, 0, 0, 0)
#define LOG(call) PetscLog##call
#define VIEW() PetscLogView(PETSC_VIEWER_STDOUT_WORLD)
#define FINISH() PetscFinalize()
#else
#define START() PLogInitialize(NULL, NULL)
#define REGISTER(name, event) PLogEventRegister(name, PLOG_CLASS_NONE, event)
#define BEGIN PLogEventBegin
#define END PLogEventEnd
#define LOG(call) PLog##call
#define VIEW() view()
#define FINISH() PLogFinalize()

static PLogErr view(void) {
    PLogViewer viewer;
    return PLogViewerCreate("summary", &viewer) || PLogView(viewer) || PLogViewerDestroy(&viewer);
}
#endif

enum { MOST_EVENTS = 100000, NAME_SIZE = 48, STAGES = 3 };

static int events[MOST_EVENTS];
static char names[MOST_EVENTS][NAME_SIZE];
static int failed;

static void one_event(void) {
    for (int pair = 0; pair < PAIRS; pair++) {
        (void)BEGIN(events[0]);
        (void)END(events[0]);
    }
}

static void use_each(int count) {
    for (int at = 0; at < count; at++)
        failed |= BEGIN(events[at]) | END(events[at]);
}

static double register_and_use(int count, bool is_sequential) {
    for (int at = 0; at < count; at++) {
        unsigned scrambled = (unsigned)at * 2654435761U;
        (void)snprintf(names[at], NAME_SIZE, is_sequential ? "Event %u" : "%x::assemble",
                       is_sequential ? (unsigned)at : scrambled);
        events[at] = -1;
    }
    uint64_t start = nanoseconds();
    for (int at = 0; at < count; at++)
        failed |= REGISTER(names[at], &events[at]);
    use_each(count);
    return (double)(nanoseconds() - start);
}

static double time_pair(void) {
    double least = 0;
    register_and_use(1, true);
    for (int batch = 0; batch < 200; batch++)
        keep_least(&least, one_event);
    return least;
}

static double time_summary(int count) {
    register_and_use(count, true);
    for (int at = 1; at < STAGES; at++) {
        int stage;
        failed |= LOG(StageRegister)(at == 1 ? "Second" : "Third", &stage) || LOG(StagePush)(stage);
        use_each(count);
        failed |= LOG(StagePop)();
    }
    MPI_Barrier(MPI_COMM_WORLD);
    uint64_t start = nanoseconds();
    failed |= VIEW() || fflush(stdout);
    return (double)(nanoseconds() - start);
}

struct resident {
    long own, shared; /* Kilobytes. The shared ones are code, which all ranks of a host have in common. */
};

static struct resident resident(void) {
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    failed |= !file || !fgets(text, sizeof text, file) || fclose(file);
    char *next;
    long all = strtol(text + strcspn(text, " "), &next, 10) * sysconf(_SC_PAGESIZE) / 1000;
    long shared = strtol(next, NULL, 10) * sysconf(_SC_PAGESIZE) / 1000;
    return (struct resident){all - shared, shared};
}

static double time_start(struct resident *added) {
    MPI_Barrier(MPI_COMM_WORLD);
    struct resident before = resident();
    MPI_Barrier(MPI_COMM_WORLD);
    uint64_t start = nanoseconds();
    failed |= START();
    failed |= FINISH();
    double spent = (double)(nanoseconds() - start);
    struct resident after = resident();
    *added = (struct resident){after.own - before.own, after.shared - before.shared};
    return spent;
}

int main(int argc, char **argv) {
    const char *job = argc > 1 ? argv[1] : "";
    long count = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
    struct resident added = {0};
    double figure;
    int rank;
    if (count < 1 || count > MOST_EVENTS)
        return 2;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(job, "start") == 0) {
        figure = time_start(&added);
    } else {
        failed |= START();
        if (strcmp(job, "register") == 0)
            figure = register_and_use((int)count, argc > 3);
        else
            figure = strcmp(job, "summary") == 0 ? time_summary((int)count) : time_pair();
        failed |= FINISH();
    }
    if (rank == 0)
        (void)fprintf(stderr, "figures %.1f %ld %ld\n", figure, added.own, added.shared);
    MPI_Finalize();
    return failed != 0;
}
