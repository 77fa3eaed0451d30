/* Stores and reads the metrics of a profile's rows, one column per metric. */
#include "profile/profile.h"

#include "base/array.h"
#include "base/pages.h"

#include <stdlib.h>

/* Every row has these metrics, whereas the other columns are mostly zero. */
static const enum plog_metric dense[] = {METRIC_COUNT, METRIC_TIME, METRIC_SELF};

static void *new_column(const struct plog_table *table, enum plog_metric metric, size_t item_size) {
    bool is_dense = metric == dense[0] || metric == dense[1] || metric == dense[2];
    return (is_dense ? plog_allocate_dense : calloc)((size_t)table->capacity, item_size);
}

static void *with_room(struct plog_profile *profile, struct plog_table *table, enum plog_metric metric,
                       size_t item_size) {
    if (table->count <= table->column_capacity[metric])
        return table->columns[metric];
    void *column = new_column(table, metric, item_size);
    profile->incomplete |= !column;
    if (!column)
        return NULL;
    if (table->columns[metric])
        memcpy(column, table->columns[metric], (size_t)table->column_capacity[metric] * item_size);
    free(table->columns[metric]);
    table->column_capacity[metric] = table->capacity;
    return table->columns[metric] = column;
}

double *plog_profile_values(struct plog_profile *profile, enum plog_table_id table, enum plog_metric metric) {
    return with_room(profile, &profile->tables[table], metric, sizeof(double));
}

struct plog_stat *plog_profile_column(struct plog_profile *profile, enum plog_table_id table_id,
                                      enum plog_metric metric) {
    struct plog_table *table = &profile->tables[table_id];
    if (table->columns[metric] && !table->has_statistics[metric]) {
        struct plog_stat *column = new_column(table, metric, sizeof *column);
        profile->incomplete |= !column;
        if (!column)
            return NULL;
        for (int row = 0; row < table->count; row++)
            column[row] = plog_profile_stat(profile, table_id, row, metric);
        free(table->columns[metric]);
        table->columns[metric] = column;
        table->column_capacity[metric] = table->capacity;
    }
    table->has_statistics[metric] = true;
    return with_room(profile, table, metric, sizeof(struct plog_stat));
}

struct plog_step_stat *plog_profile_step_column(struct plog_profile *profile, enum plog_table_id table_id,
                                                enum plog_side side) {
    struct plog_table *table = &profile->tables[table_id];
    bool has_room = PLOG_RESERVE(table->steps[side], table->step_capacity[side], table->count);
    profile->incomplete |= !has_room;
    return has_room ? table->steps[side] : NULL;
}

struct plog_team *plog_profile_team_column(struct plog_profile *profile, enum plog_table_id table_id) {
    struct plog_table *table = &profile->tables[table_id];
    bool has_room = PLOG_RESERVE(table->teams, table->team_capacity, table->count);
    profile->incomplete |= !has_room;
    return has_room ? table->teams : NULL;
}

struct plog_team plog_profile_team(const struct plog_profile *profile, enum plog_table_id table, int row) {
    const struct plog_table *rows = &profile->tables[table];
    return row >= 0 && row < rows->team_capacity ? rows->teams[row] : (struct plog_team){0};
}

bool plog_profile_has_teams(const struct plog_profile *profile, enum plog_table_id table) {
    for (int row = 0; row < profile->tables[table].team_capacity; row++)
        if (profile->tables[table].teams[row].count > 0)
            return true;
    return false;
}

/* Unlike plog_profile_stat(), this may return a negative value, as happens while a difference is being accumulated. */
static double stored_sum(const struct plog_table *table, int row, enum plog_metric metric) {
    if (row < 0 || row >= table->column_capacity[metric])
        return 0;
    return table->has_statistics[metric] ? ((const struct plog_stat *)table->columns[metric])[row].sum
                                         : ((const double *)table->columns[metric])[row];
}

void plog_profile_add(struct plog_profile *profile, enum plog_table_id table, int row, enum plog_metric metric,
                      double amount) {
    if (amount != 0)
        plog_profile_set(profile, table, row, metric, stored_sum(&profile->tables[table], row, metric) + amount);
}

void plog_profile_set(struct plog_profile *profile, enum plog_table_id table, int row, enum plog_metric metric,
                      double value) {
    if (row == PLOG_ABSENT || (value == 0 && !profile->tables[table].columns[metric]))
        return;
    if (profile->tables[table].has_statistics[metric]) {
        struct plog_stat *column = plog_profile_column(profile, table, metric);
        if (column)
            column[row] = plog_stat_of(value, profile->first_rank);
    } else {
        double *values = plog_profile_values(profile, table, metric);
        if (values)
            values[row] = plog_stat_of(value, profile->first_rank).sum;
    }
}

void plog_profile_record(struct plog_profile *profile, const struct plog_table_info *table, int owner, const char *name,
                         const double *values) {
    enum plog_table_id id = PLOG_FIRST_DECLARED_TABLE;
    while (plog_table_info(id) && plog_table_info(id) != table)
        id++;
    profile->incomplete |= !plog_table_info(id);
    if (!plog_table_info(id) || (table->has_owner && owner == PLOG_ABSENT))
        return;
    int row = plog_profile_row(profile, id, owner, plog_profile_repaired_name(profile, name), 0);
    struct plog_columns columns = plog_table_columns(id);
    for (int at = 0; at < columns.count; at++)
        plog_profile_add(profile, id, row, columns.ids[at], values[at]);
}

struct plog_stat plog_profile_stat(const struct plog_profile *profile, enum plog_table_id table_id, int row,
                                   enum plog_metric metric) {
    const struct plog_table *table = &profile->tables[table_id];
    const double *values = table->columns[metric];
    const struct plog_stat *stats = table->columns[metric];
    bool is_there = row >= 0 && row < table->column_capacity[metric];
    if (!table->has_statistics[metric])
        return plog_stat_of(is_there && values[row] > 0 ? values[row] : 0, profile->first_rank);
    /* No metric is negative, so a maximum of zero means that it is zero on every rank. */
    return is_there && stats[row].max > 0 ? stats[row] : plog_stat_of(0, profile->first_rank);
}

bool plog_profile_steps(const struct plog_profile *profile, enum plog_table_id table, int row,
                        struct plog_step_stat *steps) {
    return plog_profile_steps_on(profile, table, row, PLOG_ON_HOST, steps);
}

bool plog_profile_steps_on(const struct plog_profile *profile, enum plog_table_id table_id, int row,
                           enum plog_side side, struct plog_step_stat *steps) {
    const unsigned unknown = side == PLOG_ON_HOST ? PLOG_ROW_STEPS_UNKNOWN : PLOG_ROW_DEVICE_STEPS_UNKNOWN;
    const struct plog_table *table = &profile->tables[table_id];
    *steps =
        (struct plog_step_stat){.max_step = profile->stepping.first_step, .max_rank = profile->stepping.first_rank};
    if (row >= 0 && row < table->count && table->rows[row].flags & unknown)
        return false;
    if (row >= 0 && row < table->step_capacity[side] && table->steps[side][row].max > 0)
        *steps = table->steps[side][row];
    return profile->stepping.ranks > 0 && (side == PLOG_ON_HOST || steps->max > 0);
}
