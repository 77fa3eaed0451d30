#include "base/escape.h"

#include "base/text.h"

#include <string.h>

int plog_out_visible(struct plog_out *out, const char *text, const char *reserved) {
    int width = 0;
    while (*text) {
        char glyph[PLOG_GLYPH_SIZE];
        width += strchr(reserved, *text) ? snprintf(glyph, sizeof glyph, "\\x%02x", (unsigned char)*text++)
                                         : plog_text_next_glyph(&text, glyph);
        if (out)
            plog_out_text(out, glyph);
    }
    return width;
}

bool plog_looks_like_formula(const char *text) {
    return *text && strchr("=+-@", *text);
}

void plog_out_html(struct plog_out *out, const char *text, bool keeps_lines) {
    while (*text) {
        char glyph[PLOG_GLYPH_SIZE];
        if (keeps_lines && *text == '\n') {
            plog_out_bytes(out, text++, 1);
        } else if (strchr("<>&", *text)) {
            plog_out_format(out, "&#%d;", *text++);
        } else {
            plog_text_next_glyph(&text, glyph);
            plog_out_text(out, glyph);
        }
    }
}

void plog_out_json_string(struct plog_out *out, const char *text, bool in_html) {
    plog_out_text(out, "\"");
    while (*text) {
        const char *start = text;
        while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\' && *text != '<')
            text++;
        if (text > start) {
            plog_out_bytes(out, start, (size_t)(text - start));
            continue;
        }
        uint32_t character = plog_text_next(&text);
        if (character == '"' || character == '\\')
            plog_out_format(out, "\\%c", *start);
        else if (plog_text_is_control(character) || (in_html && character == '<'))
            plog_out_format(out, "\\u%04x", (unsigned)character);
        else
            plog_out_bytes(out, start, (size_t)(text - start));
    }
    plog_out_text(out, "\"");
}

void plog_out_csv_field(struct plog_out *out, const char *text) {
    /* Spreadsheets in much of Europe split on semicolons. */
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    plog_out_text(out, quote);
    if (plog_looks_like_formula(text))
        plog_out_text(out, "'");
    while (*text) {
        char glyph[PLOG_GLYPH_SIZE];
        plog_text_next_glyph(&text, glyph);
        plog_out_text(out, glyph[0] == '"' ? "\"\"" : glyph);
    }
    plog_out_text(out, quote);
}
