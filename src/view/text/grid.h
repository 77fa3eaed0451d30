/* A text table with names on the left and values on the right. Long names are wrapped to fit the line, never truncated.
 * An empty cell shows as "-", and a column of empty cells is left out. */
#ifndef PLOG_VIEW_TEXT_GRID_H
#define PLOG_VIEW_TEXT_GRID_H

#include "base/array.h"
#include "base/out.h"
#include "base/units.h"

enum { PLOG_GRID_COLUMNS = 16 };
/* The page shows this many times as many rows as a text report, where that has a limit. */
enum { PLOG_MORE_ROWS_ON_PAGE = 5 };

/* Stored instead of an indent to mark a row as a heading. */
#define PLOG_GRID_HEADING "#"

struct plog_grid {
    const char *title; /* The heading above the names. */
    const char *labels[PLOG_GRID_COLUMNS];
    int widths[PLOG_GRID_COLUMNS]; /* The width of each column's widest cell. */
    int columns;
    int name_width;
    int rows;
    struct plog_buffer words; /* For each row: its indent, its name, and its cells, each preceded by its length. */
    int next_column;
};

/* Another form for the text reports' tables and lines. Through it, the html page has whatever the summary has. */
struct plog_markup {
    void (*grid)(struct plog_out *out, const struct plog_grid *grid);
    void (*field)(struct plog_out *out, const char *label, const char *value);
    void (*paragraph)(struct plog_out *out, const char *text);
    uint64_t explained_terms;
};

/* Starts a row. Every row must add the same columns in the same order. `depth` indents the name. */
void plog_grid_row(struct plog_grid *grid, const char *name, int depth);
/* Adds a row with no values. It must not be the first row. */
void plog_grid_heading(struct plog_grid *grid, const char *name);
void plog_grid_cell(struct plog_grid *grid, const char *label, struct plog_cell cell);
/* Writes the table after a blank line, unless it has no rows or no values, and frees it. */
void plog_grid_write(struct plog_grid *grid, struct plog_out *out);

#endif
