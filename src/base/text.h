/* UTF-8 repair, escaping and measuring. Nothing here depends on the locale. */
#ifndef PLOG_BASE_TEXT_H
#define PLOG_BASE_TEXT_H

#include "base/array.h"

#include <stdint.h>

enum {
    PLOG_REPLACEMENT_CHARACTER = 0xFFFD,
    /* The most that repair lengthens a text: a bad byte becomes the three of U+FFFD. */
    PLOG_REPAIR_GROWTH = 3,
    PLOG_GLYPH_SIZE = 8
};

/* Decodes one character and moves past it. A broken sequence gives U+FFFD, once for its longest valid start. */
uint32_t plog_text_next(const char **text);
/* `repaired` has room for PLOG_REPAIR_GROWTH times the text, and a null. */
void plog_text_repair(const char *text, char *repaired);
void plog_text_add_repaired(struct plog_buffer *buffer, const char *text);

/* True of what would move the cursor or reorder the line, instead of showing as itself. */
bool plog_text_is_control(uint32_t character);
/* Moves past one character, writes how it is shown (a control as \n or \x1b), and returns its width in columns. */
int plog_text_next_glyph(const char **text, char glyph[PLOG_GLYPH_SIZE]);
/* Columns that the text takes once its controls are made visible. */
int plog_text_width(const char *text);
void plog_text_add_visible(struct plog_buffer *buffer, const char *text);

/* The length of the longest start of the text that has at most `size` bytes and ends between characters. */
size_t plog_text_fitting(const char *text, size_t size);

bool plog_text_same_caseless(const char *first, const char *second);
/* True only if something comes before the ending. */
bool plog_text_ends_caseless(const char *text, const char *ending);
/* Cuts the piece before the next separator out of `*rest`, which becomes null after the last. */
char *plog_text_split(char **rest, char separator);
char *plog_text_trim(char *text);
/* Adds each item between commas, trimmed, as a word. The list, which may be null, is cut up. */
void plog_text_add_list(struct plog_buffer *words, char *list);
/* Reads 1/0, true/false, yes/no or on/off in any case. */
bool plog_text_to_switch(const char *text, bool *on);
/* Gives null for a variable that is unset or empty. */
const char *plog_environment(const char *name);

#endif
