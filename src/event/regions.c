/* Begin and end by name. */
#include "event/calls.h"
#include "event/recorder.h"

#include <stdlib.h>

enum { ADDRESS_BITS = 14, FEWEST_PLACES = 512, PLACES_PER_PATH = 8 };

/* A name nearly always comes from the same address as last time, so names are cached by address. The text there may
 * have changed, so a hit is still compared, but it needs no hashing. String literals lie side by side in a program, so
 * plain address bits keep them apart and touch only a few of the table's pages. */
PLOG_ALWAYS_INLINE const struct plog_name **last_name_at(const struct plog_thread *thread, const char *address) {
    uintptr_t word = (uintptr_t)address / sizeof(void *);
    return &thread->names_by_address[(word ^ word >> ADDRESS_BITS) & thread->name_mask];
}

/* The cache grows with the thread's tree, and starts empty each time. */
static PLOG_NOINLINE void size_cache(struct plog_thread *thread) {
    uint32_t places = FEWEST_PLACES;
    while (places < PLACES_PER_PATH * (uint32_t)thread->node_count && places < 1U << ADDRESS_BITS)
        places *= 2;
    const struct plog_name **cache = places > thread->name_mask + 1 ? calloc(places, sizeof(void *)) : NULL;
    if (!cache)
        return;
    free(thread->names_by_address);
    thread->names_by_address = cache;
    thread->name_mask = places - 1;
}

static void remember(struct plog_thread *thread, const char *address, const struct plog_name *name) {
    if (PLOG_UNLIKELY(thread->name_mask < PLACES_PER_PATH * (uint32_t)thread->node_count &&
                      thread->name_mask < (1U << ADDRESS_BITS) - 1))
        size_cache(thread);
    if (!thread->names_by_address)
        return;
    const struct plog_name **last = last_name_at(thread, address);
    if (*last && (*last)->id < thread->slot_count)
        thread->slots[(*last)->id].next_name = name;
    *last = name;
}

static PLOG_NOINLINE PLogErr begin_any_region(const char *name) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return PLOG_SUCCESS;
    const struct plog_name *known = name && *name ? plog_names_find(&plog_events.names, name) : NULL;
    if (known) {
        remember(thread, name, known);
        return plog_call_begin(known->id);
    }
    PLogEvent event = 0;
    PLogErr error = plog_event_register("PLogRegionBegin", name, PLOG_CLASS_NONE, &event);
    return error ? error : plog_call_begin_general(event);
}

PLogErr(PLogRegionBegin)(const char *name) {
    const struct plog_thread *thread = plog_self;
    if (PLOG_LIKELY(plog_thread_is_up_to_date(thread) && name && thread->names_by_address)) {
        const struct plog_name **place = last_name_at(thread, name);
        const struct plog_name *last = *place;
        if (PLOG_LIKELY(last && strcmp(name, last->text) == 0))
            return plog_call_begin(last->id);
        /* A buffer that is reused for many names, such as a temporary string, tends to hold them in the same order. */
        const struct plog_name *next = last && last->id < thread->slot_count ? thread->slots[last->id].next_name : NULL;
        if (next && strcmp(name, next->text) == 0) {
            *place = next;
            return plog_call_begin(next->id);
        }
    }
    return begin_any_region(name);
}

static PLOG_NOINLINE PLogErr end_any_region(const char *name) {
    if (!plog_is_recording())
        return PLOG_SUCCESS;
    PLogEvent event = 0;
    PLogErr error = plog_registry_find(&plog_events, "PLogRegionEnd", name, false, &event);
    if (error != PLOG_ERR_NOT_FOUND)
        return error ? error : plog_call_end_general(event);
    /* If the registry is full, the begin has already warned about why the name is missing. */
    return plog_event_exists(PLOG_MAX_EVENTS) ? PLOG_ERR_LIMIT : plog_warn_lone_end(name);
}

PLogErr(PLogRegionEnd)(const char *name) {
    const struct plog_thread *thread = plog_self;
    if (PLOG_LIKELY(plog_thread_is_up_to_date(thread) && name)) {
        /* The name is nearly always that of the innermost call, which saves the lookup. */
        const struct plog_node *node = PLOG_LOAD(thread->current);
        if (PLOG_LIKELY(plog_node_type(node) == PLOG_NODE_EVENT && strcmp(name, node->name) == 0))
            return plog_call_end(node->key);
    }
    return end_any_region(name);
}
