/* What belongs to an event in a stage, and to no thread's tree: its activity there, its spans and its fields. A pair is
 * made when one of those is first used, and lasts as long as the process. */
#ifndef PLOG_EVENT_PAIRS_H
#define PLOG_EVENT_PAIRS_H

#include "base/compiler.h"
#include "schema/fields.h"

#include <plog/plog.h>

/* The recorder's lock guards the members that are neither constant nor atomic. */
struct plog_pair {
    PLogStage stage;
    PLogEvent event;
    struct plog_pair *next_in_bucket, *next;
    _Atomic bool is_off;
    /* The rest holds for one run. Times are in ticks. */
    unsigned run, resets;
    int64_t spans, span_ticks; /* Of the spans that have ended. */
    int64_t open_spans;
    uint64_t open_since; /* The sum of their begins, which may wrap around. */
    unsigned has_field;  /* A bit for each of the values below. */
    double fields[PLOG_FIELD_VALUES];
};

/* Takes no lock. Returns null if there is no such pair. */
struct plog_pair *plog_pair_find(PLogStage stage, PLogEvent event);
/* The caller of these two holds the recorder's lock. They bring the pair up to the latest run and reset. The first adds
 * a pair that is missing, and returns null if memory ran out. The second visits all pairs, starting from null. */
struct plog_pair *plog_pair_of(PLogStage stage, PLogEvent event);
struct plog_pair *plog_pair_next(const struct plog_pair *pair);

/* Returns the count or the time of its spans, including the open ones up to a reading of the run's clock. */
static inline double plog_pair_spans(const struct plog_pair *pair, bool time, int64_t reading) {
    int64_t open_ticks = (int64_t)((uint64_t)pair->open_spans * (uint64_t)reading - pair->open_since);
    return (double)(time ? pair->span_ticks + (open_ticks > 0 ? open_ticks : 0) : pair->spans + pair->open_spans);
}

#endif
