#include "view/declared.h"

#include "profile/breakdown.h"
#include "profile/fields.h"
#include "profile/listing.h"
#include "view/text/sections.h"

/* Appends the names of the row's owners and then its own. Returns false if the row is in an invisible stage. */
static bool add_name(struct plog_buffer *name, const struct plog_profile *profile, enum plog_table_id table, int row) {
    const struct plog_table_info *info = plog_table_info(table);
    bool is_visible =
        !info->has_owner || add_name(name, profile, info->owner, plog_profile_at(profile, table, row)->owner);
    plog_buffer_add_text(name, info->has_owner ? " > " : "");
    plog_profile_add_label(name, profile, table, row);
    return is_visible && (table != PLOG_TABLE_STAGES || plog_profile_stage_is_visible(profile, row));
}

static void add_cell(struct plog_grid *grid, const char *label, struct plog_cell cell) {
    if (grid->next_column < PLOG_GRID_COLUMNS)
        plog_grid_cell(grid, label, cell);
}

/* A statistic is shown by its mean. The first column, by which rows are sorted, also shows its spread over the ranks.
 */
static void add_cells(struct plog_grid *grid, const struct plog_profile *profile, enum plog_table_id table, int row) {
    struct plog_columns columns = plog_table_columns(table);
    struct plog_team team = plog_profile_team(profile, table, row);
    double whole = plog_table_info(table)->is_elapsed ? plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean
                                                      : plog_profile_sampling(profile, PLOG_SAMPLING_TIME);
    for (int at = 0; at < columns.count; at++) {
        const struct plog_metric_info *column = plog_column_info(table, columns.ids[at]);
        struct plog_stat stat = plog_profile_stat(profile, table, row, columns.ids[at]);
        bool is_sampled = plog_table_info(table)->is_sampled;
        if (column->label)
            add_cell(grid, column->label,
                     is_sampled ? plog_sampled_cell(profile, stat.mean)
                                : plog_cell_in_unit(plog_stat_shown(&stat, column->merge), column->unit));
        if (at == 0 && is_sampled)
            add_cell(grid, "Share", plog_cell_share(stat.mean, whole));
        if (at == 0 && column->merge == PLOG_MERGE_STATISTIC && profile->ranks > 1) {
            add_cell(grid, "Max", plog_cell_in_unit(stat.max, column->unit));
            add_cell(grid, "On rank", plog_cell_number(stat.max_rank));
        }
    }
    for (int part = 0; part < PLOG_TEAM_PARTS && plog_profile_has_teams(profile, table); part++)
        add_cell(grid, plog_team_part_label(part), plog_team_cell(&team, part));
}

static void write_table(struct plog_out *out, const struct plog_profile *profile, enum plog_table_id table) {
    const struct plog_table_info *info = plog_table_info(table);
    struct plog_grid grid = {.title = info->title};
    struct plog_listing listing;
    plog_out_needs(out, plog_listing_make(&listing, profile, table, PLOG_ORDER_TIME_UNGROUPED));
    for (int at = 0; at < listing.count; at++) {
        int row = listing.entries[at].row;
        struct plog_buffer name = {0};
        if (info->text_rows > 0 && (at == (out->markup ? PLOG_MORE_ROWS_ON_PAGE : 1) * info->text_rows ||
                                    plog_profile_stat(profile, table, row, plog_table_time_column(table)).max == 0))
            break;
        if (add_name(&name, profile, table, row) && plog_out_needs(out, !name.failed)) {
            plog_grid_row(&grid, name.bytes, 0);
            add_cells(&grid, profile, table, row);
        }
        plog_buffer_free(&name);
    }
    plog_grid_write(&grid, out);
    plog_listing_free(&listing);
}

void plog_write_declared(struct plog_out *out, const struct plog_profile *profile) {
    for (enum plog_table_id table = PLOG_FIRST_DECLARED_TABLE; plog_table_info(table); table++)
        if (plog_table_info(table)->title)
            write_table(out, profile, table);
}
