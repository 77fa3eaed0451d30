#include "event/overhead.h"

enum { BATCHES = 5, CALLS_IN_BATCH = 100 };

/* No program can begin event 0, so the scratch tree can use it. */
static void begin_and_end(void) {
    (PLogEventBegin)(0);
    (PLogEventEnd)(0);
}

/* The general path costs the fast path's bookkeeping plus about two reads of the system clock. */
static void read_system_clock_twice(void) {
    plog_clock_monotonic();
    plog_clock_monotonic();
}

static double least_seconds_for(void (*action)(void)) {
    uint64_t least = UINT64_MAX;
    for (int batch = 0; batch < BATCHES; batch++) {
        uint64_t start = plog_clock_monotonic();
        for (int call = 0; call < CALLS_IN_BATCH; call++)
            action();
        uint64_t nanoseconds = plog_clock_monotonic() - start;
        least = nanoseconds < least ? nanoseconds : least;
    }
    return (double)least / CALLS_IN_BATCH * 1e-9;
}

static double measure_fast_path(void) {
    struct plog_thread scratch = {.slot_count = 1, .origin = plog_clock_counter() - 1};
    struct plog_node node = {.parent = &scratch.root};
    struct plog_slot slot = {.recent = &node};
    scratch.slots = &slot;
    scratch.root.key = plog_key(PLOG_NODE_STAGE, PLOG_STAGE_MAIN);
    PLOG_STORE(scratch.current, &scratch.root);

    struct plog_thread *own = plog_self;
    plog_self = &scratch;
    double seconds = least_seconds_for(begin_and_end);
    plog_self = own;
    return seconds;
}

double plog_overhead_per_call(void) {
    static double fast_path, system_clock;
    if (fast_path == 0)
        fast_path = measure_fast_path();
    if (plog_clock_source() == PLOG_CLOCK_COUNTER)
        return fast_path;
    if (system_clock == 0)
        system_clock = least_seconds_for(read_system_clock_twice);
    return fast_path + system_clock;
}
