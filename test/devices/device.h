/* A stand-in for two GPUs, on a clock that the test's script advances. cuda.c and hip.c give it each runtime's calls.
 * It counts each thing that would have harmed a real program as a fault, and prints it. */
#ifndef DEVICE_H
#define DEVICE_H

#include <stdbool.h>
#include <stdint.h>

enum { DEVICES = 2 };

/* What a call comes to, before a runtime puts its own number on it. */
enum outcome { FINE, NOT_READY, BROKEN };

/* The calling thread's. */
extern _Thread_local int current_device;
extern _Thread_local bool relaxed_capture;
extern _Thread_local bool program_has_error;

extern bool device_is_active[DEVICES];
extern unsigned device_resets[DEVICES];

void fault(const char *what);

/* A stream's handle is its number times 16. Streams 1 to 3 are on device 0, 4 to 7 on device 1, and 0 on either. */
int stream_device(const void *stream);
bool stream_is_capturing(const void *stream);

enum outcome event_create(void **event);
enum outcome event_destroy(void *event);
enum outcome event_record(void *handle, const void *stream);
enum outcome event_query(const void *handle);
enum outcome event_wait(const void *handle);
enum outcome event_elapsed(float *milliseconds, const void *start, const void *stop);

#endif
