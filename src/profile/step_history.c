#include "profile/step_history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool plog_step_history_start(struct plog_step_history *history, int step_count) {
    history->steps = calloc((size_t)step_count + 1, sizeof *history->steps);
    history->step_count = history->steps ? step_count : 0;
    return history->steps != NULL;
}

struct plog_history_time *plog_step_history_add_row(struct plog_step_history *history, enum plog_table_id table,
                                                    int row) {
    struct plog_history_time *times = PLOG_RESERVE(history->rows, history->row_capacity, history->row_count + 1)
                                          ? calloc((size_t)history->step_count + 1, sizeof *times)
                                          : NULL;
    if (times)
        history->rows[history->row_count++] = (struct plog_history_row){table, row, times};
    return times;
}

struct plog_history_value *plog_step_history_add_values(struct plog_step_history *history, const char *name) {
    for (int at = 0; at < history->value_count; at++)
        if (strcmp(history->values[at].name, name) == 0)
            return history->values[at].steps;
    struct plog_history_values added = {strdup(name), calloc((size_t)history->step_count + 1, sizeof *added.steps)};
    if (added.name && added.steps && PLOG_RESERVE(history->values, history->value_capacity, history->value_count + 1))
        return (history->values[history->value_count++] = added).steps;
    free(added.name);
    free(added.steps);
    return NULL;
}

const struct plog_history_time *plog_step_history_find(const struct plog_step_history *history,
                                                       enum plog_table_id table, int row) {
    for (int at = 0; at < history->row_count; at++)
        if (history->rows[at].row == row && history->rows[at].table == table)
            return history->rows[at].times;
    return NULL;
}

double plog_step_history_time(const struct plog_step_history *history, struct plog_history_time time, bool self) {
    double seconds = self ? (double)time.self_sum / history->ranks : time.total_max;
    if (!(seconds > 1e-15 && seconds < 1e15))
        return seconds > 1 ? 1e15 : 0;
    double scale = pow(10, 5 - floor(log10(seconds)));
    return round(seconds * scale) / scale;
}

/* Returns, for each step of `merged`, its index in `side`. */
static int *places_in(const struct plog_step_history *merged, const struct plog_step_history *side) {
    int *places = calloc((size_t)merged->step_count + 1, sizeof *places);
    for (int at = 0, place = 0; places && at < merged->step_count; at++) {
        while (side->steps[place].number != merged->steps[at].number)
            place++;
        places[at] = place;
    }
    return places;
}

static struct plog_history_step on_both(struct plog_history_step one, struct plog_history_step other) {
    return (struct plog_history_step){one.number, fmin(one.min, other.min), fmax(one.max, other.max),
                                      one.sum + other.sum, fmax(one.load, other.load)};
}

static bool share_steps(struct plog_step_history *merged, const struct plog_step_history *first,
                        const struct plog_step_history *second) {
    if (!plog_step_history_start(merged, second->step_count))
        return false;
    merged->step_count = 0;
    for (int at = 0, other = 0; at < second->step_count; at++) {
        struct plog_history_step step = second->steps[at];
        while (other < first->step_count && first->steps[other].number < step.number)
            other++;
        if (other < first->step_count && first->steps[other].number == step.number)
            step = on_both(step, first->steps[other]);
        else if (first->ranks > 0)
            continue;
        merged->steps[merged->step_count++] = step;
    }
    return true;
}

static void add_times(struct plog_history_time *sum, const struct plog_history_time *times, const int *places,
                      int count) {
    for (int at = 0; times && at < count; at++) {
        const struct plog_history_time *time = &times[places[at]];
        sum[at] = (struct plog_history_time){fmaxf(sum[at].self_max, time->self_max), sum[at].self_sum + time->self_sum,
                                             fmaxf(sum[at].total_max, time->total_max)};
    }
}

struct side {
    const struct plog_step_history *history;
    int *places;
};

/* A row that only one side has is dropped if the other side has omitted rows, since its time there may not be zero. */
static bool join_row(struct plog_step_history *merged, const struct side sides[2], struct plog_history_row row,
                     const struct plog_history_time *other_times, int side) {
    if (row.row < 0 || (!other_times && sides[1 - side].history->lacks_rows))
        return true;
    struct plog_history_time *sum = plog_step_history_add_row(merged, row.table, row.row);
    if (!sum)
        return false;
    add_times(sum, row.times, sides[side].places, merged->step_count);
    add_times(sum, other_times, sides[1 - side].places, merged->step_count);
    return true;
}

static void add_value(struct plog_history_value *sum, struct plog_history_value value) {
    if (sum->ranks == 0 || value.ranks == 0) {
        *sum = value.ranks ? value : *sum;
        return;
    }
    double share = (double)value.ranks / (sum->ranks += value.ranks);
    sum->min = fmin(sum->min, value.min);
    sum->max = fmax(sum->max, value.max);
    /* Rounding must not change a value that all ranks share. */
    sum->mean = fmax(fmin(sum->mean * (1 - share) + value.mean * share, sum->max), sum->min);
}

static bool join_values(struct plog_step_history *merged, struct side side) {
    for (int column = 0; column < side.history->value_count; column++) {
        const struct plog_history_values *values = &side.history->values[column];
        struct plog_history_value *sums = plog_step_history_add_values(merged, values->name);
        if (!sums)
            return false;
        for (int at = 0; at < merged->step_count; at++)
            add_value(&sums[at], values->steps[side.places[at]]);
    }
    return true;
}

