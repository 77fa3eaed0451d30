/* A page's frame, and the html form of the text reports' tables and lines. */
#include "base/escape.h"
#include "view/html/html.h"
#include "view/text/grid.h"

/* This must match the number in style.css. */
enum { ROWS_SHOWN_AT_FIRST = 200 };

static void write_between(struct plog_out *out, const char *before, const char *text, const char *after) {
    plog_out_text(out, before);
    plog_out_html(out, text, false);
    plog_out_text(out, after);
}

static void write_paragraph(struct plog_out *out, const char *text) {
    write_between(out, "<p>", text, "</p>\n");
}

static void write_field(struct plog_out *out, const char *label, const char *value) {
    write_between(out, "<p class=\"field\"><b>", label, "</b> ");
    write_between(out, "<span>", value, "</span></p>\n");
}

static void write_headings(struct plog_out *out, const struct plog_grid *grid) {
    write_between(out, "<thead><tr><th class=\"name\">", grid->title, "</th>");
    for (int column = 0; column < grid->columns; column++) {
        const char *meaning = NULL;
        if (!grid->widths[column])
            continue;
        if (plog_html_term(grid->labels[column], &meaning) >= 0)
            write_between(out, "<th title=\"", meaning, "\">");
        write_between(out, meaning ? "" : "<th>", grid->labels[column], "</th>");
    }
    plog_out_text(out, "</tr></thead>\n");
}

static void write_row(struct plog_out *out, const struct plog_grid *grid, struct plog_reader *words) {
    const char *indent = plog_reader_word(words);
    if (strcmp(indent, PLOG_GRID_HEADING) == 0) {
        write_between(out, "<tr class=\"heading\"><td class=\"name\">", plog_reader_word(words), "</td></tr>\n");
        return;
    }
    plog_out_text(out, "<tr><td class=\"name\"");
    if (*indent)
        plog_out_format(out, " style=\"padding-left: %dch\"", (int)strlen(indent) + 1);
    write_between(out, ">", plog_reader_word(words), "</td>");
    for (int column = 0; column < grid->columns; column++) {
        struct plog_cell cell = {""};
        unsigned char length = 0;
        PLOG_UNPACK(words, length);
        plog_reader_take(words, cell.text, length);
        if (grid->widths[column])
            write_between(out, "<td>", length > 0 ? cell.text : "-", "</td>");
    }
    plog_out_text(out, "</tr>\n");
}

/* A term is explained under the first table that has it. */
static void explain_terms(struct plog_out *out, const struct plog_grid *grid) {
    uint64_t *explained = &out->markup->explained_terms, before = *explained;
    for (int column = 0; column < grid->columns; column++) {
        const char *meaning;
        int term = grid->widths[column] ? plog_html_term(grid->labels[column], &meaning) : -1;
        if (term < 0 || *explained >> term & 1)
            continue;
        write_between(out, *explained == before ? "<p class=\"hint\"><dfn>" : " <dfn>", grid->labels[column], "</dfn>");
        write_between(out, " is ", meaning, ".");
        *explained |= UINT64_C(1) << term;
    }
    plog_out_text(out, *explained == before ? "" : "</p>\n");
}

static void write_grid(struct plog_out *out, const struct plog_grid *grid) {
    struct plog_reader words = plog_reader_of(&grid->words);
    plog_out_text(out, "<div class=\"table\">");
    if (grid->rows > ROWS_SHOWN_AT_FIRST)
        plog_out_format(out, "<label><input type=\"checkbox\"> Show more than the first %d of %d rows</label>\n",
                        ROWS_SHOWN_AT_FIRST, grid->rows);
    plog_out_text(out, "<div class=\"scroller\" tabindex=\"0\"><table>\n");
    write_headings(out, grid);
    plog_out_text(out, "<tbody>\n");
    for (int row = 0; row < grid->rows; row++)
        write_row(out, grid, &words);
    plog_out_text(out, "</tbody>\n</table></div>\n");
    explain_terms(out, grid);
    plog_out_text(out, "</div>\n");
}

void plog_html_begin(struct plog_out *out, struct plog_markup *markup, const char *title) {
    *markup = (struct plog_markup){write_grid, write_field, write_paragraph, 0};
    out->markup = markup;
    plog_out_text(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                       "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
                       "<link rel=\"icon\" href=\"data:,\">\n");
    write_between(out, "<title>PLog: ", title, "</title>\n<style>\n");
    plog_out_text(out, (const char *)plog_html_style);
    write_between(out, "</style>\n</head>\n<body>\n<h1>", title, "</h1>\n");
}

void plog_html_end(struct plog_out *out, void (*write_data)(struct plog_json *json, const void *source),
                   const void *source) {
    struct plog_json json = {.out = out, .in_html = true};
    plog_out_text(out, "<script type=\"application/json\" id=\"data\">");
    plog_json_open(&json, NULL, '{', PLOG_JSON_LINES);
    write_data(&json, source);
    plog_json_close(&json, '}');
    plog_out_text(out, "</script>\n<script>\n");
    plog_out_text(out, (const char *)plog_html_script);
    plog_out_text(out, "</script>\n</body>\n</html>\n");
    out->markup = NULL;
}
