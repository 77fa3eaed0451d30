/* The GPU calls: timers on streams, device flops, and copies. */
#include "base/guard.h"
#include "base/lock.h"
#include "base/streams.h"
#include "base/text.h"
#include "base/units.h"
#include "base/warnings.h"
#include "collect/collector.h"
#include "device/gpu_runtime.h"
#include "device/gpu_timers.h"
#include "event/work.h"
#include "stage/device_steps.h"

#include <errno.h>
#include <inttypes.h>

enum { MAX_OPEN_TIMERS = 64, UNKNOWN_DEVICE = -1 };

static _Atomic bool fence, verbose;
static _Atomic int own_rank;

/* A thread's open GPU timers, innermost last. A timer nested in another on the same stream suspends the outer one, so
 * that no device time is counted twice. */
struct open_timers {
    struct plog_attachment attachment;
    int count;
    int64_t past_the_most;
    struct open_timer {
        struct plog_gpu_stream stream;
        struct plog_gpu_charge charge; /* Its node is null while nothing is recorded. */
        struct plog_gpu_timer *timer;  /* Null while it is suspended, or if it could not start. */
    } items[MAX_OPEN_TIMERS];
};

static void configure(void) {
    PLOG_STORE(fence, plog_collector_option("gpu_fence")->plain.on);
    PLOG_STORE(verbose, plog_collector_option("gpu_verbose")->plain.on);
    PLOG_STORE(own_rank, plog_run.rank);
}

static void print_timer(const struct plog_gpu_charge *charge, const char *name, int device, double seconds) {
    struct plog_guard guard;
    struct plog_buffer line = {0};
    plog_guard_enter(&guard);
    plog_buffer_format(&line, "PLog GPU (rank %d", PLOG_LOAD(own_rank));
    if (device != UNKNOWN_DEVICE)
        plog_buffer_format(&line, ", device %d", device);
    if (charge->progress == PLOG_IN_A_STEP)
        plog_buffer_format(&line, ", step %" PRId64, charge->step_number);
    plog_buffer_add_text(&line, "): \"");
    plog_text_add_visible(&line, name);
    plog_buffer_format(&line, "\" took %s\n", plog_cell_seconds(seconds).text);
    plog_stream_write(stderr, line.bytes, line.failed ? 0 : line.size);
    plog_buffer_free(&line);
    plog_guard_leave(&guard);
}

/* Any thread may charge any node: device time is only ever written under the recorder's lock. */
static void charge_timer(const struct plog_gpu_charge *charge, int device, double seconds) {
    const struct plog_step_moment moment = {(enum plog_progress)charge->progress, charge->in_counted_step,
                                            charge->steps_begun, charge->step_number};
    struct plog_node *node = charge->node;
    const char *name = NULL;
    bool complete = true;
    plog_lock(&plog_recorder_lock);
    if (charge->run == PLOG_LOAD(plog_recorder.run) && charge->resets == plog_recorder.resets) {
        name = node->key == PLOG_ANCHOR_KEY ? node->parent->name : node->name;
        PLOG_OWNER_ADD(*plog_node_cell(node, METRIC_GPU_TIME), seconds);
        plog_device_add_to_phase(node, METRIC_GPU_TIME, moment, seconds);
        complete = plog_device_add_to_step(node, moment, seconds);
    }
    plog_unlock(&plog_recorder_lock);
    if (!complete)
        plog_warn_no_memory("device time in steps");
    if (name && PLOG_LOAD(verbose))
        print_timer(charge, name, device, seconds);
}

static void abandon_open_timers(void *attachment) {
    const struct open_timers *open = attachment;
    for (int at = 0; at < open->count; at++)
        if (open->items[at].timer) {
            plog_gpu_timer_abandon(open->items[at].timer);
            plog_warn(PLOG_ERR_LEFT_OPEN, "PLogGpuTimeBegin", "was never ended; its device time is left out");
        }
}

