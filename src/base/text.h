/* UTF-8 repair, escaping and measuring. Nothing here depends on the locale. */
#ifndef PLOG_BASE_TEXT_H
#define PLOG_BASE_TEXT_H

#include "base/array.h"

#include <stdint.h>
#include <string.h>

enum {
    PLOG_REPLACEMENT_CHARACTER = 0xFFFD,
    /* Repair lengthens a text by at most this factor: one bad byte becomes the three bytes of U+FFFD. */
    PLOG_REPAIR_GROWTH = 3,
    PLOG_GLYPH_SIZE = 8
};

/* Decodes one character and advances `*text`. A malformed sequence gives one U+FFFD for its longest valid prefix. */
uint32_t plog_text_next(const char **text);
/* Copies the text, replacing malformed sequences with U+FFFD. `repaired` must have room for PLOG_REPAIR_GROWTH times
 * the text's length, plus a null. */
void plog_text_repair(const char *text, char *repaired);
void plog_text_add_repaired(struct plog_buffer *buffer, const char *text);

/* Returns true for a character that would move the cursor or reorder the line instead of being displayed. */
bool plog_text_is_control(uint32_t character);
/* Advances past one character and writes its printable form to `glyph`; a control character becomes an escape such
 * as \x1b. Returns its width in columns. */
int plog_text_next_glyph(const char **text, char glyph[PLOG_GLYPH_SIZE]);
/* Returns the text's width in columns once its control characters are escaped. */
int plog_text_width(const char *text);
void plog_text_add_visible(struct plog_buffer *buffer, const char *text);

/* Returns the length of the longest prefix that has at most `size` bytes and does not split a character. */
size_t plog_text_fitting(const char *text, size_t size);

/* Returns the size of the UTF-8 byte-order mark that the text starts with, or 0. */
static inline size_t plog_text_mark_size(const char *text) {
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static inline bool plog_text_is_utf16(const char *text) {
    return strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0;
}

bool plog_text_same_caseless(const char *first, const char *second);
/* Tests for a suffix, ignoring ASCII case. The text must be longer than the suffix. */
bool plog_text_ends_caseless(const char *text, const char *ending);
/* Like strsep: returns the piece before the next separator and advances `*rest`, which is null after the last piece. */
char *plog_text_split(char **rest, char separator);
char *plog_text_trim(char *text);
/* Appends each item of a comma-separated list, trimmed, as a word. `list` is modified, and may be null. */
void plog_text_add_list(struct plog_buffer *words, char *list);
/* Reads 1/0, true/false, yes/no or on/off in any case. */
bool plog_text_to_switch(const char *text, bool *on);
/* Like getenv, but it also returns null for an empty value. */
const char *plog_environment(const char *name);

#endif
