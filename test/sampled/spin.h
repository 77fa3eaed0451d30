/* Plants CPU time. */
#ifndef SPIN_H
#define SPIN_H

#include <time.h>

static inline double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* This is a macro, so that the time is the self time of the function that uses it. It reads the clock as rarely as it
 * can, because on a busy core a thread that does so often is switched out between ticks, and so misses its samples. */
#define SPIN(seconds)                                                                                                  \
    for (double left = (seconds), until = cpu_seconds() + left; left > 0; left = until - cpu_seconds())                \
        for (long spins = (long)(left * 6e8) + 10000; spins > 0; spins--)                                              \
    __asm__ volatile("")

#define SPINNER(name, seconds)                                                                                         \
    __attribute__((noinline)) static void name(void) {                                                                 \
        SPIN(seconds);                                                                                                 \
    }

#endif
