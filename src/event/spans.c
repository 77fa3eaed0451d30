/* The calls that record into pairs: spans, and the values of fields. */
#include "event/spans.h"

#include "base/lock.h"
#include "base/warnings.h"
#include "event/events.h"
#include "event/overhead.h"
#include "event/pairs.h"
#include "event/recorder.h"
#include "event/work.h"

#include <stdlib.h>

/* A handle is a serial number above its place in the table, so a stale one never matches a later span. */
enum { PLACE_BITS = 24, MAX_OPEN_SPANS = 1 << PLACE_BITS };

/* Guarded by the recorder's lock. */
static struct {
    struct open_span {
        PLogSpan handle; /* 0 while the place is free. */
        struct plog_pair *pair;
        int64_t began;
        unsigned resets;
        int next_free;
    } * places;
    int count, capacity;
    int first_free; /* Equal to `count` if no place is free. */
} table;
static uint64_t serial;

static PLogSpan open_span(struct plog_pair *pair, int64_t reading) {
    int place = table.first_free;
    if (place == MAX_OPEN_SPANS || !PLOG_RESERVE(table.places, table.capacity, place + 1))
        return 0;
    table.first_free = place == table.count ? ++table.count : table.places[place].next_free;
    serial = serial % (INT64_MAX >> PLACE_BITS) + 1;
    table.places[place] =
        (struct open_span){(PLogSpan)(serial << PLACE_BITS) | place, pair, reading, .resets = plog_recorder.resets};
    pair->open_spans++;
    pair->open_since += (uint64_t)reading;
    return table.places[place].handle;
}

static bool close_span(PLogSpan handle, int64_t reading) {
    int place = (int)(handle & (MAX_OPEN_SPANS - 1));
    if (place >= table.count || table.places[place].handle != handle)
        return false;
    struct open_span *span = &table.places[place];
    struct plog_pair *pair = plog_pair_of(span->pair->stage, span->pair->event);
    int64_t began = span->resets == plog_recorder.resets ? span->began : plog_recorder.reset_reading;
    pair->open_spans--;
    pair->open_since -= (uint64_t)began;
    pair->spans++;
    pair->span_ticks += reading > began ? reading - began : 0;
    *span = (struct open_span){.next_free = table.first_free};
    table.first_free = place;
    return true;
}

PLogErr plog_spans_stop(bool warn) {
    PLogErr error = PLOG_SUCCESS;
    for (int place = 0; warn && place < table.count; place++)
        if (table.places[place].handle)
            error =
                plog_warn(PLOG_ERR_LEFT_OPEN, plog_registry_name_locked(&plog_events, table.places[place].pair->event),
                          "had a span still open at the end of the run; it is counted up to then");
    free(table.places);
    memset(&table, 0, sizeof table);
    return error;
}

/* Returns the pair that the thread's call of the event would be charged to, with the recorder's lock held. Otherwise it
 * returns null, and the call's result in `error`. */
static struct plog_pair *lock_pair(const char *call, PLogEvent event, PLogErr *error) {
    const struct plog_thread *thread = plog_recorder_enter();
    *error = thread && !plog_event_exists(event) ? plog_registry_warn_unknown(&plog_events, call, event) : PLOG_SUCCESS;
    if (!thread || *error || plog_event_is_off(thread, event))
        return NULL;
    plog_lock(&plog_recorder_lock);
    const struct plog_node *stage = plog_is_recording() && plog_recorder_has(thread) ? plog_thread_stage(thread) : NULL;
    struct plog_pair *pair = stage ? plog_pair_of(plog_node_id(stage), event) : NULL;
    if (pair)
        return pair;
    plog_unlock(&plog_recorder_lock);
    *error = stage ? plog_warn_no_memory(call) : PLOG_SUCCESS;
    return NULL;
}

PLogErr PLogSpanBegin(PLogEvent event, PLogSpan *span) {
    if (!span)
        return plog_warn_null(__func__);
    *span = 0;
    PLogErr error;
    int64_t reading = plog_is_recording() ? plog_clock_ticks() : 0;
    struct plog_pair *pair = lock_pair(__func__, event, &error);
    if (!pair)
        return error;
    *span = open_span(pair, reading > plog_recorder.reset_reading ? reading : plog_recorder.reset_reading);
    plog_unlock(&plog_recorder_lock);
    plog_overhead_add(plog_self, PLOG_COST_OF_SPAN);
    return *span ? PLOG_SUCCESS : plog_warn_no_memory(__func__);
}

PLogErr PLogSpanEnd(PLogSpan span) {
    if (!span || !plog_is_recording())
        return PLOG_SUCCESS;
    int64_t reading = plog_clock_ticks();
    plog_lock(&plog_recorder_lock);
    bool is_right = close_span(span, reading) || !plog_is_recording();
    plog_unlock(&plog_recorder_lock);
    return is_right
               ? PLOG_SUCCESS
               : plog_warn(PLOG_ERR_END_WITHOUT_BEGIN, __func__, "was given a span that is not open; it is ignored");
}

static PLogErr set_field(const char *call, PLogEvent event, int field, int first, double value) {
    if (!plog_is_recording())
        return PLOG_SUCCESS;
    if (field < 0 || field >= PLOG_FIELDS)
        return plog_warn(PLOG_ERR_BAD_ARGUMENT, call, "was given field %d, not one from 0 to %d; the call is ignored",
                         field, PLOG_FIELDS - 1);
    if (!plog_is_amount(value))
        return plog_warn_bad_amount(call);
    PLogErr error;
    struct plog_pair *pair = lock_pair(call, event, &error);
    if (!pair)
        return error;
    pair->fields[first + field] = value;
    pair->has_field |= 1U << (first + field);
    plog_unlock(&plog_recorder_lock);
    return PLOG_SUCCESS;
}

PLogErr PLogEventSetDof(PLogEvent event, int field, double dof) {
    return set_field(__func__, event, field, 0, dof);
}

PLogErr PLogEventSetError(PLogEvent event, int field, double error) {
    return set_field(__func__, event, field, PLOG_FIELDS, error);
}
