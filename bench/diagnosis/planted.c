/* planted CASE [cured]: an MPI program with one known fault. It makes no call of PLog's. */
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAMED static __attribute__((noinline))

static int rank, ranks;
static bool is_cured;
static volatile double sink;

/* A unit takes about a millisecond. */
static inline __attribute__((always_inline)) void compute(double units) {
    double value = sink;
    for (long left = (long)(units * 500000); left > 0; left--)
        value = 0.5 * value + 1;
    sink = value;
}

NAMED void relax(double units) {
    compute(units);
}

NAMED void refine(double units) {
    compute(units + 1e-9);
}

NAMED void react(int cells) {
    double sum = 0;
    for (int cell = 0; cell < cells; cell++)
        sum += exp(sink * 1e-9 - cell * 1e-6);
    sink = sum * 1e-9;
}

static void agree(void) {
    double norm = 1;
    MPI_Allreduce(MPI_IN_PLACE, &norm, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

NAMED void exchange(int count) {
    static double sent[1 << 21], received[1 << 21];
    sent[0] = sink;
    MPI_Sendrecv(sent, count, MPI_DOUBLE, (rank + 1) % ranks, 0, received, count, MPI_DOUBLE,
                 (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sink = received[0];
}

/* Polls until a reduction is done. */
NAMED void agree_by_polling(useconds_t nap) {
    double norm = 1;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &norm, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;)
        if (nap)
            usleep(nap);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void healthy(int step) {
    (void)step;
    relax(6), react(100000), exchange(1000), agree();
}

static void chemistry(int step) {
    (void)step;
    relax(2), react(is_cured ? 700000 : rank == 1 ? 1300000 : 100000), exchange(1000);
}

static void roles(int step) {
    (void)step;
    if (rank == 0)
        relax(is_cured ? 6 : 9);
    else
        refine(is_cured ? 6 : 3);
    agree();
}

static void equal_roles(int step) {
    (void)step;
    (rank == 0 ? relax : refine)(8), agree();
}

static void front(int step) {
    relax(3), refine(is_cured ? 3 : 6 * (step % ranks == rank)), agree();
}

static void spun_front(int step) {
    relax(3), refine(is_cured ? 3 : 6 * (step % ranks == rank)), agree_by_polling(0);
}

static void napping(int step) {
    (void)step;
    relax(3), agree_by_polling(is_cured ? 0 : 4000);
}

NAMED void probing(int step) {
    (void)step;
    for (int cell = 0, found; cell < 40000; cell++) {
        compute(1e-4);
        if (!is_cured || cell % 1000 == 0)
            MPI_Iprobe(MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
    agree();
}

static void wide_halo(int step) {
    (void)step;
    relax(3), exchange(is_cured ? 1000 : 1 << 21);
}

static void chatter(int step) {
    (void)step;
    relax(3);
    for (int message = 0; message < (is_cured ? 1 : 6000); message++)
        exchange(is_cured ? 6000 : 1);
}

NAMED void write_field(FILE *file) {
    for (int cell = 0; cell < 20000; cell++) {
        double value = cell * 1.37;
        if (is_cured)
            (void)fwrite(&value, sizeof value, 1, file);
        else
            (void)fprintf(file, "%.15e\n", value);
    }
}

static void as_text(int step) {
    FILE *file = rank == 0 && step > 0 ? fopen("field.out", step == 1 ? "w" : "r+") : NULL;
    relax(3);
    if (file)
        write_field(file), (void)fclose(file);
    agree();
}

NAMED void write_probes(FILE *file) {
    for (int probe = 0; probe < 5000; probe++)
        if (fwrite(&probe, sizeof probe, 1, file) == 1 && !is_cured)
            (void)fflush(file);
}

static void flushed(int step) {
    static FILE *file;
    if (step == 1)
        file = fopen(rank ? "probes.1" : "probes.0", "w");
    relax(3), write_probes(file), agree();
}

static void growing(int step) {
    relax(3), refine(is_cured ? 1 : 1 + step / 20.0), agree();
}

static void slow_spell(int step) {
    relax(!is_cured && step > 80 && step <= 130 ? 18 : 5), agree();
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*step)(int step);
    } cases[] = {{"healthy", healthy},         {"chemistry", chemistry},  {"roles", roles},
                 {"equal_roles", equal_roles}, {"front", front},          {"spun_front", spun_front},
                 {"napping", napping},         {"probing", probing},      {"wide_halo", wide_halo},
                 {"chatter", chatter},         {"as_text", as_text},      {"flushed", flushed},
                 {"growing", growing},         {"slow_spell", slow_spell}};
    bool is_known = false;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    is_cured = argc > 2;
    for (size_t at = 0; argc > 1 && at < sizeof cases / sizeof *cases; at++)
        for (int step = 1; step <= 200 && strcmp(argv[1], cases[at].name) == 0; step++) {
            cases[at].step(step);
            is_known = true;
        }
    MPI_Finalize();
    return !is_known;
}
