/* Growing arrays and byte buffers. */
#ifndef PLOG_BASE_ARRAY_H
#define PLOG_BASE_ARRAY_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>

/* Grows an array to hold `needed` items, and zeroes the new ones. `items` is the address of the array's pointer. If
 * memory runs out, it returns false and changes nothing. */
bool plog_array_reserve(void *items, int *capacity, int needed, size_t item_size);
#define PLOG_RESERVE(items, capacity, needed) plog_array_reserve(&(items), &(capacity), needed, sizeof *(items))

/* A growing byte buffer that is always null-terminated. `failed` stays set after an allocation fails, so a caller
 * need only check it once, at the end. */
struct plog_buffer {
    char *bytes;
    size_t size;
    size_t capacity;
    bool failed;
};

/* Appends `size` bytes for the caller to fill. Returns their address, or null on failure. */
void *plog_buffer_extend(struct plog_buffer *buffer, size_t size);
void plog_buffer_add(struct plog_buffer *buffer, const void *bytes, size_t size);
void plog_buffer_add_text(struct plog_buffer *buffer, const char *text);
void plog_buffer_format(struct plog_buffer *buffer, const char *format, ...) PLOG_PRINTF(2, 3);
/* Appends a string with its terminating null. A buffer of such "words" serves as a list of strings. */
void plog_buffer_add_word(struct plog_buffer *buffer, const char *word);
/* Returns the word after `word`, or the first word if `word` is null. Returns null after the last word. */
const char *plog_buffer_next_word(const struct plog_buffer *buffer, const char *word);
/* Returns the contents as a string, or "" if the buffer is empty or has failed. */
const char *plog_buffer_text(const struct plog_buffer *buffer);
/* Sorts a buffer that holds an array, and keeps one of each run of equal items. */
void plog_buffer_sort_unique(struct plog_buffer *buffer, size_t item_size, int (*compare)(const void *, const void *));
void plog_buffer_free(struct plog_buffer *buffer);

/* Reads a buffer sequentially. A read past the end returns zeros and sets `failed`, which stays set. */
struct plog_reader {
    const char *next;
    size_t left;
    bool failed;
};

struct plog_reader plog_reader_of(const struct plog_buffer *buffer);
void plog_reader_take(struct plog_reader *reader, void *bytes, size_t size);
const char *plog_reader_word(struct plog_reader *reader);

/* Visits the items of a buffer that holds an array. */
#define PLOG_EACH(type, item, buffer)                                                                                  \
    for (__typeof__(type) *(item) = (void *)(buffer).bytes,                                                            \
                          *item##_end = (item) ? (item) + (buffer).size / sizeof(type) : NULL;                         \
         (item) != item##_end; (item)++)

#define PLOG_PACK(buffer, value) plog_buffer_add(buffer, &(value), sizeof(value))
#define PLOG_UNPACK(reader, value) plog_reader_take(reader, &(value), sizeof(value))

#endif
