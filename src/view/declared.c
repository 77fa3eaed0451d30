#include "view/declared.h"

#include "base/escape.h"
#include "profile/breakdown.h"
#include "profile/fields.h"
#include "profile/listing.h"
#include "view/text/sections.h"

/* The page shows this many times as many rows as a text report, where that has a limit. */
enum { MORE_ROWS_ON_PAGE = 5 };

struct line {
    struct plog_buffer name;
    int count;
    const char *labels[PLOG_GRID_COLUMNS];
    struct plog_cell cells[PLOG_GRID_COLUMNS];
};

/* Appends the names of the row's owners and then its own. Returns false if the row is in an invisible stage. */
static bool add_name(struct plog_buffer *name, const struct plog_profile *profile, enum plog_table_id table, int row) {
    const struct plog_table_info *info = plog_table_info(table);
    bool is_visible =
        !info->has_owner || add_name(name, profile, info->owner, plog_profile_at(profile, table, row)->owner);
    plog_buffer_add_text(name, info->has_owner ? " > " : "");
    plog_profile_add_label(name, profile, table, row);
    return is_visible && (table != PLOG_TABLE_STAGES || plog_profile_stage_is_visible(profile, row));
}

static void add_cell(struct line *line, const char *label, struct plog_cell cell) {
    if (line->count == PLOG_GRID_COLUMNS)
        return;
    line->labels[line->count] = label;
    line->cells[line->count++] = cell;
}

/* A statistic is shown by its mean. The first column, by which rows are sorted, also shows its spread over the ranks.
 */
static void add_cells(struct line *line, const struct plog_profile *profile, enum plog_table_id table, int row) {
    struct plog_columns columns = plog_table_columns(table);
    struct plog_team team = plog_profile_team(profile, table, row);
    double whole = plog_table_info(table)->is_elapsed ? plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean
                                                      : plog_profile_sampling(profile, PLOG_SAMPLING_TIME);
    for (int at = 0; at < columns.count; at++) {
        const struct plog_metric_info *column = plog_column_info(table, columns.ids[at]);
        struct plog_stat stat = plog_profile_stat(profile, table, row, columns.ids[at]);
        bool is_sampled = plog_table_info(table)->is_sampled;
        if (column->label)
            add_cell(line, column->label,
                     is_sampled ? plog_sampled_cell(profile, stat.mean)
                                : plog_cell_in_unit(plog_stat_shown(&stat, column->merge), column->unit));
        if (at == 0 && is_sampled)
            add_cell(line, "Share", plog_cell_share(stat.mean, whole));
        if (at == 0 && column->merge == PLOG_MERGE_STATISTIC && profile->ranks > 1) {
            add_cell(line, "Max", plog_cell_in_unit(stat.max, column->unit));
            add_cell(line, "On rank", plog_cell_number(stat.max_rank));
        }
    }
    for (int part = 0; part < PLOG_TEAM_PARTS && plog_profile_has_teams(profile, table); part++)
        add_cell(line, plog_team_part_label(part), plog_team_cell(&team, part));
}

struct writer {
    struct plog_out *out;
    const struct plog_table_info *table;
    int lines; /* How many lines of this table have been written. */
    struct plog_grid grid;
};

static void write_tables(struct plog_out *out, const struct plog_profile *profile, int row_factor,
                         void (*write_line)(struct writer *, const struct line *), void (*finish)(struct writer *)) {
    for (enum plog_table_id table = PLOG_FIRST_DECLARED_TABLE; plog_table_info(table); table++) {
        struct writer writer = {out, plog_table_info(table), .grid.title = plog_table_info(table)->title};
        struct plog_listing listing;
        if (!writer.table->title)
            continue;
        plog_out_needs(out, plog_listing_make(&listing, profile, table, PLOG_ORDER_TIME_UNGROUPED));
        for (int at = 0; at < listing.count; at++) {
            struct line line = {0};
            if (writer.table->text_rows > 0 &&
                (at == row_factor * writer.table->text_rows ||
                 plog_profile_stat(profile, table, listing.entries[at].row, plog_table_time_column(table)).max == 0))
                break;
            add_cells(&line, profile, table, listing.entries[at].row);
            if (add_name(&line.name, profile, table, listing.entries[at].row) &&
                plog_out_needs(out, !line.name.failed)) {
                write_line(&writer, &line);
                writer.lines++;
            }
            plog_buffer_free(&line.name);
        }
        if (writer.lines > 0)
            finish(&writer);
        plog_listing_free(&listing);
    }
}

static void add_to_grid(struct writer *writer, const struct line *line) {
    plog_grid_row(&writer->grid, line->name.bytes, 0);
    for (int at = 0; at < line->count; at++)
        plog_grid_cell(&writer->grid, line->labels[at], line->cells[at]);
}

static void write_grid(struct writer *writer) {
    plog_grid_write(&writer->grid, writer->out);
}

void plog_write_declared_text(struct plog_out *out, const struct plog_profile *profile) {
    write_tables(out, profile, 1, add_to_grid, write_grid);
}

static void write_html_row(struct writer *writer, const struct line *line) {
    struct plog_out *out = writer->out;
    if (writer->lines == 0) {
        plog_out_format(out,
                        "<section id=\"%s\">\n<h2>%s</h2>\n<div class=\"scroller\"><table>\n<thead><tr><th "
                        "class=\"name\">Name</th>",
                        writer->table->key, writer->table->title);
        for (int at = 0; at < line->count; at++)
            plog_out_format(out, "<th>%s</th>", line->labels[at]);
        plog_out_text(out, "</tr></thead>\n<tbody>\n");
    }
    plog_out_text(out, "<tr><td class=\"name\">");
    plog_out_html(out, line->name.bytes, false);
    for (int at = 0; at < line->count; at++)
        plog_out_format(out, "</td><td>%s", line->cells[at].text);
    plog_out_text(out, "</td></tr>\n");
}

static void close_html_table(struct writer *writer) {
    plog_out_text(writer->out, "</tbody>\n</table></div>\n</section>\n");
}

void plog_write_declared_html(struct plog_out *out, const struct plog_profile *profile) {
    write_tables(out, profile, MORE_ROWS_ON_PAGE, write_html_row, close_html_table);
}
