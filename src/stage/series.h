/* Each event's time in each step, kept as running statistics: the memory does not grow with the steps.
 * Only the caller writes these, whichever thread owns the nodes. It holds the recorder's lock. Times are ticks. */
#ifndef PLOG_STAGE_SERIES_H
#define PLOG_STAGE_SERIES_H

#include "event/node.h"

struct plog_series {
    int64_t in_step, in_thread; /* Zero but while a step is being added. */
    bool shared;                /* By several call paths. Else its one path adds to it directly. */
    int64_t sum, min, max, max_step;
    double mean, squares; /* Welford's: squared distances from the mean. */
};

struct plog_counted_step {
    int64_t number;
    int64_t count; /* With this one. */
    double weight; /* One over that. */
};

/* A series that is all zeros stands for a zero in each step so far. */
PLOG_ALWAYS_INLINE void plog_series_add(struct plog_series *series, int64_t ticks, struct plog_counted_step step) {
    double distance = (double)ticks - series->mean;
    series->mean += distance * step.weight;
    series->squares += distance * ((double)ticks - series->mean);
    series->sum += ticks;
    series->min = ticks < series->min || step.count == 1 ? ticks : series->min;
    if (PLOG_UNLIKELY(ticks > series->max)) {
        series->max = ticks;
        series->max_step = step.number;
    }
}

/* These return false if memory ran out, and some events are missed. */
bool plog_series_begin_step(int64_t reading);
bool plog_series_end_step(int64_t reading, struct plog_counted_step step);

/* `series` is null if it cannot be trusted. It is that of the node's event in the node's stage, or in all stages. */
typedef void plog_series_visitor(void *context, const struct plog_node *node, bool all_stages,
                                 const struct plog_series *series);
/* Counts `open_step`, if given, up to the reading, without keeping it. */
bool plog_series_visit(int64_t reading, const struct plog_counted_step *open_step, plog_series_visitor *visit,
                       void *context);
/* Also serves a reset, after which every node counts from zero as a new one does. */
void plog_series_free(void);

#endif
