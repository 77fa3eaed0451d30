#include "view/escape.h"

#include "base/text.h"

#include <string.h>

void plog_out_json_string(struct plog_out *out, const char *text) {
    plog_out_text(out, "\"");
    while (*text) {
        const char *start = text;
        uint32_t character = plog_text_next(&text);
        if (character == '"' || character == '\\')
            plog_out_format(out, "\\%c", *start);
        else if (plog_text_is_control(character))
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
    if (*text && strchr("=+-@", *text))
        plog_out_text(out, "'");
    while (*text) {
        char glyph[PLOG_GLYPH_SIZE];
        plog_text_next_glyph(&text, glyph);
        plog_out_text(out, glyph[0] == '"' ? "\"\"" : glyph);
    }
    plog_out_text(out, quote);
}
