#include "stack/memory.h"

#include <string.h>

struct plog_kept_file plog_memory_file;

bool plog_memory_read(uintptr_t address, void *bytes, size_t size) {
    return plog_kept_read(&plog_memory_file, bytes, size, address) == (long)size;
}

bool plog_window_read(struct plog_window *window, uintptr_t address, size_t size, uint64_t *number) {
    uintptr_t offset = address % PLOG_WINDOW_BYTES;
    uintptr_t page = address - offset;
    *number = 0;
    if (offset + size > PLOG_WINDOW_BYTES)
        return plog_memory_read(address, number, size);
    if (window->start != page)
        window->start = plog_memory_read(page, window->bytes, sizeof window->bytes) ? page : 0;
    if (window->start)
        memcpy(number, window->bytes + offset, size);
    return window->start;
}
