/* When the initializing thread was where. A slot of time keeps all its nanoseconds, and one of its stacks, drawn in
 * proportion to their times. Slots double in width as the run goes on, so the memory is fixed. */
#ifndef PLOG_COLLECT_SAMPLE_TRAIL_H
#define PLOG_COLLECT_SAMPLE_TRAIL_H

#include "base/compiler.h"

#include <stdint.h>

enum { PLOG_TRAIL_SLOTS = 8192 };

/* One thread or its signal handler writes a trail. Others may read or restart it, at the risk of an error in time. */
struct plog_trail {
    _Atomic uint64_t origin, width; /* Nanoseconds of CLOCK_MONOTONIC. */
    _Atomic int used;
    struct plog_trail_slot {
        _Atomic int node;
        _Atomic float nanoseconds;
    } slots[PLOG_TRAIL_SLOTS];
};

void plog_trail_restart(struct plog_trail *trail, uint64_t now);
/* Spreads the nanoseconds evenly over the `span` that ends now. */
void plog_trail_add(struct plog_trail *trail, int node, int64_t nanoseconds, uint64_t now, uint64_t span);

#endif
