#include "device/gpu_timers.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/warnings.h"
#include "device/gpu_runtime.h"

#include <stdlib.h>
#include <time.h>

enum { STARTS_PER_SWEEP = 64, MOST_BUSY_STREAMS = 32 };

struct plog_gpu_timer {
    struct plog_gpu_timer *next;
    enum { RUNNING, PENDING, ABANDONED } state;
    bool has_events;
    struct plog_gpu_stream stream;
    struct plog_gpu_events events;
    struct plog_gpu_charge charge;
};

static struct {
    struct plog_gpu_timer *launched, *last_launched; /* In order. */
    struct plog_gpu_timer *spare;
    int count;
    unsigned refusals;
    uint64_t devices;
} pool;

static PLogErr warn_of(struct plog_gpu_result result) {
    return plog_warn(PLOG_ERR_DEVICE, result.call, "made a GPU timer fail, so device times are too low: %s",
                     result.why);
}

PLogErr plog_gpu_locate(void *handle, struct plog_gpu_stream *stream) {
    struct plog_problem problem;
    plog_lock(PLOG_LOCK_GPU);
    *stream = (struct plog_gpu_stream){.backend = plog_gpu_runtime_start(&problem), .handle = handle};
    plog_unlock(PLOG_LOCK_GPU);
    if (!stream->backend)
        return plog_warn(PLOG_ERR_DEVICE, "PLogGpuTimeBegin", "times nothing, and the run goes on: %s", problem.text);
    struct plog_gpu_result result = stream->backend->locate(handle, &stream->place);
    if (result.state != PLOG_GPU_DONE)
        stream->place.id = 0;
    return result.state == PLOG_GPU_FAILED ? warn_of(result) : PLOG_SUCCESS;
}

static void drop_events(struct plog_gpu_timer *timer) {
    if (timer->has_events)
        timer->stream.backend->destroy(&timer->stream.place, &timer->events);
    timer->has_events = false;
}

static struct plog_gpu_result read_timer(struct plog_gpu_timer *timer, plog_gpu_collector *collect) {
    const struct plog_gpu_stream *stream = &timer->stream;
    double seconds = 0;
    struct plog_gpu_result result = stream->backend->elapsed(&stream->place, &timer->events, stream->handle, &seconds);
    if (result.state == PLOG_GPU_DONE)
        collect(&timer->charge, stream->place.device, seconds > 0 ? seconds : 0);
    if (result.state == PLOG_GPU_FAILED) {
        warn_of(result);
        drop_events(timer);
    }
    return result;
}

static bool is_same_stream(const struct plog_gpu_stream *first, const struct plog_gpu_stream *second) {
    return first->handle == second->handle && first->place.id == second->place.id;
}

struct pass {
    int collected;
    bool worth_waiting;
};

/* Goes through the timers until it has met `most_busy` streams that are still at work. */
static struct pass collect_timers(plog_gpu_collector *collect, int most_busy) {
    const struct plog_gpu_stream *busy[MOST_BUSY_STREAMS];
    int busy_count = 0;
    struct pass pass = {0};
    struct plog_gpu_timer *previous = NULL;
    for (struct plog_gpu_timer **link = &pool.launched, *timer; (timer = *link) && busy_count < most_busy;) {
        bool stays = timer->state == RUNNING;
        for (int at = 0; at < busy_count; at++)
            stays |= timer->state == PENDING && is_same_stream(busy[at], &timer->stream);
        if (!stays && timer->state == PENDING) {
            struct plog_gpu_result result = read_timer(timer, collect);
            stays = result.state == PLOG_GPU_NOT_YET;
            pass.worth_waiting |= stays && !result.why;
            if (stays)
                busy[busy_count++] = &timer->stream;
        }
        if (stays) {
            previous = timer;
            link = &timer->next;
            continue;
        }
        *link = timer->next;
        if (pool.last_launched == timer)
            pool.last_launched = previous;
        timer->next = pool.spare;
        pool.spare = timer;
        pass.collected++;
    }
    return pass;
}

/* A spare with events for this place is best, then a new timer, then any spare. */
static struct plog_gpu_timer *take_timer(const struct plog_gpu_place *place) {
    struct plog_gpu_timer **link = &pool.spare;
    while (*link && (*link)->has_events && (*link)->stream.place.id != place->id)
        link = &(*link)->next;
    struct plog_gpu_timer *timer = !*link && pool.count < PLOG_MOST_GPU_TIMERS ? calloc(1, sizeof *timer) : NULL;
    if (timer) {
        pool.count++;
        return timer;
    }
    if (!*link)
        link = &pool.spare;
    timer = *link;
    if (timer)
        *link = timer->next;
    return timer;
}

