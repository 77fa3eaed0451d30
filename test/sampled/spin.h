/* Plants CPU time. */
#ifndef SPIN_H
#define SPIN_H

#include <time.h>

static inline long cpu_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* ThreadSanitizer holds a signal back until the next call of the C library, so there the stretches are short. */
#ifdef __SANITIZE_THREAD__
#define SPINS_FOR(nanoseconds) 100000
#else
#define SPINS_FOR(nanoseconds) ((nanoseconds)*3 / 5 + 10000)
#endif

/* This is a macro, so that the time is the self time of the function that uses it. It reads the clock as rarely as it
 * can, because on a busy core a thread that does so often is switched out between ticks, and so misses its samples. */
#define SPIN(seconds)                                                                                                  \
    for (long left = (long)(1e9 * (seconds)), until = cpu_nanoseconds() + left; left > 0;                              \
         left = until - cpu_nanoseconds())                                                                             \
        for (long spins = SPINS_FOR(left); spins > 0; spins--)                                                         \
    __asm__ volatile("")

#define SPINNER(name, seconds)                                                                                         \
    __attribute__((noinline)) static void name(void) {                                                                 \
        SPIN(seconds);                                                                                                 \
    }

#endif