static struct plog_gpu_charge charge_now(struct plog_thread *thread) {
    struct plog_node *node = plog_work_node_with_extras(thread);
    plog_lock(&plog_recorder_lock);
    struct plog_step_moment moment = plog_steps_moment();
    plog_unlock(&plog_recorder_lock);
    return (struct plog_gpu_charge){node,          PLOG_LOAD(thread->run), thread->resets, (int)moment.progress,
                                    moment.counts, moment.begun,           moment.number};
}

/* Each device has its own null stream, so the stream's place must match too, unless `anywhere` is set. */
static struct open_timer *innermost_on(struct open_timers *open, const struct plog_gpu_stream *stream, bool anywhere) {
    for (struct open_timer *item = open->items + open->count; item-- > open->items;)
        if (item->stream.handle == stream->handle && (anywhere || item->stream.place.id == stream->place.id))
            return item;
    return NULL;
}

static PLogErr start(struct open_timer *item) {
    if (!item || !item->charge.node || !item->stream.place.id)
        return PLOG_SUCCESS;
    return plog_gpu_timer_start(&item->stream, &item->charge, charge_timer, &item->timer);
}

static PLogErr stop(struct open_timer *item, bool wait) {
    struct plog_gpu_timer *timer = item ? item->timer : NULL;
    if (!timer)
        return PLOG_SUCCESS;
    item->timer = NULL;
    return plog_gpu_timer_stop(timer, wait);
}

static PLogErr begin_timer(struct plog_thread *thread, struct open_timers *open, void *handle) {
    if (open->count == MAX_OPEN_TIMERS) {
        open->past_the_most++;
        return plog_warn(PLOG_ERR_LIMIT, "PLogGpuTimeBegin", "is open %d times on one thread; the rest are left out",
                         MAX_OPEN_TIMERS);
    }
    struct open_timer item = {.stream.handle = handle, .charge = charge_now(thread)};
    PLogErr error = item.charge.node ? plog_gpu_locate(handle, &item.stream) : PLOG_SUCCESS;
    error = plog_first_error(error, stop(innermost_on(open, &item.stream, false), false));
    open->items[open->count] = item;
    return plog_first_error(error, start(&open->items[open->count++]));
}

static PLogErr end_timer(struct open_timers *open, void *handle) {
    if (open->past_the_most) {
        open->past_the_most--;
        return PLOG_SUCCESS;
    }
    struct plog_gpu_stream stream = {.handle = handle};
    struct open_timer *item = innermost_on(open, &stream, true);
    if (!item)
        return plog_warn(PLOG_ERR_END_WITHOUT_BEGIN, "PLogGpuTimeEnd",
                         "came without a PLogGpuTimeBegin on that stream and thread; it is ignored");
    PLogErr error = item->stream.place.id ? plog_gpu_locate(handle, &stream) : PLOG_SUCCESS;
    struct open_timer *here = stream.place.id ? innermost_on(open, &stream, false) : NULL;
    if (here) {
        item = here;
        error = stop(item, PLOG_LOAD(fence));
    } else if (item->timer) {
        plog_gpu_timer_abandon(item->timer);
        if (!error)
            error = plog_warn(PLOG_ERR_DEVICE, "PLogGpuTimeEnd",
                              "came in a capture, or on another device, than its begin; its device time is left out");
    }
    memmove(item, item + 1, (size_t)(open->items + --open->count - item) * sizeof *item);
    if (here && PLOG_LOAD(fence))
        plog_gpu_timers_collect(charge_timer, false);
    return here ? plog_first_error(error, start(innermost_on(open, &stream, false))) : error;
}

static PLogErr take_edge(void *stream, bool begins) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return PLOG_SUCCESS;
    int error_number = errno;
    static const struct plog_attachment_type type = {sizeof(struct open_timers), .stop = abandon_open_timers};
    struct open_timers *open = plog_thread_attachment(thread, &type);
    PLogErr error = PLOG_ERR_LIMIT;
    if (open)
        error = begins ? begin_timer(thread, open, stream) : end_timer(open, stream);
    errno = error_number;
    return error;
}

PLogErr PLogGpuTimeBegin(void *stream) {
    return take_edge(stream, true);
}

PLogErr PLogGpuTimeEnd(void *stream) {
    return take_edge(stream, false);
}

