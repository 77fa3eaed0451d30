/* Writes the tables that have a row for each event as columns, in which no key or name is repeated. */
#include "profile/json/columns.h"
#include "profile/json/write_why.h"

#include <math.h>

static double cell_at(const char *place, enum plog_cell_type type) {
    if (type <= PLOG_AS_BOOL)
        return type == PLOG_AS_INT ? *(const int *)(const void *)place : *(const bool *)place;
    double number = fmin(*(const double *)(const void *)place, 1e290);
    return type == PLOG_AS_NUMBER ? number : type == PLOG_AS_TIME ? round(number * 1e9) : round(number * 1e12) / 1e3;
}

/* Zeros at the end are left out. */
static void write_column(struct plog_json *json, const char *key, const char *first, size_t stride, int count,
                         enum plog_cell_type type) {
    while (count > 0 && cell_at(first + (size_t)(count - 1) * stride, type) == 0)
        count--;
    plog_json_open(json, key, '[', PLOG_JSON_ONE_LINE);
    for (int row = 0; row < count; row++) {
        plog_out_text(json->out, row ? "," : "");
        plog_out_exact(json->out, cell_at(first + (size_t)row * stride, type));
    }
    plog_json_close(json, ']');
}

static void write_members(struct plog_json *json, const char *key, const struct plog_member_column *column,
                          const void *items, size_t size, int count) {
    if (!items)
        return;
    plog_json_open(json, key, '{', PLOG_JSON_LINES);
    for (; *column->key; column++)
        write_column(json, column->key, (const char *)items + column->offset, size, count, column->type);
    plog_json_close(json, '}');
}

static int rows_within(const struct plog_table *table, int capacity) {
    return capacity < table->count ? capacity : table->count;
}

static void write_table(struct plog_json *json, const struct plog_profile *profile, enum plog_table_id id) {
    const struct plog_table *table = &profile->tables[id];
    struct plog_columns columns = plog_profile_columns(profile, id);
    plog_json_open(json, plog_columns_key(id), '{', PLOG_JSON_LINES);
    plog_json_number(json, "length", table->count);
    write_members(json, "rows", plog_row_columns, table->rows, sizeof *table->rows, table->count);
    /* A statistic of one rank starts with its value. */
    for (enum plog_metric *metric = columns.ids; metric < columns.ids + columns.count; metric++)
        write_column(json, plog_metric_column_key(*metric).text, table->columns[*metric],
                     table->has_statistics[*metric] ? sizeof(struct plog_stat) : sizeof(double),
                     rows_within(table, table->column_capacity[*metric]), plog_metric_cell_type(*metric));
    for (enum plog_side side = 0; side < PLOG_SIDES; side++)
        write_members(json, plog_step_columns_key(side), plog_step_columns, table->steps[side],
                      sizeof(struct plog_step_stat), rows_within(table, table->step_capacity[side]));
    write_members(json, "threads", plog_team_columns, table->teams, sizeof *table->teams,
                  rows_within(table, table->team_capacity));
    plog_json_close(json, '}');
}

static int larger(int first, int second) {
    return first > second ? first : second;
}

void plog_json_columns(struct plog_json *json, const struct plog_profile *profile) {
    int last_name = PLOG_ABSENT;
    plog_json_open(json, "columns", '{', PLOG_JSON_LINES);
    plog_json_number(json, "first_step", profile->stepping.first_step);
    plog_json_open(json, "stages", '[', PLOG_JSON_ONE_LINE);
    for (int row = 0; row < profile->tables[PLOG_TABLE_STAGES].count; row++)
        plog_json_text(json, NULL, plog_profile_row_name(profile, PLOG_TABLE_STAGES, row));
    plog_json_close(json, ']');
    PLOG_EACH_TABLE (table) {
        if (!plog_columns_key(table))
            continue;
        write_table(json, profile, table);
        for (int row = 0; row < profile->tables[table].count; row++)
            last_name = larger(last_name, larger(plog_profile_at(profile, table, row)->name,
                                                 plog_profile_at(profile, table, row)->detail));
    }
    plog_json_open(json, "names", '[', PLOG_JSON_ONE_LINE);
    for (int name = 0; name <= last_name; name++)
        plog_json_text(json, NULL, plog_profile_text(profile, name));
    plog_json_close(json, ']');
    plog_json_close(json, '}');
}
