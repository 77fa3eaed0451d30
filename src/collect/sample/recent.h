/* The initializing thread's recent samples, as nodes of the store, for collectors that say what it was doing. */
#ifndef PLOG_COLLECT_SAMPLE_RECENT_H
#define PLOG_COLLECT_SAMPLE_RECENT_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>

enum { PLOG_RECENT_DRAWS = 4 };

/* Without the sampler these stay 0. */
struct plog_recent {
    _Atomic int64_t nanoseconds; /* Sampled since the last restart. */
    _Atomic int latest;
    _Atomic float blocked_share; /* A moving average over about a tenth of a second. */
    _Atomic bool is_over;        /* The thread has left the program for PLog's last report. */
    /* Each is one of the samples since then, drawn in proportion to their times. */
    _Atomic uint16_t draws[PLOG_RECENT_DRAWS];
};

extern PLOG_HIDDEN struct plog_recent plog_recent;

/* It may be called in a signal handler. */
void plog_recent_add(int node, int64_t nanoseconds, bool is_blocked);
void plog_recent_clear(void);

static inline void plog_recent_restart(void) {
    PLOG_STORE(plog_recent.nanoseconds, 0);
}

#endif
