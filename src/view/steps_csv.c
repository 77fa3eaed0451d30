/* The step history as CSV, with a row for each kept step. */
#include "base/escape.h"
#include "view/formats.h"

static void write_label(struct plog_out *out, const char *start, const char *joint, const char *end) {
    struct plog_buffer label = {0};
    plog_buffer_format(&label, "%s%s%s", start, joint, end);
    plog_out_needs(out, !label.failed);
    plog_out_text(out, ",");
    plog_out_csv_field(out, plog_buffer_text(&label));
    plog_buffer_free(&label);
}

void plog_write_steps_csv_heading(struct plog_out *out, const struct plog_profile *profile) {
    const struct plog_step_history *history = &profile->history;
    plog_out_text(out, "step,step_time_min,step_time_mean,step_time_max");
    for (int column = 0; column < history->value_count; column++) {
        const char *name = history->values[column].name;
        name = strcmp(name, "step_time") == 0 ? "value_step_time" : name;
        write_label(out, name, "_", "min");
        write_label(out, name, "_", "mean");
        write_label(out, name, "_", "max");
    }
    for (int at = 0; at < history->row_count; at++) {
        const struct plog_history_row *row = &history->rows[at];
        if (row->table == PLOG_TABLE_EVENTS)
            write_label(out,
                        plog_profile_row_name(profile, PLOG_TABLE_STAGES,
                                              plog_profile_at(profile, row->table, row->row)->owner),
                        " > ", plog_profile_row_name(profile, row->table, row->row));
    }
    plog_out_text(out, "\r\n");
}

static void write_number(struct plog_out *out, double number, bool is_known) {
    plog_out_text(out, ",");
    if (is_known)
        plog_out_exact(out, number);
}

static void write_statistic(struct plog_out *out, struct plog_history_value value) {
    write_number(out, value.min, value.ranks > 0);
    write_number(out, value.mean, value.ranks > 0);
    write_number(out, value.max, value.ranks > 0);
}

void plog_write_steps_csv(struct plog_out *out, const struct plog_view *view) {
    const struct plog_step_history *history = &view->profile->history;
    if (!view->continues)
        plog_write_steps_csv_heading(out, view->profile);
    for (int at = 0; at < history->step_count; at++) {
        const struct plog_history_step *step = &history->steps[at];
        plog_out_format(out, "%lld", (long long)step->number);
        write_statistic(out, (struct plog_history_value){step->min, step->sum / history->ranks, step->max, 1});
        for (int column = 0; column < history->value_count; column++)
            write_statistic(out, history->values[column].steps[at]);
        for (int row = 0; row < history->row_count; row++)
            if (history->rows[row].table == PLOG_TABLE_EVENTS)
                write_number(out, plog_step_history_time(history, history->rows[row].times[at], false), true);
        plog_out_text(out, "\r\n");
    }
}
