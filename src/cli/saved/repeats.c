#include "cli/saved/repeats.h"

#include <math.h>

/* Student's t for a one-sided test at 95%. Past the table, the formula is within 0.5% of it. */
static double critical_t(int degrees) {
    static const double table[] = {6.314, 2.920, 2.353, 2.132, 2.015, 1.943, 1.895, 1.860, 1.833, 1.812};
    return degrees <= PLOG_COUNT_OF(table) ? table[degrees - 1] : 1.645 + 1.65 / degrees;
}

/* The variance is pooled, so that one side may have a single run. */
struct plog_speed_change plog_compare_repeats(const struct plog_side_runs sides[PLOG_RUNS], enum plog_speed speed) {
    struct plog_speed_change change = {.min = {INFINITY, INFINITY}};
    int degrees = sides[PLOG_OLD].count + sides[PLOG_NEW].count - 2;
    double squares = 0;
    for (int side = 0; side < PLOG_RUNS; side++) {
        for (int at = 0; at < sides[side].count; at++) {
            double time = sides[side].runs[at].times[speed];
            change.mean[side] += time / sides[side].count;
            change.min[side] = fmin(change.min[side], time);
            change.max[side] = fmax(change.max[side], time);
        }
        for (int at = 0; at < sides[side].count; at++)
            squares += pow(sides[side].runs[at].times[speed] - change.mean[side], 2);
    }
    change.has_repeats = degrees > 0;
    if (change.has_repeats)
        change.noise =
            critical_t(degrees) * sqrt(squares / degrees * (1.0 / sides[PLOG_OLD].count + 1.0 / sides[PLOG_NEW].count));
    return change;
}

const struct plog_repeat *plog_median_run(const struct plog_side_runs *side, enum plog_speed speed) {
    const struct plog_repeat *median = NULL, *end = side->runs + side->count;
    for (const struct plog_repeat *run = side->runs; run < end; run++) {
        int no_slower = 0;
        for (const struct plog_repeat *other = side->runs; other < end; other++)
            no_slower += other->times[speed] <= run->times[speed];
        if (2 * no_slower >= side->count && (!median || run->times[speed] < median->times[speed]))
            median = run;
    }
    return median;
}
