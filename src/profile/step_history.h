/* The step history of a profile: the kept steps, over the ranks that counted any step. Times are in seconds. */
#ifndef PLOG_PROFILE_STEP_HISTORY_H
#define PLOG_PROFILE_STEP_HISTORY_H

#include "base/array.h"
#include "schema/metrics.h"

struct plog_history_step {
    int64_t number;
    double min, max, sum; /* The time of the whole step, over ranks. */
    double load;          /* Its declared work over that of a usual step, on the rank where that is most, or 0. */
};

struct plog_history_time {
    float self_max, self_sum, total_max;
};

struct plog_history_row {
    enum plog_table_id table; /* The stage or event table. A stage's self time is its time under no event. */
    int row;
    struct plog_history_time *times; /* One for each step. */
};

/* A step value, over the ranks that gave one in that step. */
struct plog_history_value {
    double min, mean, max;
    int ranks;
};

struct plog_history_values {
    char *name;
    struct plog_history_value *steps;
};

struct plog_step_history {
    int ranks;
    double all_steps; /* The number of steps, kept or not, summed over those ranks. */
    bool lacks_rows;  /* Some rank omitted rows, so a missing row may still have had time. */
    int step_count, row_count, row_capacity;
    struct plog_history_step *steps; /* Sorted by step number. */
    struct plog_history_row *rows;
    struct plog_history_values *values;
    int value_count, value_capacity;
    struct plog_history_step longest; /* Of all steps, kept or not. */
};

/* These return false or null if memory ran out. */
bool plog_step_history_start(struct plog_step_history *history, int step_count);
struct plog_history_time *plog_step_history_add_row(struct plog_step_history *history, enum plog_table_id table,
                                                    int row);

/* Finds the values of this name, or adds them with none set. */
struct plog_history_value *plog_step_history_add_values(struct plog_step_history *history, const char *name);

/* Returns how many steps of the run each kept step represents. */
static inline double plog_step_history_scale(const struct plog_step_history *history) {
    return history->step_count > 0 ? history->all_steps / history->ranks / history->step_count : 0;
}

/* Returns a row's time in one step, with the digits that a float holds: that of the slowest rank, or else the mean of
 * its self time. */
double plog_step_history_time(const struct plog_step_history *history, struct plog_history_time time, bool self);

/* Keeps the steps that both histories have. If they share few, as when one rank is an I/O server, it keeps only the
 * history with more steps. For each table, `rows_in_into` maps the rows of `from` to those of `into`. */
bool plog_step_history_merge(struct plog_step_history *into, const struct plog_step_history *from,
                             int *const *rows_in_into);

/* Returns null for a row that is not there. */
const struct plog_history_time *plog_step_history_find(const struct plog_step_history *history,
                                                       enum plog_table_id table, int row);

void plog_step_history_pack(const struct plog_step_history *history, struct plog_buffer *packed);
void plog_step_history_unpack(struct plog_step_history *history, struct plog_reader *reader);
void plog_step_history_free(struct plog_step_history *history);

#endif
