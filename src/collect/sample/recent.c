#include "collect/sample/recent.h"

#include "base/clock.h"
#include "base/hash.h"

struct plog_recent plog_recent;

void plog_recent_add(int node, int64_t nanoseconds, bool is_blocked) {
    const float memory = 1e8F;
    if (nanoseconds <= 0 || plog_recent.is_over)
        return;
    uint64_t total = (uint64_t)(atomic_fetch_add(&plog_recent.nanoseconds, nanoseconds) + nanoseconds);
    uint64_t random = plog_clock_counter();
    float blocked = PLOG_LOAD(plog_recent.blocked_share) * memory + (is_blocked ? (float)nanoseconds : 0);
    PLOG_STORE(plog_recent.blocked_share, blocked / (memory + (float)nanoseconds));
    plog_recent.latest = node;
    for (int at = 0; at < PLOG_RECENT_DRAWS; at++) {
        random = plog_hash_pair(random, random);
        if (random % total < (uint64_t)nanoseconds)
            plog_recent.draws[at] = (uint16_t)node;
    }
}

void plog_recent_clear(void) {
    plog_recent.latest = 0;
    plog_recent_restart();
}
