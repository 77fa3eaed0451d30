/* The steps section of the text reports. */
#include "profile/listing.h"
#include "view/text/sections.h"

static void add_row(struct plog_grid *grid, const struct plog_profile *profile, const char *name, int depth,
                    const struct plog_step_stat *steps) {
    const struct plog_cell nothing = {""};
    struct plog_cell worst_step = nothing;
    (void)snprintf(worst_step.text, sizeof worst_step.text, "%.0f", steps->max_step);
    plog_grid_row(grid, name, depth);
    plog_grid_cell(grid, "Mean", plog_cell_seconds(steps->mean));
    plog_grid_cell(grid, "Min", plog_cell_seconds(steps->min));
    plog_grid_cell(grid, "Max", plog_cell_seconds(steps->max));
    plog_grid_cell(grid, "SD", plog_cell_seconds(steps->sd));
    plog_grid_cell(grid, "Worst step", worst_step);
    plog_grid_cell(grid, "On rank", profile->ranks > 1 ? plog_cell_number(steps->max_rank) : nothing);
}

static void add_device_row(struct plog_grid *grid, const struct plog_profile *profile, enum plog_table_id table,
                           int row, int depth) {
    struct plog_step_stat steps;
    if (plog_profile_steps_on(profile, table, row, PLOG_ON_DEVICE, &steps))
        add_row(grid, profile, "(on the device)", depth, &steps);
}

static void add_stage(struct plog_grid *grid, const struct plog_profile *profile, int stage,
                      const struct plog_listing *events) {
    bool headed = false;
    for (struct plog_span span = plog_listing_span(events, stage); span.first < span.end; span.first++) {
        int row = events->entries[span.first].row;
        struct plog_step_stat steps;
        if (!plog_profile_steps(profile, PLOG_TABLE_EVENTS, row, &steps) ||
            (steps.max == 0 &&
             !plog_profile_steps_on(profile, PLOG_TABLE_EVENTS, row, PLOG_ON_DEVICE, &(struct plog_step_stat){0})))
            continue;
        if (!headed)
            plog_grid_heading(grid, plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage));
        headed = true;
        add_row(grid, profile, plog_profile_row_name(profile, PLOG_TABLE_EVENTS, row), 1, &steps);
        add_device_row(grid, profile, PLOG_TABLE_EVENTS, row, 2);
    }
}

static void write_count(struct plog_out *out, struct plog_stat counted, struct plog_stat skipped) {
    struct plog_buffer text = {0};
    if (counted.min < counted.max)
        plog_buffer_format(&text, "from %.0f on rank %d to %.0f on rank %d", counted.min, counted.min_rank, counted.max,
                           counted.max_rank);
    else
        plog_buffer_format(&text, "%.0f", counted.max);
    if (skipped.max > 0)
        plog_buffer_format(&text, ", besides %.0f skipped and charged to Warm-up", skipped.max);
    plog_out_needs(out, !text.failed);
    plog_out_text(out, "\n");
    plog_write_field(out, "Steps", plog_buffer_text(&text));
    plog_buffer_free(&text);
}

static void write_time_per_element(struct plog_out *out, const struct plog_profile *profile, double step) {
    struct plog_buffer text = {0};
    double elements = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_ELEMENTS).sum;
    if (elements > 0)
        plog_buffer_format(&text, "%s a step", plog_cell_seconds(step / elements).text);
    if (elements > 0 && profile->ranks > 1)
        plog_buffer_format(&text, ", or %s summed over the ranks",
                           plog_cell_seconds(step * profile->ranks / elements).text);
    plog_finish_field(out, "Per element", &text);
}

void plog_write_steps(struct plog_out *out, const struct plog_profile *profile, const struct plog_listing *stages,
                      const struct plog_listing *events) {
    struct plog_stat counted = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_STEPS);
    struct plog_stat skipped = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_SKIPPED_STEPS);
    struct plog_step_stat whole;
    if (counted.max > 0 || skipped.max > 0)
        write_count(out, counted, skipped);
    if (!plog_profile_steps(profile, PLOG_TABLE_RUN, 0, &whole))
        return;
    write_time_per_element(out, profile, whole.mean);
    struct plog_grid grid = {.title = "Time in a step"};
    add_row(&grid, profile, "(whole step)", 0, &whole);
    add_device_row(&grid, profile, PLOG_TABLE_RUN, 0, 1);
    for (int at = 0; at < stages->count; at++)
        if (plog_profile_stage_is_visible(profile, stages->entries[at].row))
            add_stage(&grid, profile, stages->entries[at].row, events);
    plog_grid_write(&grid, out);
}
