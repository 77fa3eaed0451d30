/* -log_variance under the heat solver, with a rank on each core: what it adds, and whether it finds a rival process.
 * The exit status is 1 if a target is missed. */
#include "../tutorials/heat_solver/heat.h"
#include "measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TURNS = 400, MOST_TURNS = 6 * TURNS, RIVAL_START = 2, RIVAL_END = 4, RUN_END = 6 };

struct heat {
    struct grid grid;
    struct solver solver;
    double *u;
};

/* The time step gives about six iterations. */
static void heat_create(struct heat *heat, int n) {
    grid_create(&heat->grid, n);
    solver_create(&heat->solver, &heat->grid, 0.3 * heat->grid.spacing * heat->grid.spacing);
    heat->u = field_create(&heat->grid);
    set_exact(&heat->grid, 0, heat->u);
}

static void heat_destroy(struct heat *heat) {
    field_destroy(&heat->grid, heat->u);
    solver_destroy(&heat->solver);
    grid_destroy(&heat->grid);
}

static double seconds_since(uint64_t start) {
    return (double)(nanoseconds() - start) / 1e9;
}

/* The same step every time, in a run of its own, after one that makes the first visits. */
static double time_step(struct heat *heat, bool watched, int *fragments) {
    PLogSetOption("variance", watched ? "on" : "off");
    PLogInitialize(NULL, NULL);
    solver_advance(&heat->solver, heat->u);
    set_exact(&heat->grid, 0, heat->u);
    MPI_Barrier(MPI_COMM_WORLD);
    uint64_t start = nanoseconds();
    *fragments = 2 + 6 * solver_advance(&heat->solver, heat->u);
    double seconds = seconds_since(start);
    PLogFinalize();
    return seconds;
}

/* The grid is resized until a kernel takes a millisecond. */
static int points_for_a_millisecond(void) {
    int n = 1000;
    for (int attempt = 0; attempt < 6; attempt++) {
        struct heat heat;
        int fragments = 0;
        heat_create(&heat, n);
        double least = INFINITY;
        for (int turn = 0; turn < 3; turn++)
            least = fmin(least, time_step(&heat, false, &fragments));
        heat_destroy(&heat);
        /* Damped, since a larger grid also falls out of the cache. */
        n = (int)(n * cbrt(1e-3 * fragments / least));
        MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
    return n;
}

struct interval {
    double low, middle, high;
};

/* The true median lies between these, 95 times in 100. */
static struct interval median_of(double *figures, int count) {
    int doubt = (int)ceil(sqrt(count));
    return (struct interval){ranked(figures, count, count / 2 - doubt), ranked(figures, count, count / 2),
                             ranked(figures, count, count / 2 + doubt)};
}

/* It goes on until the interval lies on one side of the target. */
static bool measure_cost(int rank) {
    static double percents[MOST_TURNS];
    struct heat heat;
    struct interval added = {0, 0, INFINITY};
    double seconds[2] = {0};
    int fragments = 0, turns = 0;
    heat_create(&heat, points_for_a_millisecond());
    while (turns < MOST_TURNS && added.low <= 1 && added.high > 1) {
        for (int end = turns + TURNS; turns < end; turns++) {
            seconds[turns % 2] = time_step(&heat, turns % 2, &fragments);
            seconds[1 - turns % 2] = time_step(&heat, 1 - turns % 2, &fragments);
            percents[turns] = 100 * (seconds[1] / seconds[0] - 1);
        }
        added = median_of(percents, turns);
        MPI_Bcast(&added, 3, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    }
    heat_destroy(&heat);
    if (rank == 0)
        printf("-log_variance adds %.2f%% (%.2f to %.2f, in %d turns) to the heat solver at %.2f ms a kernel; target "
               "1%%  %s\n",
               added.middle, added.low, added.high, turns, 1e3 * seconds[0] / fragments,
               added.high <= 1 ? "met"
               : added.low > 1 ? "MISSED"
                               : "UNDECIDED");
    return added.high <= 1;
}

/* It inherits the rank's binding. */
static pid_t start_rival(uint64_t start) {
    pid_t child = fork();
    if (child != 0)
        return child;
    sleep(RIVAL_START);
    while (seconds_since(start) < RIVAL_END)
        continue;
    _exit(0);
}

static double number_after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return found ? strtod(found + strlen(key), NULL) : NAN;
}

static bool read_verdict(const char *path, int victim) {
    char line[4096], finding[sizeof line] = "", patch[sizeof line] = "";
    FILE *file = fopen(path, "r");
    while (file && fgets(line, sizeof line, file)) {
        if (!*finding && strstr(line, "\"advice\""))
            memcpy(finding, line, sizeof line);
        if (!*patch && strstr(line, "\"cause\""))
            memcpy(patch, line, sizeof line);
    }
    if (file)
        (void)fclose(file);
    double start = number_after(patch, "\"start\":");
    double end = number_after(patch, "\"end\":");
    bool found = number_after(finding, "\"rank\":") == victim && strstr(finding, "\"noise\"") &&
                 strstr(finding, "descheduled") && fabs(start - RIVAL_START) < 0.2 && fabs(end - RIVAL_END) < 0.2;
    printf("A busy process on rank %d's core from %d s to %d s; the first finding is  %s\n%s", victim, RIVAL_START,
           RIVAL_END, found ? "met" : "MISSED", finding);
    return found;
}

static bool find_rival(int rank, int victim) {
    char spec[] = "json:/tmp/plog-bench-XXXXXX";
    char *path = strchr(spec, '/');
    struct heat heat;
    if (rank == 0)
        close(mkstemp(path));
    PLogSetOption("variance", "on");
    PLogSetOption("view", spec);
    heat_create(&heat, 600);
    PLogInitialize(NULL, NULL);
    uint64_t start = nanoseconds();
    pid_t rival = rank == victim ? start_rival(start) : 0;
    while (reduce(&heat.grid, seconds_since(start), MPI_MAX) < RUN_END) {
        PLogStepBegin();
        solver_advance(&heat.solver, heat.u);
        PLogStepEnd();
    }
    PLogFinalize();
    heat_destroy(&heat);
    if (rival > 0)
        waitpid(rival, NULL, 0);
    bool found = rank != 0 || read_verdict(path, victim);
    if (rank == 0)
        unlink(path);
    return found;
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    bool met = measure_cost(rank);
    met &= find_rival(rank, ranks - 1);
    MPI_Finalize();
    return met ? 0 : 1;
}
