/* The flat tables of the text reports. */
#include "profile/listing.h"
#include "schema/kinds.h"
#include "view/declared.h"
#include "view/text/sections.h"

static const struct plog_cell nothing = {""};

static void add_spread_cells(struct plog_grid *grid, const struct plog_profile *profile, struct plog_stat time) {
    bool spread = profile->ranks > 1 && time.max > 0;
    plog_grid_cell(grid, "Max", spread ? plog_cell_seconds(time.max) : nothing);
    plog_grid_cell(grid, "Max/mean", spread ? plog_cell_ratio(time.max, time.mean) : nothing);
    plog_grid_cell(grid, "Slowest rank", spread ? plog_cell_number(time.max_rank) : nothing);
}

void plog_add_time_cells(struct plog_grid *grid, const struct plog_profile *profile, enum plog_table_id table,
                         int row) {
    struct plog_stat time = plog_profile_stat(profile, table, row, METRIC_TIME);
    int ranks = plog_profile_at(profile, table, row)->ranks;
    bool is_estimated = plog_profile_at(profile, table, row)->flags & PLOG_ROW_ESTIMATED;
    plog_grid_cell(grid, "Calls", plog_cell_number(plog_profile_stat(profile, table, row, METRIC_COUNT).mean));
    plog_grid_cell(grid, "Time", plog_cell_estimate(time.mean, is_estimated));
    plog_grid_cell(grid, "Share",
                   plog_cell_share(time.mean, plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean));
    plog_grid_cell(grid, table == PLOG_TABLE_STAGES ? "Untimed" : "Self",
                   plog_cell_estimate(plog_profile_stat(profile, table, row, METRIC_SELF).mean, is_estimated));
    add_spread_cells(grid, profile, time);
    plog_grid_cell(grid, "Only on",
                   ranks < profile->ranks ? plog_cell_counted(ranks, ranks == 1 ? "rank" : "ranks") : nothing);
}

static void write_stages(struct plog_out *out, const struct plog_profile *profile, const struct plog_listing *stages) {
    struct plog_grid grid = {.title = "Stage"};
    for (int at = 0; at < stages->count; at++) {
        int stage = stages->entries[at].row;
        if (!plog_profile_stage_is_visible(profile, stage))
            continue;
        plog_grid_row(&grid, plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage), 0);
        plog_add_time_cells(&grid, profile, PLOG_TABLE_STAGES, stage);
    }
    plog_grid_write(&grid, out);
}

static struct plog_cell work_cell(const struct plog_profile *profile, enum plog_table_id table, int row,
                                  enum plog_metric metric) {
    double total = plog_profile_stat(profile, table, row, metric).sum;
    enum plog_quantity quantity = plog_kind_info(plog_profile_at(profile, table, row)->kind)->quantity;
    if (total == 0)
        return nothing;
    if (metric == METRIC_FLOPS)
        return plog_cell_prefixed(total, "");
    /* Ranks perform the same iterations together, so the mean is shown instead of the sum. */
    if (metric == METRIC_QUANTITY && quantity == PLOG_QUANTITY_ITERATIONS)
        return plog_cell_counted(total / plog_profile_at(profile, table, row)->ranks, "iter");
    if (metric == METRIC_QUANTITY && quantity == PLOG_QUANTITY_BYTES)
        return plog_cell_in_unit(total, PLOG_UNIT_BYTES);
    return plog_cell_in_unit(total, plog_metric_info(metric)->unit);
}

static void add_work_row(struct plog_grid *grid, const struct plog_profile *profile, enum plog_table_id table, int row,
                         const char *name) {
    bool has_work = false;
    for (enum plog_metric metric = 0; (int)metric < PLOG_AMOUNTS; metric++)
        has_work |= profile->tables[table].columns[metric] && !plog_metric_is_extra((int)metric) &&
                    plog_profile_stat(profile, table, row, metric).sum > 0;
    if (!has_work)
        return;
    plog_grid_row(grid, name, 0);
    for (enum plog_metric metric = 0; (int)metric < PLOG_AMOUNTS; metric++) {
        if (!plog_metric_is_extra((int)metric))
            plog_grid_cell(grid, plog_metric_info(metric)->label, work_cell(profile, table, row, metric));
        if (metric != METRIC_FLOPS)
            continue;
        double flops = plog_profile_stat(profile, table, row, metric).sum;
        double time = plog_profile_stat(profile, table, row, METRIC_TIME).max;
        plog_grid_cell(grid, "Flop/s", flops > 0 && time > 0 ? plog_cell_prefixed(flops / time, "") : nothing);
    }
}

