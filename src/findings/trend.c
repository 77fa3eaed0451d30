/* Tells a steady rise from the changes of speed that any machine has. */
#include "findings/rule.h"

#include <math.h>

enum { LAST = PLOG_TREND_PARTS - 1 };

/* A machine's own speed wanders by less than this share. */
static const double least_rise = 0.3;

bool plog_trend_rises(const struct plog_trend *trend, double jitter) {
    const double *levels = trend->levels;
    double rise = levels[LAST] - levels[0];
    bool is_rising = rise > least_rise * levels[0] && rise > jitter;
    /* One jump is a new phase of the program, or a slow period. */
    for (int part = 1; part <= LAST; part++)
        is_rising &= levels[part] >= levels[part - 1] - rise / 8 && levels[part] <= levels[part - 1] + 0.6 * rise;
    return is_rising;
}

static double along(const struct plog_trend *trend, int near, int far, double place) {
    double slope = (trend->levels[far] - trend->levels[near]) / (trend->places[far] - trend->places[near]);
    return fmax(trend->levels[near] + fmax(slope, 0) * (place - trend->places[near]), 0);
}

double plog_trend_start(const struct plog_trend *trend, double place) {
    /* A rise that speeds up would be extrapolated to nothing. */
    return fmax(along(trend, 0, 2, place), trend->levels[0] / 2);
}

double plog_trend_end(const struct plog_trend *trend, double place) {
    return along(trend, LAST, LAST - 2, place);
}
