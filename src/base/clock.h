/* The run's clock, in ticks counted from 1 at its start. */
#ifndef PLOG_BASE_CLOCK_H
#define PLOG_BASE_CLOCK_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>

enum plog_clock_source { PLOG_CLOCK_COUNTER, PLOG_CLOCK_MONOTONIC, PLOG_CLOCK_CALLER };

/* Nanoseconds of CLOCK_MONOTONIC. */
uint64_t plog_clock_monotonic(void);
/* Seconds since 1970. */
double plog_clock_date(void);

/* The processor's own counter: the fast path's clock. */
PLOG_ALWAYS_INLINE uint64_t plog_clock_counter(void) {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t count;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count;
#else
    return plog_clock_monotonic();
#endif
}

/* Applies from the next start. A null function restores the real clock. */
void plog_clock_replace(uint64_t (*now)(void *), void *context);
void plog_clock_start(bool counter_allowed);
/* From here on the caller's clock is left alone, and plog_clock_seconds() stands still. */
void plog_clock_stop(void);

enum plog_clock_source plog_clock_source(void);
const char *plog_clock_name(void);
/* The source's own count, and what that was at tick 0. */
uint64_t plog_clock_reading(void);
uint64_t plog_clock_origin(void);
int64_t plog_clock_ticks(void);
/* Ticks in a second. The counter's rate is measured against CLOCK_MONOTONIC, over the run so far. */
double plog_clock_rate(void);
/* Seconds since the start, which unlike ticks over the rate never step back. */
double plog_clock_seconds(void);

#endif
