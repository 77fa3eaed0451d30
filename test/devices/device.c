#include "device.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STREAMS = 8, MOST_EVENTS = 1 << 16 };

_Thread_local int current_device;
_Thread_local bool relaxed_capture;
_Thread_local bool program_has_error;
bool device_is_active[DEVICES] = {true, false};
unsigned device_resets[DEVICES];

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static double now; /* Seconds, as are all times here. */
static bool time_passes;
static char failing_call[32];
static int faults, waits, live_events, made_events;

static struct stream {
    double free_at;
    bool capturing;
} streams[DEVICES][STREAMS];

static struct event {
    bool live;
    int device;
    unsigned resets;
    double time;
    const struct stream *stream;
} events[MOST_EVENTS];

void fault(const char *what) {
    (void)fprintf(stderr, "device fault: %s\n", what);
    faults++;
}

int stream_device(const void *stream) {
    return stream ? (uintptr_t)stream / 16 >= 4 : current_device;
}

static struct stream *stream_of(const void *stream) {
    return &streams[stream_device(stream)][(uintptr_t)stream / 16];
}

bool stream_is_capturing(const void *stream) {
    return stream_of(stream)->capturing;
}

/* Takes the lock. Returns false if the script has made this call fail, once. */
static bool enter(const char *call, const struct event *event, bool is_safe_in_capture) {
    pthread_mutex_lock(&mutex);
    if (event && (!event->live || event->resets != device_resets[event->device]))
        fault("a dead event was used");
    for (int at = 0; at < DEVICES * STREAMS; at++)
        if (streams[at / STREAMS][at % STREAMS].capturing && !relaxed_capture && !is_safe_in_capture)
            fault("a capture was broken");
    bool fails = strcmp(failing_call, call) == 0;
    if (fails)
        *failing_call = '\0';
    return !fails;
}

static enum outcome leave(enum outcome outcome) {
    pthread_mutex_unlock(&mutex);
    return outcome;
}

enum outcome event_create(void **event) {
    if (!enter("create", NULL, false) || made_events == MOST_EVENTS)
        return leave(BROKEN);
    if (!device_is_active[current_device])
        fault("a context was created");
    events[made_events] = (struct event){true, current_device, device_resets[current_device], 0, NULL};
    *event = &events[made_events++];
    live_events++;
    return leave(FINE);
}

enum outcome event_destroy(void *event) {
    enter("destroy", event, false);
    ((struct event *)event)->live = false;
    live_events--;
    return leave(FINE);
}

enum outcome event_record(void *handle, const void *stream) {
    struct event *event = handle;
    if (!enter("record", event, true))
        return leave(BROKEN);
    if (stream_is_capturing(stream) || event->device != stream_device(stream))
        fault("an event went into a capture, or to another device");
    event->stream = stream_of(stream);
    event->time = event->stream->free_at > now ? event->stream->free_at : now;
    return leave(FINE);
}

enum outcome event_query(const void *handle) {
    const struct event *event = handle;
    if (!enter("query", event, false))
        return leave(BROKEN);
    bool ready = event->time <= now;
    if (!ready && time_passes)
        now = event->time;
    return leave(ready ? FINE : NOT_READY);
}

enum outcome event_wait(const void *handle) {
    const struct event *event = handle;
    enter("wait", event, false);
    waits++;
    now = event->time > now ? event->time : now;
    return leave(FINE);
}

enum outcome event_elapsed(float *milliseconds, const void *start, const void *stop) {
    if (!enter("elapsed", start, false))
        return leave(BROKEN);
    *milliseconds = (float)(1000 * (((const struct event *)stop)->time - ((const struct event *)start)->time));
    return leave(FINE);
}

static double count_named(const char *name) {
    if (strcmp(name, "waits") == 0)
        return waits;
    if (strcmp(name, "made") == 0)
        return made_events;
    if (strcmp(name, "current") == 0)
        return current_device;
    if (strcmp(name, "error") == 0)
        return program_has_error;
    return strcmp(name, "live") == 0 ? live_events : faults + relaxed_capture;
}

static void change(const char *command, const char *word, double first, double second) {
    struct stream *stream = stream_of((void *)(16 * (uintptr_t)first)); /* NOLINT(performance-no-int-to-ptr) */
    if (strcmp(command, "launch") == 0)
        stream->free_at = (stream->free_at > now ? stream->free_at : now) + second;
    else if (strcmp(command, "capture") == 0)
        stream->capturing = second != 0;
    else if (strcmp(command, "use") == 0)
        device_is_active[current_device = (int)first] = true;
    else if (strcmp(command, "reset") == 0)
        device_resets[current_device]++;
    else if (strcmp(command, "fail") == 0)
        (void)snprintf(failing_call, sizeof failing_call, "%s", word);
    else if (strcmp(command, "error") == 0)
        program_has_error = first != 0;
    else
        time_passes = true;
}

/* The script's "device COMMAND ...". */
double stand_in_command(const char *const *words);
double stand_in_command(const char *const *words) {
    double first = words[1] ? strtod(words[1], NULL) : 0;
    double count = 0;
    pthread_mutex_lock(&mutex);
    if (strcmp(words[0], "count") == 0 && words[1])
        count = count_named(words[1]);
    else if (strcmp(words[0], "advance") == 0)
        now += first;
    else
        change(words[0], words[1], first, words[2] ? strtod(words[2], NULL) : 0);
    pthread_mutex_unlock(&mutex);
    return count;
}
