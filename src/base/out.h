/* Buffered text output to a stream. The first error is kept, and writes after it do nothing. */
#ifndef PLOG_BASE_OUT_H
#define PLOG_BASE_OUT_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { PLOG_LINE_WIDTH = 120 };

struct plog_out {
    FILE *stream;
    int error;                  /* An errno value. */
    struct plog_markup *markup; /* If this is set, the parts of the text reports are written through it. */
    size_t used;
    /* Writing in large blocks keeps a report in one piece, even on an unbuffered stream that several ranks share. */
    char pending[16384];
};

void plog_out_bytes(struct plog_out *out, const char *bytes, size_t size);
void plog_out_text(struct plog_out *out, const char *text);
void plog_out_repeat(struct plog_out *out, char character, int count);
/* Writes a horizontal rule: `width` copies of the character, and a newline. */
void plog_out_rule(struct plog_out *out, char character, int width);
/* Like printf, but the result is truncated at 511 bytes, so use it only for numbers and fixed text. */
void plog_out_format(struct plog_out *out, const char *format, ...) PLOG_PRINTF(2, 3);
/* Writes number / 10^decimals in fixed-point notation. `decimals` is at most 18. */
void plog_out_fixed(struct plog_out *out, int64_t number, int decimals);
/* Writes the value with the fewest digits, from 15 to 17, that read back exactly. */
void plog_out_exact(struct plog_out *out, double value);
/* Writes text with its control characters escaped, starting at `column`, and returns the column where it ends. Lines
 * are wrapped at `limit`, at a space where possible, and continuation lines start at `indent`. */
int plog_out_wrapped(struct plog_out *out, const char *text, int column, int indent, int limit);
/* Records ENOMEM if `allocated` is false. Returns `allocated`. */
bool plog_out_needs(struct plog_out *out, bool allocated);
/* Writes the buffered text, and returns the first error. */
int plog_out_flush(struct plog_out *out);
/* These write a file directly, without the draft that safe_file.h uses. Closing returns the first error. */
void plog_out_open(struct plog_out *out, const char *path);
int plog_out_close(struct plog_out *out);

#endif