static struct plog_gpu_timer *launch_timer(const struct plog_gpu_place *place, plog_gpu_collector *collect) {
    plog_lock(PLOG_LOCK_GPU);
    collect_timers(collect, 1);
    /* One slow stream must not hold up the others' timers; but a full pool is not searched at every start. */
    if (!pool.spare && pool.count == PLOG_MOST_GPU_TIMERS && pool.refusals++ % STARTS_PER_SWEEP == 0 &&
        collect_timers(collect, MOST_BUSY_STREAMS).collected > 0)
        pool.refusals = 0;
    struct plog_gpu_timer *timer = take_timer(place);
    if (timer) {
        timer->state = RUNNING;
        timer->next = NULL;
        *(pool.last_launched ? &pool.last_launched->next : &pool.launched) = timer;
        pool.last_launched = timer;
        pool.devices |= place->device < PLOG_MOST_GPUS ? UINT64_C(1) << place->device : 0;
    }
    plog_unlock(PLOG_LOCK_GPU);
    return timer;
}

static PLogErr hand_back(struct plog_gpu_timer *timer, struct plog_gpu_result result) {
    bool failed = result.state != PLOG_GPU_DONE;
    if (failed)
        drop_events(timer);
    plog_lock(PLOG_LOCK_GPU);
    timer->state = failed ? ABANDONED : PENDING;
    plog_unlock(PLOG_LOCK_GPU);
    return result.state == PLOG_GPU_FAILED ? warn_of(result) : PLOG_SUCCESS;
}

PLogErr plog_gpu_timer_start(const struct plog_gpu_stream *stream, const struct plog_gpu_charge *charge,
                             plog_gpu_collector *collect, struct plog_gpu_timer **started) {
    struct plog_gpu_timer *timer = launch_timer(&stream->place, collect);
    *started = NULL;
    if (!timer)
        return plog_warn(PLOG_ERR_LIMIT, "GPU timers",
                         "were all %d waiting for the device; rather than wait, PLog left one out, so device times are "
                         "too low",
                         PLOG_MOST_GPU_TIMERS);
    if (timer->stream.place.id != stream->place.id)
        drop_events(timer);
    timer->stream = *stream;
    timer->charge = *charge;
    struct plog_gpu_result result = {0};
    if (!timer->has_events)
        result = stream->backend->create(&stream->place, &timer->events);
    timer->has_events = result.state == PLOG_GPU_DONE;
    if (timer->has_events)
        result = stream->backend->record(&stream->place, timer->events.start, stream->handle);
    if (result.state != PLOG_GPU_DONE)
        return hand_back(timer, result);
    *started = timer;
    return PLOG_SUCCESS;
}

PLogErr plog_gpu_timer_stop(struct plog_gpu_timer *timer, bool wait) {
    const struct plog_gpu_stream *stream = &timer->stream;
    struct plog_gpu_result result = stream->backend->record(&stream->place, timer->events.stop, stream->handle);
    if (wait && result.state == PLOG_GPU_DONE)
        result = stream->backend->wait(&stream->place, timer->events.stop);
    return hand_back(timer, result);
}

void plog_gpu_timer_abandon(struct plog_gpu_timer *timer) {
    plog_lock(PLOG_LOCK_GPU);
    timer->state = ABANDONED;
    plog_unlock(PLOG_LOCK_GPU);
}

/* By polling, since a kernel that waits for the host would make a true wait last for ever. */
void plog_gpu_timers_collect(plog_gpu_collector *collect, bool wait) {
    static const uint64_t patience = UINT64_C(10000000000);
    const struct timespec nap = {.tv_nsec = 100000};
    /* Other threads may go on launching, so it waits for no more timers than there can be now. */
    int to_collect = PLOG_MOST_GPU_TIMERS;
    for (uint64_t deadline = plog_clock_monotonic() + patience; to_collect > 0; nanosleep(&nap, NULL)) {
        bool giving_up = plog_clock_monotonic() > deadline;
        plog_lock(PLOG_LOCK_GPU);
        struct pass pass = collect_timers(collect, giving_up ? MOST_BUSY_STREAMS : 1);
        plog_unlock(PLOG_LOCK_GPU);
        if (!wait || !pass.worth_waiting || giving_up)
            return;
        to_collect -= pass.collected;
        if (pass.collected > 0)
            deadline = plog_clock_monotonic() + patience;
    }
}

/* A running timer is another thread's until it hands it back. */
static void free_list(struct plog_gpu_timer **link, bool was_launched, bool exiting) {
    for (struct plog_gpu_timer *timer; (timer = *link);) {
        if (was_launched && timer->state == RUNNING) {
            pool.last_launched = timer;
            link = &timer->next;
            continue;
        }
        *link = timer->next;
        if (!exiting)
            drop_events(timer);
        free(timer);
        pool.count--;
    }
}

void plog_gpu_timers_free(bool exiting) {
    plog_lock(PLOG_LOCK_GPU);
    for (const struct plog_gpu_timer *timer = pool.launched; timer; timer = timer->next)
        if (timer->state == PENDING)
            plog_warn(PLOG_ERR_DEVICE, "GPU timers",
                      "could not be read by the end of the run, so device times are too low");
    pool.last_launched = NULL;
    free_list(&pool.launched, true, exiting);
    free_list(&pool.spare, false, exiting);
    plog_unlock(PLOG_LOCK_GPU);
}

uint64_t plog_gpu_timed_devices(void) {
    plog_lock(PLOG_LOCK_GPU);
    uint64_t devices = pool.devices;
    plog_unlock(PLOG_LOCK_GPU);
    return devices;
}
