#include "base/out.h"

#include "base/streams.h"
#include "base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void drain(struct plog_out *out) {
    if (!out->error && out->used > 0)
        out->error = plog_stream_write(out->stream, out->pending, out->used);
    out->used = 0;
}

/* Returns how many of `size` bytes fit in the buffer, after draining it if it is full. */
static size_t room_for(struct plog_out *out, size_t size) {
    if (out->used == sizeof out->pending)
        drain(out);
    size_t room = sizeof out->pending - out->used;
    return size < room ? size : room;
}

void plog_out_bytes(struct plog_out *out, const char *bytes, size_t size) {
    while (size > 0) {
        size_t part = room_for(out, size);
        memcpy(out->pending + out->used, bytes, part);
        out->used += part;
        bytes += part;
        size -= part;
    }
}

void plog_out_text(struct plog_out *out, const char *text) {
    plog_out_bytes(out, text, strlen(text));
}

void plog_out_repeat(struct plog_out *out, char character, int count) {
    for (size_t left = count > 0 ? (size_t)count : 0, part; left > 0; left -= part, out->used += part) {
        part = room_for(out, left);
        memset(out->pending + out->used, character, part);
    }
}

void plog_out_rule(struct plog_out *out, char character, int width) {
    plog_out_repeat(out, character, width);
    plog_out_text(out, "\n");
}

void plog_out_format(struct plog_out *out, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    plog_out_text(out, text);
}

void plog_out_fixed(struct plog_out *out, int64_t number, int decimals) {
    char text[32];
    char *first = text + sizeof text;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    for (int digits = 0; rest > 0 || digits <= decimals; digits++, rest /= 10) {
        if (digits == decimals && digits > 0)
            *--first = '.';
        *--first = (char)('0' + rest % 10);
    }
    if (number < 0)
        *--first = '-';
    plog_out_bytes(out, first, (size_t)(text + sizeof text - first));
}

void plog_out_exact(struct plog_out *out, double value) {
    char text[32];
    if (value >= 0 && value < 0x1p63 && value == (double)(int64_t)value) {
        plog_out_fixed(out, (int64_t)value, 0);
        return;
    }
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (digits == 17 || strtod(text, NULL) == value)
            break;
    }
    plog_out_text(out, text);
}

/* Returns where to break a line of `room` columns: at the last space in its second half, or else where it is full. */
static const char *line_end(const char *text, int room) {
    const char *space = NULL;
    char glyph[PLOG_GLYPH_SIZE];
    for (int width = 0; *text;) {
        const char *start = text;
        if (*start == ' ' && width > room / 2)
            space = start;
        bool first = width == 0;
        width += plog_text_next_glyph(&text, glyph);
        if (width > room && !first)
            return space ? space : start;
    }
    return text;
}

int plog_out_wrapped(struct plog_out *out, const char *text, int column, int indent, int limit) {
    size_t length = strlen(text);
    /* Only plain ASCII, the common case, is sure to be no wider than it is long and to need no escaping. */
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] <= '~')
        plain++;
    if (plain == length && column <= limit && length <= (size_t)(limit - column)) {
        plog_out_bytes(out, text, length);
        return column + (int)length;
    }
    for (;;) {
        char glyph[PLOG_GLYPH_SIZE];
        for (const char *end = line_end(text, limit - column); text < end; plog_out_text(out, glyph))
            column += plog_text_next_glyph(&text, glyph);
        text += *text == ' ';
        if (!*text)
            return column;
        plog_out_text(out, "\n");
        plog_out_repeat(out, ' ', indent);
        column = indent;
    }
}

bool plog_out_needs(struct plog_out *out, bool allocated) {
    if (!allocated && !out->error)
        out->error = ENOMEM;
    return allocated;
}

int plog_out_flush(struct plog_out *out) {
    drain(out);
    return out->error;
}

void plog_out_open(struct plog_out *out, const char *path) {
    out->stream = fopen(path, "we");
    out->error = out->stream ? 0 : errno;
    out->markup = NULL;
    out->used = 0;
}

int plog_out_close(struct plog_out *out) {
    if (!out->stream)
        return out->error;
    plog_out_flush(out);
    if (fclose(out->stream) != 0 && !out->error)
        out->error = errno;
    return out->error;
}
