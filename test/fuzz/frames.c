/* The input is read as .eh_frame_hdr, as .eh_frame, and as a stack to unwind. */
#include "fuzz.h"

#include "collect/sample/sampler.h"
#include "stack/rule.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ROOM = 1 << 16, MOST_ENTRIES = 64 };

static struct plog_walk walk;

/* What follows the copy is not mapped, so a read that the kernel has not checked crashes. */
static uintptr_t copy_to_edge(const uint8_t *data, size_t size) {
    static char *room;
    if (!room) {
        room = mmap(NULL, 2 * (size_t)ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (plog_sampler_start() || mprotect(room + ROOM, ROOM, PROT_NONE) != 0)
            abort();
    }
    return (uintptr_t)memcpy(room + ROOM - size, data, size);
}

static void follow_entries(const struct plog_entry_index *index) {
    for (uint64_t pair = 0; pair < index->count && pair < MOST_ENTRIES; pair++) {
        int32_t start = 0;
        struct plog_frame_entry entry;
        plog_memory_read(index->table + 2 * sizeof start * pair, &start, sizeof start);
        if (plog_entries_find(&walk.tables, index, index->base + (uintptr_t)start, &entry))
            for (uintptr_t half = 0; half <= 2; half++)
                plog_frame_rule_at(&entry, entry.start + (entry.size - 1) / 2 * half, (uintptr_t[2]){0});
    }
}

/* Small numbers become addresses in real code and in the stack itself, so that the walk gets somewhere. */
static void unwind(uintptr_t start, size_t size) {
    uint64_t *words = (uint64_t *)(start + size % sizeof *words); /* NOLINT(performance-no-int-to-ptr) */
    size_t count = size / sizeof *words;
    for (size_t at = 0; at < count; at++)
        words[at] = words[at] >> 16 & 1 ? (uintptr_t)words + (uint16_t)words[at]
                                        : (uintptr_t)plog_unwind + (uint64_t)(int16_t)words[at];
    walk.registers = (struct plog_registers){.pc = count > 0 ? words[0] : 0};
    plog_register_set(&walk.registers, PLOG_STACK_POINTER, (uintptr_t)words);
    plog_unwind(&walk);
    if (walk.count < 1 || walk.count > PLOG_MAX_FRAMES)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size = size < ROOM ? size : ROOM;
    uintptr_t start = copy_to_edge(data, size);
    walk.tables.start = 0;
    struct plog_entry_index given = plog_entries_open_index(&walk.tables, start);
    struct plog_entry_index made = plog_entries_make_index(&walk.tables, start, size);
    follow_entries(&given);
    follow_entries(&made);
    free((void *)made.table); /* NOLINT(performance-no-int-to-ptr) */
    unwind(start, size);
    return 0;
}