PLogErr PLogGpuTimeAdd(double seconds) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread || !plog_is_amount(seconds))
        return thread ? plog_warn_bad_amount(__func__) : PLOG_SUCCESS;
    const struct plog_gpu_charge charge = charge_now(thread);
    if (charge.node)
        charge_timer(&charge, UNKNOWN_DEVICE, seconds);
    return PLOG_SUCCESS;
}

PLogErr PLogGpuFlops(double flops) {
    PLogErr error = plog_work_declare_extra(__func__, METRIC_GPU_FLOPS, flops);
    return error ? error : (PLogFlops)(flops);
}

static PLogErr count_copy(const char *call, enum plog_metric copies, enum plog_metric bytes, double amount) {
    PLogErr error = plog_work_declare_extra(call, bytes, amount);
    struct plog_thread *thread = error ? NULL : plog_recorder_enter();
    struct plog_node *node = thread ? plog_work_node_with_extras(thread) : NULL;
    if (!node)
        return error;
    plog_lock(&plog_recorder_lock);
    plog_device_add_to_phase(node, bytes, plog_steps_moment(), amount);
    plog_unlock(&plog_recorder_lock);
    return plog_work_declare_extra(call, copies, 1);
}

PLogErr PLogCpuToGpu(double bytes) {
    return count_copy(__func__, METRIC_TO_GPU_COPIES, METRIC_TO_GPU_BYTES, bytes);
}

PLogErr PLogGpuToCpu(double bytes) {
    return count_copy(__func__, METRIC_TO_HOST_COPIES, METRIC_TO_HOST_BYTES, bytes);
}

static void refresh(const struct plog_capture *capture) {
    if (capture->may_use_devices)
        plog_gpu_timers_collect(charge_timer, capture->with_metrics);
}

/* The GPU runtime must not be called at exit or in a forked child. */
static void finish_timers(int64_t reading, bool is_discarded) {
    bool untouched = is_discarded || !plog_run_may_use_devices();
    (void)reading;
    if (!untouched)
        plog_gpu_timers_collect(charge_timer, true);
    plog_gpu_timers_free(untouched);
}

static void set_version(struct plog_profile *profile, enum plog_metadata field, const char *prefix,
                        const int version[2]) {
    char text[64];
    (void)snprintf(text, sizeof text, "%s%s%d.%d", prefix, *prefix ? " " : "", version[0], version[1]);
    plog_profile_set_text(profile, field, version[0] ? text : prefix);
}

/* Adds the devices that this rank has used. */
static void fill(struct plog_profile *profile, const struct plog_capture *capture) {
    if (!capture->may_use_devices)
        return;
    plog_lock(&plog_gpu_lock);
    const struct plog_gpu_backend *backend = plog_gpu_runtime_in_use();
    uint64_t devices = backend ? backend->devices_in_use() : 0;
    plog_unlock(&plog_gpu_lock);
    /* MPI may hold a context on every device, so prefer the devices on which timers have run. */
    devices = backend && plog_gpu_timed_devices() ? plog_gpu_timed_devices() : devices;
    if (!devices)
        return;
    for (int device = 0; device < PLOG_MAX_GPUS; device++) {
        struct plog_gpu_description description = {.name = "unknown model"};
        if (!(devices >> device & 1U))
            continue;
        backend->describe(device, &description);
        int row = plog_profile_row(profile, PLOG_TABLE_GPUS, device,
                                   plog_profile_repaired_name(profile, description.name), 0);
        if (row != PLOG_ABSENT && *description.bus)
            profile->tables[PLOG_TABLE_GPUS].rows[row].detail = plog_profile_name(profile, description.bus);
        plog_profile_set(profile, PLOG_TABLE_GPUS, row, METRIC_GPU_MEMORY, (double)description.memory_bytes);
    }
    struct plog_gpu_versions versions = backend->versions();
    set_version(profile, PLOG_METADATA_GPU_RUNTIME, backend->name, versions.runtime);
    set_version(profile, PLOG_METADATA_GPU_DRIVER, "", versions.driver);
}

const struct plog_collector plog_gpu_collector = {
    .configure = configure, .refresh = refresh, .fill = fill, .stop = finish_timers};
