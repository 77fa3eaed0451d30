/* Reads of code, of unwinding tables and of stacks go through the kernel, which refuses an address that is not mapped.
 * A wrong table, or a library that another thread has just closed, therefore cannot crash the program. */
#ifndef PLOG_STACK_MEMORY_H
#define PLOG_STACK_MEMORY_H

#include "stack/kept_file.h"

#define PLOG_MEMORY_PATH "/proc/self/mem"
extern PLOG_HIDDEN struct plog_kept_file plog_memory_file;

/* Returns false unless all the bytes were read. */
bool plog_memory_read(uintptr_t address, void *bytes, size_t size);

/* Reads a word that is known to be mapped. It may lie between a function's variables, so sanitizers are told to look
 * away. */
__attribute__((no_sanitize("address", "thread"))) static inline uint64_t plog_memory_word(uintptr_t address) {
    return *(const volatile uint64_t *)address; /* NOLINT(performance-no-int-to-ptr) */
}

enum { PLOG_WINDOW_BYTES = 4096 };

/* A copy of the page that was read last, which saves a system call for each word. */
struct plog_window {
    uintptr_t start; /* 0 if the window is empty. */
    unsigned char bytes[PLOG_WINDOW_BYTES];
};

/* Reads a little-endian number of up to eight bytes. */
bool plog_window_read(struct plog_window *window, uintptr_t address, size_t size, uint64_t *number);

#endif