static void add_object_row(struct plog_grid *grid, const struct plog_profile *profile, int row) {
    plog_grid_row(grid, plog_profile_row_name(profile, PLOG_TABLE_OBJECTS, row), 0);
    struct plog_columns columns = plog_table_columns(PLOG_TABLE_OBJECTS);
    for (int at = 0; at < columns.count; at++)
        if (plog_metric_info(columns.ids[at])->label)
            plog_grid_cell(grid, plog_metric_info(columns.ids[at])->label,
                           work_cell(profile, PLOG_TABLE_OBJECTS, row, columns.ids[at]));
}

void plog_write_titled(struct plog_grid *grid, struct plog_out *out, const char *what, const char *stage_name) {
    struct plog_buffer title = {0};
    if (grid->rows > 0)
        plog_buffer_format(&title, "%s in %s", what, stage_name);
    plog_out_needs(out, !title.failed);
    grid->title = plog_buffer_text(&title);
    plog_grid_write(grid, out);
    plog_buffer_free(&title);
}

static void write_stage(struct plog_out *out, const struct plog_profile *profile, int stage,
                        const struct plog_listing *events, const struct plog_listing *objects) {
    struct plog_grid times = {0};
    struct plog_grid threads = {0};
    struct plog_grid work = {0};
    struct plog_grid classes = {0};
    add_work_row(&work, profile, PLOG_TABLE_STAGES, stage, "(whole stage)");
    for (struct plog_span span = plog_listing_span(events, stage); span.first < span.end; span.first++) {
        int row = events->entries[span.first].row;
        const char *name = plog_profile_row_name(profile, PLOG_TABLE_EVENTS, row);
        plog_grid_row(&times, name, 0);
        plog_add_time_cells(&times, profile, PLOG_TABLE_EVENTS, row);
        plog_add_team_row(&threads, profile, row);
        add_work_row(&work, profile, PLOG_TABLE_EVENTS, row, name);
    }
    for (struct plog_span span = plog_listing_span(objects, stage); span.first < span.end; span.first++)
        add_object_row(&classes, profile, objects->entries[span.first].row);

    const char *stage_name = plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage);
    plog_write_titled(&times, out, "Events", stage_name);
    plog_write_titled(&threads, out, "Threads", stage_name);
    plog_write_titled(&work, out, "Work", stage_name);
    plog_write_device_tables(out, profile, stage, events);
    plog_write_titled(&classes, out, "Objects", stage_name);
}

void plog_write_event_tables(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_listing stages, events, objects;
    plog_out_needs(out, plog_listing_make(&stages, profile, PLOG_TABLE_STAGES, PLOG_ORDER_TIME));
    plog_out_needs(out, plog_listing_make(&events, profile, PLOG_TABLE_EVENTS, PLOG_ORDER_TIME));
    plog_out_needs(out, plog_listing_make(&objects, profile, PLOG_TABLE_OBJECTS, PLOG_ORDER_ARRIVAL));
    write_stages(out, profile, &stages);
    for (int at = 0; at < stages.count; at++)
        if (plog_profile_stage_is_visible(profile, stages.entries[at].row))
            write_stage(out, profile, stages.entries[at].row, &events, &objects);
    plog_write_steps(out, profile, &stages, &events);
    plog_listing_free(&stages);
    plog_listing_free(&events);
    plog_listing_free(&objects);
}

void plog_write_tables(struct plog_out *out, const struct plog_profile *profile) {
    plog_write_event_tables(out, profile);
    plog_write_declared(out, profile);
    plog_write_mpi(out, profile);
}
