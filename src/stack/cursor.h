/* Reads the numbers of DWARF's call frame information from the process's memory. */
#ifndef PLOG_STACK_CURSOR_H
#define PLOG_STACK_CURSOR_H

#include "stack/memory.h"

/* A read past `end`, or of memory that is not mapped, gives 0 and sets `failed`, which stays set. */
struct plog_frame_cursor {
    struct plog_window *window;
    uintptr_t at, end;
    bool failed;
};

/* Signed numbers are returned in two's complement, so that any arithmetic on them wraps and is defined. */
uint64_t plog_take_unsigned(struct plog_frame_cursor *cursor, size_t size);
uint64_t plog_take_signed(struct plog_frame_cursor *cursor, size_t size);
uint64_t plog_take_uleb(struct plog_frame_cursor *cursor);
uint64_t plog_take_sleb(struct plog_frame_cursor *cursor);
/* `encoding` is a DW_EH_PE value. Only absolute and pc-relative pointers are understood. */
uint64_t plog_take_pointer(struct plog_frame_cursor *cursor, uint64_t encoding);
/* Returns a cursor for the next `size` bytes, and passes over them. */
struct plog_frame_cursor plog_take_block(struct plog_frame_cursor *cursor, uint64_t size);

static inline bool plog_cursor_has_more(const struct plog_frame_cursor *cursor) {
    return !cursor->failed && cursor->at < cursor->end;
}

#endif
