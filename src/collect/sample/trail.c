#include "collect/sample/trail.h"

#include "base/hash.h"

enum { FIRST_WIDTH = 4000000 };

static void empty(struct plog_trail_slot *slot) {
    PLOG_STORE(slot->node, 0);
    PLOG_STORE(slot->nanoseconds, 0);
}

void plog_trail_restart(struct plog_trail *trail, uint64_t now) {
    for (int at = 0; at < trail->used; at++)
        empty(&trail->slots[at]);
    trail->used = 0;
    trail->origin = now;
    trail->width = FIRST_WIDTH;
}

static void add_to_slot(struct plog_trail_slot *slot, int node, float nanoseconds, uint64_t seed) {
    float total = PLOG_LOAD(slot->nanoseconds) + nanoseconds;
    float draw = (float)(uint16_t)plog_hash_pair(seed, (uintptr_t)slot) / (UINT16_MAX + 1);
    if (draw * total < nanoseconds)
        PLOG_STORE(slot->node, node);
    PLOG_STORE(slot->nanoseconds, total);
}

static void double_width(struct plog_trail *trail) {
    for (int at = 1; at < trail->used; at++) {
        struct plog_trail_slot *slot = &trail->slots[at];
        add_to_slot(&trail->slots[at / 2], PLOG_LOAD(slot->node), PLOG_LOAD(slot->nanoseconds), trail->width);
        empty(slot);
    }
    trail->used = (trail->used + 1) / 2;
    trail->width = 2 * trail->width;
}

void plog_trail_add(struct plog_trail *trail, int node, int64_t nanoseconds, uint64_t now, uint64_t span) {
    uint64_t origin = trail->origin;
    if (now <= origin || span == 0)
        return;
    uint64_t end = now - origin;
    uint64_t width;
    while (end / (width = trail->width) >= PLOG_TRAIL_SLOTS)
        double_width(trail);
    for (uint64_t from = end > span ? end - span : 0, to; from < end; from = to) {
        to = (from / width + 1) * width < end ? (from / width + 1) * width : end;
        add_to_slot(&trail->slots[from / width], node, (float)nanoseconds * (float)(to - from) / (float)span, now);
    }
    trail->used = (int)(end / width) + 1;
}
