#include "event/pairs.h"

#include "event/recorder.h"

#include <stdlib.h>

enum { BUCKETS = 1024 };

static _Atomic(struct plog_pair *) buckets[BUCKETS];
static struct plog_pair *first, **end = &first;

static _Atomic(struct plog_pair *) *bucket_of(PLogStage stage, PLogEvent event) {
    return &buckets[plog_hash_pair((uint32_t)stage, (uint32_t)event) % BUCKETS];
}

struct plog_pair *plog_pair_find(PLogStage stage, PLogEvent event) {
    struct plog_pair *pair = PLOG_ACQUIRE(*bucket_of(stage, event));
    while (pair && (pair->stage != stage || pair->event != event))
        pair = pair->next_in_bucket;
    return pair;
}

static struct plog_pair *caught_up(struct plog_pair *pair) {
    unsigned run = PLOG_LOAD(plog_recorder.run);
    if (!pair || (pair->run == run && pair->resets == plog_recorder.resets))
        return pair;
    pair->open_spans = pair->run == run ? pair->open_spans : 0;
    pair->open_since = (uint64_t)pair->open_spans * (uint64_t)plog_recorder.reset_reading;
    pair->spans = pair->span_ticks = pair->has_field = 0;
    pair->run = run;
    pair->resets = plog_recorder.resets;
    return pair;
}

struct plog_pair *plog_pair_of(PLogStage stage, PLogEvent event) {
    struct plog_pair *pair = plog_pair_find(stage, event);
    if (!pair && (pair = calloc(1, sizeof *pair))) {
        pair->stage = stage;
        pair->event = event;
        pair->next_in_bucket = PLOG_LOAD(*bucket_of(stage, event));
        PLOG_RELEASE(*bucket_of(stage, event), pair);
        *end = pair;
        end = &pair->next;
    }
    return caught_up(pair);
}

struct plog_pair *plog_pair_next(const struct plog_pair *pair) {
    return caught_up(pair ? pair->next : first);
}