static bool have_little_in_common(const struct plog_step_history *first, const struct plog_step_history *second) {
    int shared = 0;
    for (int at = 0, other = 0; at < first->step_count && other < second->step_count;) {
        int64_t number = first->steps[at].number;
        int64_t other_number = second->steps[other].number;
        shared += number == other_number;
        at += number <= other_number;
        other += number >= other_number;
    }
    return first->ranks > 0 && (4 * shared < first->step_count || 4 * shared < second->step_count);
}

bool plog_step_history_merge(struct plog_step_history *into, const struct plog_step_history *from,
                             int *const *rows_in_into) {
    if (from->ranks == 0)
        return true;
    if (have_little_in_common(into, from)) {
        if (into->all_steps >= from->all_steps)
            return true;
        struct plog_step_history lesser = *into;
        memset(into, 0, sizeof *into);
        plog_step_history_free(&lesser);
    }
    struct plog_step_history merged = {.ranks = into->ranks + from->ranks,
                                       .all_steps = into->all_steps + from->all_steps,
                                       .lacks_rows = into->lacks_rows || from->lacks_rows};
    merged.longest = into->longest.max > from->longest.max ? into->longest : from->longest;
    if (into->longest.number == from->longest.number)
        merged.longest = on_both(into->longest, from->longest);
    bool complete = share_steps(&merged, into, from);
    const struct side sides[2] = {{into, into->ranks ? places_in(&merged, into) : calloc(1, sizeof(int))},
                                  {from, places_in(&merged, from)}};
    complete = complete && sides[0].places && sides[1].places && join_values(&merged, sides[0]) &&
               join_values(&merged, sides[1]);
    for (int at = 0; complete && at < from->row_count; at++) {
        struct plog_history_row row = from->rows[at];
        row.row = rows_in_into[row.table][row.row];
        complete = join_row(&merged, sides, row, plog_step_history_find(into, row.table, row.row), 1);
    }
    for (int at = 0; complete && at < into->row_count; at++)
        if (!plog_step_history_find(&merged, into->rows[at].table, into->rows[at].row))
            complete = join_row(&merged, sides, into->rows[at], NULL, 0);
    free(sides[0].places);
    free(sides[1].places);
    plog_step_history_free(into);
    *into = merged;
    return complete;
}

void plog_step_history_pack(const struct plog_step_history *history, struct plog_buffer *packed) {
    PLOG_PACK(packed, history->ranks);
    PLOG_PACK(packed, history->all_steps);
    PLOG_PACK(packed, history->lacks_rows);
    PLOG_PACK(packed, history->longest);
    PLOG_PACK(packed, history->step_count);
    PLOG_PACK(packed, history->row_count);
    plog_buffer_add(packed, history->steps, (size_t)history->step_count * sizeof *history->steps);
    for (const struct plog_history_row *row = history->rows; row && row < history->rows + history->row_count; row++) {
        PLOG_PACK(packed, row->table);
        PLOG_PACK(packed, row->row);
        plog_buffer_add(packed, row->times, (size_t)history->step_count * sizeof *row->times);
    }
    for (int column = 0; column < history->value_count; column++) {
        plog_buffer_add_word(packed, history->values[column].name);
        plog_buffer_add(packed, history->values[column].steps,
                        (size_t)history->step_count * sizeof(struct plog_history_value));
    }
    plog_buffer_add_word(packed, "");
}

void plog_step_history_unpack(struct plog_step_history *history, struct plog_reader *reader) {
    int step_count, row_count;
    PLOG_UNPACK(reader, history->ranks);
    PLOG_UNPACK(reader, history->all_steps);
    PLOG_UNPACK(reader, history->lacks_rows);
    PLOG_UNPACK(reader, history->longest);
    PLOG_UNPACK(reader, step_count);
    PLOG_UNPACK(reader, row_count);
    reader->failed = reader->failed || !plog_step_history_start(history, step_count);
    if (!reader->failed)
        plog_reader_take(reader, history->steps, (size_t)step_count * sizeof *history->steps);
    for (int at = 0; at < row_count && !reader->failed; at++) {
        struct plog_history_row row;
        PLOG_UNPACK(reader, row.table);
        PLOG_UNPACK(reader, row.row);
        row.times = plog_step_history_add_row(history, row.table, row.row);
        reader->failed |= !row.times;
        if (row.times)
            plog_reader_take(reader, row.times, (size_t)step_count * sizeof *row.times);
    }
    for (const char *name; !reader->failed && *(name = plog_reader_word(reader));) {
        struct plog_history_value *values = plog_step_history_add_values(history, name);
        reader->failed |= !values;
        if (values)
            plog_reader_take(reader, values, (size_t)step_count * sizeof *values);
    }
}

void plog_step_history_free(struct plog_step_history *history) {
    for (int at = 0; at < history->row_count; at++)
        free(history->rows[at].times);
    for (int column = 0; column < history->value_count; column++) {
        free(history->values[column].name);
        free(history->values[column].steps);
    }
    free(history->values);
    free(history->rows);
    free(history->steps);
    *history = (struct plog_step_history){0};
}
