#include "collect/counters/counters.h"

#include "base/guard.h"
#include "base/lock.h"
#include "base/warnings.h"
#include "collect/collector.h"
#include "device/counters.h"
#include "device/usage.h"
#include "event/listeners.h"
#include "event/work.h"

#include <stdlib.h>
#include <unistd.h>

static struct plog_lock lock = PLOG_LOCK(1);
static _Atomic int64_t peak_bytes;

/* Writing it requires both the run's lock and `lock` above. */
static struct plan {
    struct plog_counter_list list;
    bool memory;
} plan;

struct counting {
    struct plog_attachment attachment;
    bool has_memory, has_failed;
    pid_t process;
    struct plog_node *node; /* The node that is charged with the counts since the last reading, or null. */
    unsigned resets;
    struct plog_counter_reader reader;
    struct plog_held_file resident;
    int64_t resident_bytes;
};

/* This counter is added for -log_variance without being asked for, so its absence causes no warning. */
static const char unasked_name[] = "PAPI_TOT_INS";

static void complain(const char *name, const char *problem) {
    plog_warn(PLOG_ERR_BAD_OPTION, name, "cannot be counted here, and the run goes on without it: %s", problem);
}

static void complain_on_thread(const char *name, const char *problem) {
    plog_warn(PLOG_ERR_DEVICE, name, "cannot be counted on some thread, so its counts are too low: %s", problem);
}

static void stop_on_thread(void *attachment) {
    struct counting *counting = attachment;
    /* A forked child shares its parent's counters, and must not stop them. */
    if (counting->process == getpid())
        plog_counters_close(&counting->reader);
    if (counting->has_memory)
        plog_file_let_go(&counting->resident);
}

static void start_on_thread(void *attachment, struct plog_thread *thread) {
    struct counting *counting = attachment;
    struct plog_guard guard;
    plog_guard_enter(&guard);
    plog_lock(&lock);
    const struct plan own = plan;
    plog_unlock(&lock);
    plog_counters_open(&counting->reader, &own.list, complain_on_thread);
    /* Resident memory belongs to the whole process, so only the main thread reports it. */
    counting->has_memory = own.memory && thread->is_main && plog_resident_open(&counting->resident);
    counting->process = getpid();
    plog_guard_leave(&guard);
}

static void charge_memory(struct counting *counting, struct plog_thread *thread, struct plog_node *node) {
    int64_t bytes = plog_resident_bytes(&counting->resident);
    if (bytes < 0)
        return;
    int64_t growth = bytes - counting->resident_bytes;
    counting->resident_bytes = bytes;
    if (node)
        plog_work_add_to(thread, node, growth > 0 ? METRIC_MEMORY_GROWTH : METRIC_MEMORY_SHRINKAGE,
                         (double)llabs(growth));
}

static void catch_up(struct plog_thread *thread) {
    static const struct plog_attachment_type type = {sizeof(struct counting), start_on_thread, stop_on_thread};
    struct counting *counting = plog_thread_attachment(thread, &type);
    if (!counting)
        return;
    struct plog_counter_reader *reader = &counting->reader;
    int64_t before[PLOG_MAX_COUNTERS];
    memcpy(before, reader->values, sizeof before);
    if (!plog_counters_read(reader) && !counting->has_failed) {
        counting->has_failed = true;
        complain_on_thread("PAPI's events", "they could not be read, as after PAPI_shutdown");
    }

    struct plog_node *node = counting->resets == thread->resets ? counting->node : NULL;
    for (int at = 0; node && at < reader->count; at++)
        if (reader->values[at] > before[at])
            plog_work_add_to(thread, node, (enum plog_metric)(METRIC_COUNTER + at),
                             (double)(reader->values[at] - before[at]) /
                                 (at == reader->os_places[PLOG_COUNTER_CPU_TIME] ? 1e9 : 1));
    if (counting->has_memory)
        charge_memory(counting, thread, node);

    /* A worker thread is charged only while it is inside one of its own events. */
    node = PLOG_LOAD(thread->current);
    /* The end of a thinned call goes unheard. */
    while (node->countdown)
        node = node->parent;
    bool records = node->key != PLOG_ANCHOR_KEY && !PLOG_LOAD(node->muted) && !plog_thread_is_frozen(thread);
    counting->node = records && plog_work_give_extras(thread, node) ? node : NULL;
    counting->resets = thread->resets;
}

static void at_edge(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    (void)node, (void)now;
    catch_up(thread);
}

static void complain_unless_unasked(const char *name, const char *problem) {
    if (strcmp(name, unasked_name) != 0)
        complain(name, problem);
}

static PLogErr prepare(void) {
    static const struct plog_listener listener = {at_edge, at_edge, .catch_up = catch_up};
    const struct plog_buffer *names = &plog_collector_option("counters")->words;
    struct plan next = {.memory = plog_collector_option("memory")->plain.on};
    PLogErr error = PLOG_SUCCESS;
    for (const char *name = NULL; (name = plog_buffer_next_word(names, name));)
        if (!plog_counters_add(&next.list, name))
            error =
                plog_warn(PLOG_ERR_BAD_OPTION, name, "is left out: a run takes %d counters at most", PLOG_MAX_COUNTERS);
    int asked = next.list.count;
    if (plog_collector_option("variance")->plain.on && plog_counters_place(&next.list, PLOG_COUNTER_INSTRUCTIONS) < 0)
        plog_counters_add(&next.list, unasked_name);
    plog_counters_try(&next.list, next.list.count > asked ? complain_unless_unasked : complain);
    bool any = next.memory;
    for (int at = 0; at < next.list.count; at++) {
        any |= !next.list.items[at].missing;
        error = at < asked && next.list.items[at].missing ? PLOG_ERR_BAD_OPTION : error;
    }
    plog_lock(&lock);
    plan = next;
    plog_unlock(&lock);
    if (any)
        plog_listeners_add(&listener);
    return error;
}

int plog_counting_instructions(void) {
    int place = plog_counters_place(&plan.list, PLOG_COUNTER_INSTRUCTIONS);
    return place < 0 ? PLOG_ABSENT : METRIC_COUNTER + place;
}

/* The peak is read first, so that it leaves out the capture's own memory. */
static void refresh(const struct plog_capture *capture) {
    if (capture->with_metrics && plan.memory)
        peak_bytes = plog_resident_peak();
}

static void fill(struct plog_profile *profile, const struct plog_capture *capture) {
    (void)capture;
    for (int at = 0; at < plan.list.count; at++)
        if (!plan.list.items[at].missing)
            plog_profile_set_text(profile, (enum plog_metadata)(PLOG_METADATA_COUNTER + at), plan.list.items[at].name);
    if (plan.memory)
        plog_profile_set(profile, PLOG_TABLE_RUN, plog_profile_run_row(profile), METRIC_PEAK_MEMORY,
                         (double)peak_bytes);
}

const struct plog_collector plog_counters_collector = {.prepare = prepare, .refresh = refresh, .fill = fill};
