/* Finds and reads a function's entry in .eh_frame, as the Linux Standard Base describes it. All but
 * plog_entries_make_index() may be called in a signal handler. */
#ifndef PLOG_STACK_ENTRIES_H
#define PLOG_STACK_ENTRIES_H

#include "stack/cursor.h"

/* A sorted table of pairs of 32-bit offsets from `base`: a function's start, and its entry. */
struct plog_entry_index {
    uintptr_t table, base;
    uint64_t count;
};

struct plog_frame_entry {
    uintptr_t start, size; /* Of the function. */
    uint64_t code_factor, data_factor, return_column, pointer_encoding;
    bool has_augmentation, is_signal_frame;
    struct plog_frame_cursor common_program, program;
};

/* These two return an empty index if they fail. The first reads .eh_frame_hdr. */
struct plog_entry_index plog_entries_open_index(struct plog_window *window, uintptr_t address);
/* Indexes .eh_frame itself. The index is never freed. */
struct plog_entry_index plog_entries_make_index(struct plog_window *window, uintptr_t address, uint64_t size);

/* Returns false if no entry covers `pc`. `entry->start` is then the end of the function before it, or 0. */
bool plog_entries_find(struct plog_window *window, const struct plog_entry_index *index, uintptr_t pc,
                       struct plog_frame_entry *entry);

#endif
