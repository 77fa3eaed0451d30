/* Growing arrays and byte buffers. */
#ifndef PLOG_BASE_ARRAY_H
#define PLOG_BASE_ARRAY_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>

/* Makes room for `needed` items, the new ones zeroed. `items` is the address of the array's pointer.
 * Without memory it returns false and changes nothing. */
bool plog_array_reserve(void *items, int *capacity, int needed, size_t item_size);
#define PLOG_RESERVE(items, capacity, needed) plog_array_reserve(&(items), &(capacity), needed, sizeof *(items))

/* Bytes that are always followed by a null. A failure sticks, so that a caller checks once, at the end. */
struct plog_buffer {
    char *bytes;
    size_t size;
    size_t capacity;
    bool failed;
};

/* Returns `size` new bytes at the end, for the caller to fill, or null. */
void *plog_buffer_extend(struct plog_buffer *buffer, size_t size);
void plog_buffer_add(struct plog_buffer *buffer, const void *bytes, size_t size);
void plog_buffer_add_text(struct plog_buffer *buffer, const char *text);
void plog_buffer_format(struct plog_buffer *buffer, const char *format, ...) PLOG_PRINTF(2, 3);
/* Adds the text with its null: a buffer of words is a list of strings. */
void plog_buffer_add_word(struct plog_buffer *buffer, const char *word);
/* Gives the word after `word`, the first for null, and null at the end. */
const char *plog_buffer_next_word(const struct plog_buffer *buffer, const char *word);
/* Gives "" for an empty or failed buffer. */
const char *plog_buffer_text(const struct plog_buffer *buffer);
void plog_buffer_free(struct plog_buffer *buffer);

/* Reads back what a buffer was given. Past the end it gives zeros and fails for good. */
struct plog_reader {
    const char *next;
    size_t left;
    bool failed;
};

struct plog_reader plog_reader_of(const struct plog_buffer *buffer);
void plog_reader_take(struct plog_reader *reader, void *bytes, size_t size);
const char *plog_reader_word(struct plog_reader *reader);

#define PLOG_PACK(buffer, value) plog_buffer_add(buffer, &(value), sizeof(value))
#define PLOG_UNPACK(reader, value) plog_reader_take(reader, &(value), sizeof(value))

#endif
