/* The figures of a profile's rows. */
#include "profile/profile.h"

#include "base/array.h"
#include "base/pages.h"

#include <stdlib.h>

_Static_assert(PLOG_FIGURES <= 64, "each figure has a bit");

/* Every row has these, and few rows have any other. */
enum { FIRST_DENSE = PLOG_FIGURE_COUNT, LAST_DENSE = PLOG_FIGURE_SELF };

static void *new_column(const struct plog_table *table, enum plog_figure figure, size_t item_size) {
    bool is_dense = (int)figure >= FIRST_DENSE && (int)figure <= LAST_DENSE;
    return (is_dense ? plog_allocate_dense : calloc)((size_t)table->capacity, item_size);
}

static void *with_room(struct plog_profile *profile, struct plog_table *table, enum plog_figure figure,
                       size_t item_size) {
    if (table->count <= table->column_capacity[figure])
        return table->columns[figure];
    void *column = new_column(table, figure, item_size);
    profile->incomplete |= !column;
    if (!column)
        return NULL;
    if (table->columns[figure])
        memcpy(column, table->columns[figure], (size_t)table->column_capacity[figure] * item_size);
    free(table->columns[figure]);
    table->column_capacity[figure] = table->capacity;
    return table->columns[figure] = column;
}

double *plog_profile_values(struct plog_profile *profile, enum plog_table_id table, enum plog_figure figure) {
    return with_room(profile, &profile->tables[table], figure, sizeof(double));
}

struct plog_stat *plog_profile_column(struct plog_profile *profile, enum plog_table_id table_id,
                                      enum plog_figure figure) {
    struct plog_table *table = &profile->tables[table_id];
    if (table->columns[figure] && !plog_table_has_statistics(table, figure)) {
        struct plog_stat *column = new_column(table, figure, sizeof *column);
        profile->incomplete |= !column;
        if (!column)
            return NULL;
        for (int row = 0; row < table->count; row++)
            column[row] = plog_profile_stat(profile, table_id, row, figure);
        free(table->columns[figure]);
        table->columns[figure] = column;
        table->column_capacity[figure] = table->capacity;
    }
    table->statistics |= UINT64_C(1) << figure;
    return with_room(profile, table, figure, sizeof(struct plog_stat));
}

struct plog_step_stat *plog_profile_step_column(struct plog_profile *profile, enum plog_table_id table_id,
                                                enum plog_side side) {
    struct plog_table *table = &profile->tables[table_id];
    bool has_room = PLOG_RESERVE(table->steps[side], table->step_capacity[side], table->count);
    profile->incomplete |= !has_room;
    return has_room ? table->steps[side] : NULL;
}

/* Unlike a reading it may be negative, while the parts of a difference come in. */
static double stored_sum(const struct plog_table *table, int row, enum plog_figure figure) {
    if (row < 0 || row >= table->column_capacity[figure])
        return 0;
    return plog_table_has_statistics(table, figure) ? ((const struct plog_stat *)table->columns[figure])[row].sum
                                                    : ((const double *)table->columns[figure])[row];
}

void plog_profile_add(struct plog_profile *profile, enum plog_table_id table, int row, enum plog_figure figure,
                      double amount) {
    if (amount != 0)
        plog_profile_set(profile, table, row, figure, stored_sum(&profile->tables[table], row, figure) + amount);
}

void plog_profile_set(struct plog_profile *profile, enum plog_table_id table, int row, enum plog_figure figure,
                      double value) {
    if (row == PLOG_ABSENT || (value == 0 && !profile->tables[table].columns[figure]))
        return;
    if (plog_table_has_statistics(&profile->tables[table], figure)) {
        struct plog_stat *column = plog_profile_column(profile, table, figure);
        if (column)
            column[row] = plog_stat_of(value, profile->first_rank);
    } else {
        double *values = plog_profile_values(profile, table, figure);
        if (values)
            values[row] = plog_stat_of(value, profile->first_rank).sum;
    }
}

struct plog_stat plog_profile_stat(const struct plog_profile *profile, enum plog_table_id table_id, int row,
                                   enum plog_figure figure) {
    const struct plog_table *table = &profile->tables[table_id];
    const double *values = table->columns[figure];
    const struct plog_stat *stats = table->columns[figure];
    bool is_there = row >= 0 && row < table->column_capacity[figure];
    if (!plog_table_has_statistics(table, figure))
        return plog_stat_of(is_there && values[row] > 0 ? values[row] : 0, profile->first_rank);
    /* No figure is negative, so a maximum of zero means zero everywhere. */
    return is_there && stats[row].max > 0 ? stats[row] : plog_stat_of(0, profile->first_rank);
}

void plog_profile_prefetch(const struct plog_profile *profile, enum plog_table_id table_id, int row) {
    const struct plog_table *table = &profile->tables[table_id];
    __builtin_prefetch(&table->rows[row]);
    for (int figure = FIRST_DENSE; figure <= LAST_DENSE; figure++)
        if (row < table->column_capacity[figure] && plog_table_has_statistics(table, (enum plog_figure)figure)) {
            const struct plog_stat *stat = (const struct plog_stat *)table->columns[figure] + row;
            __builtin_prefetch(&stat->min);
            __builtin_prefetch(&stat->max_rank);
        }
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
