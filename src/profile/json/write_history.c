/* Writes the step history as json. */
#include "profile/json/write_why.h"

static void write_row(struct plog_json *json, const struct plog_profile *profile, const struct plog_history_row *row) {
    bool is_event = row->table == PLOG_TABLE_EVENTS;
    int stage = is_event ? plog_profile_at(profile, row->table, row->row)->owner : row->row;
    plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
    plog_json_text(json, "stage", plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage));
    if (is_event)
        plog_json_text(json, "event", plog_profile_row_name(profile, row->table, row->row));
    for (int self = !is_event; self <= 1; self++) {
        plog_json_open(json, self ? "self" : "time", '[', PLOG_JSON_ONE_LINE);
        for (int at = 0; at < profile->history.step_count; at++)
            plog_json_number(json, NULL, plog_step_history_time(&profile->history, row->times[at], self));
        plog_json_close(json, ']');
    }
    plog_json_close(json, '}');
}

static void write_values(struct plog_json *json, const struct plog_history_values *values, int steps) {
    static const char *const keys[] = {"min", "mean", "max"};
    plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
    plog_json_text(json, "name", values->name);
    for (int key = 0; key < PLOG_COUNT_OF(keys); key++) {
        plog_json_open(json, keys[key], '[', PLOG_JSON_ONE_LINE);
        for (const struct plog_history_value *value = values->steps; value < values->steps + steps; value++)
            if (value->ranks == 0)
                plog_json_null(json, NULL);
            else
                plog_json_number(json, NULL, (const double[]){value->min, value->mean, value->max}[key]);
        plog_json_close(json, ']');
    }
    plog_json_close(json, '}');
}

void plog_json_history(struct plog_json *json, const struct plog_profile *profile, bool with_events) {
    const struct plog_step_history *history = &profile->history;
    static const char *const keys[] = {"step", "min", "max", "sum"};
    if (history->ranks == 0)
        return;
    plog_json_open(json, "history", '{', PLOG_JSON_LINES);
    plog_json_number(json, "ranks", history->ranks);
    for (int key = 0; key < PLOG_COUNT_OF(keys); key++) {
        plog_json_open(json, keys[key], '[', PLOG_JSON_ONE_LINE);
        for (const struct plog_history_step *step = history->steps; step < history->steps + history->step_count; step++)
            plog_json_number(json, NULL, (const double[]){(double)step->number, step->min, step->max, step->sum}[key]);
        plog_json_close(json, ']');
    }
    if (with_events && history->row_count > 0) {
        plog_json_open(json, "events", '[', PLOG_JSON_LINES);
        for (int at = 0; at < history->row_count; at++)
            write_row(json, profile, &history->rows[at]);
        plog_json_close(json, ']');
    }
    if (history->value_count > 0) {
        plog_json_open(json, "values", '[', PLOG_JSON_LINES);
        for (int at = 0; at < history->value_count; at++)
            write_values(json, &history->values[at], history->step_count);
        plog_json_close(json, ']');
    }
    plog_json_close(json, '}');
}
