/* Loads the tables that the compact version has in columns. */
#include "profile/json/columns.h"
#include "profile/json/load.h"
#include "schema/kinds.h"
#include "schema/sections.h"

#include <stdlib.h>

struct loading {
    struct plog_profile *profile;
    struct plog_buffer names, stages; /* The profile's ids and rows, by the file's. */
};

static void load_column(const struct plog_item *column, char *first, size_t stride, int count,
                        enum plog_cell_type type) {
    for (struct plog_item cell = {0}; first && plog_item_next(column, &cell);) {
        void *place = first + (size_t)cell.index * stride;
        if (cell.index >= count)
            plog_item_fail(column, "has more than its table's %d rows", count);
        else if (type == PLOG_AS_INT)
            *(int *)place = plog_item_signed(&cell) == PLOG_ABSENT ? PLOG_ABSENT : plog_item_whole(&cell, 0, INT_MAX);
        else if (type == PLOG_AS_BOOL)
            *(bool *)place = plog_item_whole(&cell, 0, 1);
        else
            *(double *)place = plog_item_number(&cell) / (type == PLOG_AS_NUMBER ? 1 : 1e9);
    }
}

static void load_members(const struct plog_item *group, const struct plog_member_column *column, void *items,
                         size_t size, int count) {
    for (; items && *column->key; column++) {
        struct plog_item cells = plog_item_required(group, column->key);
        load_column(&cells, (char *)items + column->offset, size, count, column->type);
    }
}

/* Returns PLOG_ABSENT for a number that is not in the list. */
static int translate(const struct plog_buffer *list, int number) {
    return number >= 0 && (size_t)number < list->size / sizeof(int) ? ((const int *)(const void *)list->bytes)[number]
                                                                    : PLOG_ABSENT;
}

/* Returns false if the row cannot be the next of its table. `depths` has those of the tree's earlier rows. */
static bool add_row(const struct loading *loading, enum plog_table_id table, struct plog_row row, int *depths) {
    struct plog_profile *profile = loading->profile;
    int number = profile->tables[table].count;
    row.name = translate(&loading->names, row.name);
    row.detail = translate(&loading->names, row.detail);
    row.owner = table == PLOG_TABLE_EVENTS ? translate(&loading->stages, row.owner) : row.owner;
    row.kind = plog_kind_info(row.kind) ? row.kind : PLOG_KIND_COMPUTE;
    row.flags &= table == PLOG_TABLE_TREE ? ~0U : ~(unsigned)PLOG_ROW_STAGE;
    row.ranks = 1;
    row.first_rank = profile->first_rank;
    bool fits = table == PLOG_TABLE_TREE ? row.owner < number
                                         : row.owner >= 0 && (table == PLOG_TABLE_EVENTS || row.owner < PLOG_SECTIONS);
    depths[number] = fits && table == PLOG_TABLE_TREE && row.owner >= 0 ? depths[row.owner] + 1 : 0;
    return fits && depths[number] < PLOG_LONGEST_PATH && row.depth >= 0 && row.depth < PLOG_LONGEST_PATH &&
           row.order >= 0 && row.order < PLOG_MAX_RANKS && plog_profile_insert(profile, table, &row) == number;
}

static void load_rows(const struct loading *loading, const struct plog_item *item, enum plog_table_id table) {
    /* Every row has at least one value in the file. */
    int count = plog_member_whole(item, "length", 0, (int)(item->document->values.size / sizeof(struct plog_value)));
    struct plog_item group = plog_item_member(item, "rows");
    struct plog_row *rows = calloc((size_t)count + 1, sizeof *rows);
    int *depths = calloc((size_t)count + 1, sizeof *depths);
    loading->profile->incomplete |= !rows || !depths;
    load_members(&group, plog_row_columns, count > 0 ? rows : NULL, sizeof *rows, count);
    for (int row = 0; rows && depths && row < count && !item->document->failed && !loading->profile->incomplete; row++)
        if (!add_row(loading, table, rows[row], depths) && !loading->profile->incomplete)
            plog_item_fail(&group, "has a wrong or repeated name or owner in row %d", row);
    free(rows);
    free(depths);
}

static void load_metric(struct plog_profile *profile, const struct plog_item *item, enum plog_table_id table,
                        enum plog_metric metric) {
    const struct plog_cell key = plog_metric_column_key(metric);
    struct plog_item cells = (plog_metric_is_optional(metric) ? plog_item_member : plog_item_required)(item, key.text);
    /* An optional metric has a column if it was measured, even one of zeros. */
    if (cells.value && (plog_metric_is_optional(metric) || plog_item_next(&cells, &(struct plog_item){0}))) {
        double *values = plog_profile_values(profile, table, metric);
        load_column(&cells, (char *)values, sizeof *values, values ? profile->tables[table].count : 0,
                    plog_metric_cell_type(metric));
    }
}

static void load_table(const struct loading *loading, const struct plog_item *item, enum plog_table_id table) {
    struct plog_profile *profile = loading->profile;
    struct plog_columns columns = plog_table_columns(table);
    load_rows(loading, item, table);
    int count = profile->tables[table].count;
    if (count == 0)
        return;
    for (int at = 0; at < columns.count; at++)
        load_metric(profile, item, table, columns.ids[at]);
    for (enum plog_side side = 0; side < PLOG_SIDES; side++) {
        struct plog_item group = plog_item_member(item, plog_step_columns_key(side));
        struct plog_step_stat *steps = group.value ? plog_profile_step_column(profile, table, side) : NULL;
        load_members(&group, plog_step_columns, steps, sizeof *steps, count);
        for (int row = 0; steps && row < count; row++)
            steps[row].max_rank = profile->first_rank;
    }
    struct plog_item group = plog_item_member(item, "threads");
    struct plog_team *teams = group.value ? plog_profile_team_column(profile, table) : NULL;
    load_members(&group, plog_team_columns, teams, sizeof *teams, count);
    for (int row = 0; teams && row < count; row++)
        teams[row].rank = profile->first_rank;
}

void plog_load_columns(struct plog_profile *profile, const struct plog_item *columns) {
    struct loading loading = {.profile = profile};
    struct plog_item names = plog_item_required(columns, "names"), stages = plog_item_required(columns, "stages");
    if (profile->ranks != 1)
        plog_item_fail(columns, "should be of one rank");
    profile->stepping.first_step = plog_member_number(columns, "first_step");
    for (struct plog_item name = {0}; plog_item_next(&names, &name);)
        PLOG_PACK(&loading.names, (int){plog_profile_name(profile, plog_item_text(&name))});
    for (struct plog_item name = {0}; plog_item_next(&stages, &name);)
        PLOG_PACK(&loading.stages,
                  (int){plog_profile_find(profile, PLOG_TABLE_STAGES, PLOG_ABSENT, plog_item_text(&name))});
    profile->incomplete |= loading.names.failed || loading.stages.failed;
    PLOG_EACH_TABLE (table) {
        if (!plog_columns_key(table))
            continue;
        struct plog_item item = plog_item_required(columns, plog_columns_key(table));
        load_table(&loading, &item, table);
    }
    plog_buffer_free(&loading.names);
    plog_buffer_free(&loading.stages);
}
