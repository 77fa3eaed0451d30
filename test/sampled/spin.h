/* Plants CPU time. */
#ifndef SPIN_H
#define SPIN_H

#include <time.h>

static inline double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* This is a macro, so that the time is the self time of the function that uses it. */
#define SPIN(seconds)                                                                                                  \
    for (double until = cpu_seconds() + (seconds); cpu_seconds() < until;)                                             \
        for (int turn = 0; turn < 1000000; turn++)                                                                     \
    __asm__ volatile("")

#define SPINNER(name, seconds)                                                                                         \
    __attribute__((noinline)) static void name(void) {                                                                 \
        SPIN(seconds);                                                                                                 \
    }

#endif
