#include "base/array.h"

#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool plog_array_reserve(void *items, int *capacity, int needed, size_t item_size) {
    if (needed <= *capacity)
        return true;
    int doubled = *capacity > INT_MAX / 2 ? INT_MAX : 2 * *capacity;
    int grown = needed > doubled ? needed : doubled;
    /* Unlike realloc and memset, calloc leaves the pages of a large, sparse array untouched. */
    void *larger = calloc((size_t)grown, item_size);
    if (!larger)
        return false;
    void *old;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(larger, old, (size_t)*capacity * item_size);
    memcpy(items, &larger, sizeof larger);
    *capacity = grown;
    free(old);
    return true;
}

void *plog_buffer_extend(struct plog_buffer *buffer, size_t size) {
    if (size > SIZE_MAX / 4 - buffer->size)
        buffer->failed = true;
    if (buffer->failed)
        return NULL;
    size_t needed = buffer->size + size + 1;
    if (needed > buffer->capacity) {
        size_t capacity = needed > 2 * buffer->capacity ? needed + 64 : 2 * buffer->capacity;
        char *bytes = realloc(buffer->bytes, capacity);
        if (!bytes) {
            buffer->failed = true;
            return NULL;
        }
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    char *space = buffer->bytes + buffer->size;
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
    return space;
}

void plog_buffer_add(struct plog_buffer *buffer, const void *bytes, size_t size) {
    void *space = plog_buffer_extend(buffer, size);
    if (space && size)
        memcpy(space, bytes, size);
}

void plog_buffer_add_text(struct plog_buffer *buffer, const char *text) {
    plog_buffer_add(buffer, text, strlen(text));
}

void plog_buffer_format(struct plog_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    buffer->failed |= length < 0;
    char *space = plog_buffer_extend(buffer, (size_t)length);
    if (!space)
        return;
    va_start(arguments, format);
    (void)vsnprintf(space, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void plog_buffer_add_word(struct plog_buffer *buffer, const char *word) {
    plog_buffer_add(buffer, word, strlen(word) + 1);
}

const char *plog_buffer_next_word(const struct plog_buffer *buffer, const char *word) {
    size_t offset = word ? (size_t)(word - buffer->bytes) + strlen(word) + 1 : 0;
    return offset < buffer->size ? buffer->bytes + offset : NULL;
}

const char *plog_buffer_text(const struct plog_buffer *buffer) {
    return buffer->bytes && !buffer->failed ? buffer->bytes : "";
}

void plog_buffer_sort_unique(struct plog_buffer *buffer, size_t item_size, int (*compare)(const void *, const void *)) {
    size_t kept = item_size;
    if (buffer->size < item_size)
        return;
    qsort(buffer->bytes, buffer->size / item_size, item_size, compare);
    for (size_t at = item_size; at < buffer->size; at += item_size)
        if (compare(buffer->bytes + kept - item_size, buffer->bytes + at) != 0) {
            memmove(buffer->bytes + kept, buffer->bytes + at, item_size);
            kept += item_size;
        }
    buffer->bytes[buffer->size = kept] = '\0';
}

void plog_buffer_free(struct plog_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (struct plog_buffer){0};
}

struct plog_reader plog_reader_of(const struct plog_buffer *buffer) {
    return (struct plog_reader){buffer->bytes, buffer->size, buffer->failed || !buffer->bytes};
}

void plog_reader_take(struct plog_reader *reader, void *bytes, size_t size) {
    if (reader->failed || size > reader->left) {
        reader->failed = true;
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, reader->next, size);
    reader->next += size;
    reader->left -= size;
}

const char *plog_reader_word(struct plog_reader *reader) {
    const char *word = reader->next;
    const char *end = reader->failed ? NULL : memchr(word, '\0', reader->left);
    if (!end) {
        reader->failed = true;
        return "";
    }
    reader->left -= (size_t)(end + 1 - word);
    reader->next = end + 1;
    return word;
}
