#include "base/arena.h"

#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK = 4096, LARGEST_BLOCK = 1 << 18 };

struct plog_arena_block {
    struct plog_arena_block *older;
    char bytes[];
};

static size_t padding_for(const char *address, size_t alignment) {
    return (size_t)(0 - (uintptr_t)address) & (alignment - 1);
}

void *plog_arena_take(struct plog_arena *arena, size_t size, size_t alignment) {
    if (!arena->next || padding_for(arena->next, alignment) + size > arena->left) {
        size_t room = (arena->total < LARGEST_BLOCK ? arena->total : LARGEST_BLOCK) + SMALLEST_BLOCK;
        if (room < size + alignment)
            room = size + alignment;
        struct plog_arena_block *block = plog_allocate_dense(1, sizeof *block + room);
        if (!block)
            return NULL;
        block->older = arena->newest;
        *arena = (struct plog_arena){block, block->bytes, room, arena->total + room};
    }
    size_t padding = padding_for(arena->next, alignment);
    char *memory = arena->next + padding;
    arena->next = memory + size;
    arena->left -= padding + size;
    return memory;
}

void plog_arena_free(struct plog_arena *arena) {
    while (arena->newest) {
        struct plog_arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    *arena = (struct plog_arena){0};
}
