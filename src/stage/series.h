/* Each event's time per step, kept as running statistics so that memory does not grow with the number of steps. Only
 * the calling thread writes the series, whichever thread owns the nodes, and it holds the recorder's lock. Times are in
 * ticks. */
#ifndef PLOG_STAGE_SERIES_H
#define PLOG_STAGE_SERIES_H

#include "event/node.h"

struct plog_series {
    int64_t in_step, in_thread; /* These are zero except while a step is being added. */
    int64_t steps;              /* The event has taken no time in any later step. */
    int64_t sum, min, max, max_step;
    int64_t last;         /* The time in the latest of `steps`. */
    double mean, squares; /* For Welford's algorithm; `squares` sums squared deviations. */
};

struct plog_counted_step {
    int64_t number;
    int64_t count; /* The number of counted steps, including this one. */
    double weight; /* The reciprocal of `count`. */
};

/* Adds zeros until the series has so many steps. */
PLOG_ALWAYS_INLINE void plog_series_pad(struct plog_series *series, int64_t steps) {
    if (PLOG_LIKELY(series->steps >= steps))
        return;
    double old_share = (double)series->steps / (double)steps;
    series->squares += series->mean * series->mean * old_share * (double)(steps - series->steps);
    series->mean *= old_share;
    series->min = 0;
    series->steps = steps;
}

PLOG_ALWAYS_INLINE void plog_series_add(struct plog_series *series, int64_t ticks, struct plog_counted_step step) {
    plog_series_pad(series, step.count - 1);
    series->steps = step.count;
    double distance = (double)ticks - series->mean;
    series->mean += distance * step.weight;
    series->squares += distance * ((double)ticks - series->mean);
    series->sum += ticks;
    series->last = ticks;
    series->min = ticks < series->min || step.count == 1 ? ticks : series->min;
    if (PLOG_UNLIKELY(ticks > series->max)) {
        series->max = ticks;
        series->max_step = step.number;
    }
}

/* These return false if memory ran out, in which case some events are missed. */
bool plog_series_end_step(int64_t reading, struct plog_counted_step step);

/* Returns the time in the latest of so many steps, of an event in a stage or in PLOG_STAGE_ALL. */
int64_t plog_series_last(PLogStage stage, PLogEvent event, int64_t steps);

/* The visitor gets the series of the node's event, either in the node's stage or over all stages. `series` is null if
 * it cannot be trusted. */
typedef void plog_series_visitor(void *context, const struct plog_node *node, bool all_stages,
                                 const struct plog_series *series);
/* Visits a copy of every series, with at least `steps` steps. If `open_step` is given, the copies include that step up
 * to `reading`. Other threads may take the recorder's lock in between. */
bool plog_series_visit(int64_t reading, int64_t steps, const struct plog_counted_step *open_step,
                       plog_series_visitor *visit, void *context);
void plog_series_free(void);

#endif
