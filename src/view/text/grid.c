#include "view/text/grid.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 2, INDENT = 2, DEEPEST_INDENT = 12, USUAL_NAME_WIDTH = 28, NARROWEST_NAMES = 16, NARROWEST_COLUMN = 6 };

static int larger(int first, int second) {
    return first > second ? first : second;
}

/* Past the deepest indent, a row's depth is shown as a number. */
static int write_indent(char *text, size_t size, int depth) {
    if (depth <= DEEPEST_INDENT)
        return snprintf(text, size, "%*s", depth * INDENT, "");
    return snprintf(text, size, "%*s[%d] ", DEEPEST_INDENT * INDENT, "", depth);
}

void plog_grid_row(struct plog_grid *grid, const char *name, int depth) {
    char indent[64] = "";
    int indent_width = depth ? write_indent(indent, sizeof indent, depth) : 0;
    plog_buffer_add_word(&grid->words, indent);
    plog_buffer_add_word(&grid->words, name);
    grid->name_width = larger(grid->name_width, indent_width + plog_text_width(name));
    grid->next_column = 0;
    grid->rows++;
}

void plog_grid_heading(struct plog_grid *grid, const char *name) {
    plog_buffer_add_word(&grid->words, PLOG_GRID_HEADING);
    plog_buffer_add_word(&grid->words, name);
    grid->rows++;
}

void plog_grid_cell(struct plog_grid *grid, const char *label, struct plog_cell cell) {
    int column = grid->next_column++;
    grid->columns = grid->next_column;
    grid->labels[column] = label;
    /* One loop both measures and copies the text, since strlen and memcpy are slower on a few freshly written bytes. */
    char *kept = plog_buffer_extend(&grid->words, 1 + sizeof cell.text);
    if (!kept)
        return;
    int length = 0;
    while ((kept[1 + length] = cell.text[length]))
        length++;
    *kept = (char)length;
    grid->words.size -= sizeof cell.text - (size_t)length;
    grid->widths[column] = larger(grid->widths[column], length);
}

/* Sets the column widths, and returns the total width of the value columns. */
static int lay_out(struct plog_grid *grid) {
    int total = 0;
    for (int column = 0; column < grid->columns; column++) {
        if (!grid->widths[column])
            continue;
        grid->widths[column] =
            larger(larger(grid->widths[column], (int)strlen(grid->labels[column])), NARROWEST_COLUMN);
        total += GAP + grid->widths[column];
    }
    int room = larger(PLOG_LINE_WIDTH - total, NARROWEST_NAMES);
    int wanted = larger(larger(grid->name_width, plog_text_width(grid->title)), USUAL_NAME_WIDTH);
    grid->name_width = wanted < room ? wanted : room;
    return total;
}

/* A name too long for its column is written on lines of its own, and its values go on the next line. */
static void write_name(const struct plog_grid *grid, struct plog_out *out, const char *indent, const char *name) {
    int start = (int)strlen(indent);
    plog_out_text(out, indent);
    int column = plog_out_wrapped(out, name, start, start + 2 * INDENT, PLOG_LINE_WIDTH);
    if (column > grid->name_width) {
        plog_out_text(out, "\n");
        column = 0;
    }
    plog_out_repeat(out, ' ', grid->name_width - column);
}

/* Right-aligns the text in the column at `line`, which must be blank. Returns the end of the column. */
static char *put_cell(char *line, int width, const char *text, int length) {
    if (!width)
        return line;
    char *end = line + GAP + width;
    end[-1] = '-';
    memcpy(end - length, text, (size_t)length);
    return end;
}

/* Writes the row's values and a newline, and blanks `line` for the next row. */
static void write_metrics(struct plog_out *out, char *line, char *end) {
    *end++ = '\n';
    plog_out_bytes(out, line, (size_t)(end - line));
    memset(line, ' ', (size_t)(end - line));
}

static void write_row(const struct plog_grid *grid, struct plog_out *out, struct plog_reader *words, char *line) {
    const char *indent = plog_reader_word(words);
    if (strcmp(indent, PLOG_GRID_HEADING) == 0) {
        plog_out_wrapped(out, plog_reader_word(words), 0, 0, PLOG_LINE_WIDTH - 1);
        plog_out_text(out, ":\n");
        return;
    }
    write_name(grid, out, indent, plog_reader_word(words));
    char *end = line;
    for (int column = 0; column < grid->columns && words->left > 0; column++) {
        int length = (unsigned char)*words->next;
        end = put_cell(end, grid->widths[column], words->next + 1, length);
        words->next += length + 1;
        words->left -= (size_t)length + 1;
    }
    write_metrics(out, line, end);
}

void plog_grid_write(struct plog_grid *grid, struct plog_out *out) {
    int metrics_width = lay_out(grid);
    if (out->markup && metrics_width > 0 && !grid->words.failed) {
        out->markup->grid(out, grid);
        metrics_width = 0;
    }
    char *line = metrics_width > 0 ? malloc((size_t)metrics_width + 1) : NULL;
    if (plog_out_needs(out, !grid->words.failed && (line || metrics_width == 0)) && line) {
        char *end = memset(line, ' ', (size_t)metrics_width);
        plog_out_text(out, "\n");
        write_name(grid, out, "", grid->title);
        for (int column = 0; column < grid->columns; column++)
            end = put_cell(end, grid->widths[column], grid->labels[column], (int)strlen(grid->labels[column]));
        write_metrics(out, line, end);
        plog_out_repeat(out, '-', grid->name_width + metrics_width);
        plog_out_text(out, "\n");
        struct plog_reader words = plog_reader_of(&grid->words);
        for (int row = 0; row < grid->rows; row++)
            write_row(grid, out, &words, line);
    }
    free(line);
    plog_buffer_free(&grid->words);
}
