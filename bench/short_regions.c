/* What sampling adds to an OpenMP program whose regions take 20 us. Sampled and bare stretches alternate in one
 * process. The argument is the rate; by default a run has 200 Hz at its start, and 50 Hz after 18 s. */
#include "measure.h"

#include <math.h>
#include <stdlib.h>

enum { TURNS = 201, REGIONS = 5000, REGION_NANOSECONDS = 20000 };

static long spins = 10000;

static double run_regions(int regions) {
    uint64_t start = nanoseconds();
    for (int region = 0; region < regions; region++) {
#pragma omp parallel
        for (unsigned long spin = (unsigned long)spins, value = 3; spin > 0; spin--) {
            value *= value;
            __asm__ volatile("" : "+r"(value));
        }
    }
    return (double)(nanoseconds() - start);
}

static double stretch(const char *rate) {
    if (rate) {
        PLogSetOption("sample_rate", rate);
        PLogInitialize(NULL, NULL);
    }
    /* By the end of these, the workers have their timers. */
    run_regions(REGIONS / 4);
    double time = run_regions(REGIONS);
    if (rate)
        PLogFinalize();
    return time;
}

int main(int argc, char **argv) {
    const char *rate = argc > 1 ? argv[1] : "200";
    double added[TURNS];
    for (int trial = 0; trial < 3; trial++)
        spins = (long)((double)spins * REGION_NANOSECONDS * REGIONS / run_regions(REGIONS));
    for (int turn = 0; turn < TURNS; turn++) {
        double first = stretch(turn % 2 ? rate : NULL), second = stretch(turn % 2 ? NULL : rate);
        added[turn] = 100 * ((turn % 2 ? first / second : second / first) - 1);
    }
    qsort(added, TURNS, sizeof *added, compare_figures);
    /* The order statistics that bound a median with 95% confidence. */
    int reach = (int)ceil(0.98 * sqrt(TURNS));
    char label[96];
    (void)snprintf(label, sizeof label, "%% added to 20 us regions at %s Hz, in %.2f to %.2f", rate,
                   added[TURNS / 2 - reach], added[TURNS / 2 + reach]);
    return report_figure(label, added[TURNS / 2], 1) ? 0 : 1;
}
