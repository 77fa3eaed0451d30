#include "stack/entries.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

/* This bounds the time that a damaged entry can take. */
enum { LONGEST_RECORD = 1 << 18 };

struct pair {
    int32_t function, entry;
};

static struct plog_frame_cursor cursor_at(struct plog_window *window, uintptr_t address) {
    return (struct plog_frame_cursor){window, address, UINTPTR_MAX, false};
}

static struct plog_frame_cursor take_record(struct plog_frame_cursor *cursor) {
    uint64_t size = plog_take_unsigned(cursor, 4);
    cursor->failed |= size > LONGEST_RECORD;
    return plog_take_block(cursor, size);
}

static bool read_augmentation(struct plog_frame_cursor data, const char *letters, struct plog_frame_entry *entry) {
    for (; *letters; letters++)
        if (*letters == 'R')
            entry->pointer_encoding = plog_take_unsigned(&data, 1);
        else if (*letters == 'P')
            plog_take_pointer(&data, plog_take_unsigned(&data, 1));
        else if (*letters == 'L')
            plog_take_unsigned(&data, 1);
        else if (*letters == 'S')
            entry->is_signal_frame = true;
    return !data.failed;
}

/* Reads the part that several functions share, which DWARF calls a CIE. */
static bool read_common(struct plog_frame_cursor place, struct plog_frame_entry *entry) {
    char letters[8] = "";
    struct plog_frame_cursor record = take_record(&place);
    bool is_common = plog_take_unsigned(&record, 4) == 0;
    uint64_t version = plog_take_unsigned(&record, 1);
    for (size_t at = 0; (letters[at] = (char)plog_take_unsigned(&record, 1)); at++)
        if (at + 1 == sizeof letters)
            return false;
    entry->code_factor = plog_take_uleb(&record);
    entry->data_factor = plog_take_sleb(&record);
    entry->return_column = version == 1 ? plog_take_unsigned(&record, 1) : plog_take_uleb(&record);
    entry->has_augmentation = *letters == 'z';
    bool is_understood = entry->has_augmentation
                             ? read_augmentation(plog_take_block(&record, plog_take_uleb(&record)), letters, entry)
                             : !*letters;
    entry->common_program = record;
    return is_common && (version == 1 || version == 3) && is_understood && !record.failed;
}

static bool read_entry(struct plog_frame_cursor record, struct plog_frame_entry *entry) {
    uintptr_t here = record.at;
    uint64_t back = plog_take_unsigned(&record, 4);
    *entry = (struct plog_frame_entry){0};
    if (back == 0 || !read_common(cursor_at(record.window, here - back), entry))
        return false;
    entry->start = plog_take_pointer(&record, entry->pointer_encoding);
    entry->size = plog_take_pointer(&record, entry->pointer_encoding & 0x0f);
    if (entry->has_augmentation)
        plog_take_block(&record, plog_take_uleb(&record));
    entry->program = record;
    return !record.failed;
}

struct plog_entry_index plog_entries_open_index(struct plog_window *window, uintptr_t address) {
    enum { VERSION = 1, OFFSETS_FROM_BASE = 0x3b };
    struct plog_frame_cursor header = cursor_at(window, address);
    uint64_t version = plog_take_unsigned(&header, 1);
    uint64_t section_encoding = plog_take_unsigned(&header, 1);
    uint64_t count_encoding = plog_take_unsigned(&header, 1);
    uint64_t table_encoding = plog_take_unsigned(&header, 1);
    plog_take_pointer(&header, section_encoding);
    uint64_t count = plog_take_pointer(&header, count_encoding);
    bool is_usable = version == VERSION && table_encoding == OFFSETS_FROM_BASE && !header.failed;
    return (struct plog_entry_index){header.at, address, is_usable ? count : 0};
}

static int compare_pairs(const void *first, const void *second) {
    int32_t one = ((const struct pair *)first)->function, other = ((const struct pair *)second)->function;
    return (one > other) - (one < other);
}

struct plog_entry_index plog_entries_make_index(struct plog_window *window, uintptr_t address, uint64_t size) {
    struct plog_buffer pairs = {0};
    struct plog_frame_cursor section = cursor_at(window, address);
    for (section = plog_take_block(&section, size); plog_cursor_has_more(&section);) {
        struct plog_frame_entry entry;
        struct pair pair = {.entry = (int32_t)(section.at - address)};
        if (!read_entry(take_record(&section), &entry) || entry.size == 0)
            continue;
        pair.function = (int32_t)(entry.start - address);
        PLOG_PACK(&pairs, pair);
    }
    size_t count = pairs.failed ? 0 : pairs.size / sizeof(struct pair);
    if (count > 0)
        qsort(pairs.bytes, count, sizeof(struct pair), compare_pairs);
    return (struct plog_entry_index){(uintptr_t)pairs.bytes, address, count};
}

static uintptr_t indexed(struct plog_window *window, const struct plog_entry_index *index, uint64_t pair,
                         size_t member) {
    struct plog_frame_cursor cursor = cursor_at(window, index->table + pair * sizeof(struct pair) + member);
    return index->base + plog_take_signed(&cursor, sizeof(int32_t));
}

bool plog_entries_find(struct plog_window *window, const struct plog_entry_index *index, uintptr_t pc,
                       struct plog_frame_entry *entry) {
    uint64_t low = 0;
    for (uint64_t high = index->count; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (indexed(window, index, middle, offsetof(struct pair, function)) <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    struct plog_frame_cursor place =
        cursor_at(window, low ? indexed(window, index, low - 1, offsetof(struct pair, entry)) : 0);
    bool is_read = low > 0 && read_entry(take_record(&place), entry) && entry->start <= pc;
    if (is_read && pc - entry->start < entry->size)
        return true;
    entry->start = is_read ? entry->start + entry->size : 0;
    return false;
}
