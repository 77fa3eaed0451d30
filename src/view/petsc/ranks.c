/* PETSc's two formats of raw metrics for each rank: ascii_csv and ascii_info_detail. Each has a row for every stage,
 * rank and event, whether or not the event ran there. */
#include "base/escape.h"
#include "profile/listing.h"
#include "schema/fields.h"
#include "schema/standard_names.h"
#include "view/formats.h"

#include <float.h>
#include <stdlib.h>

/* PETSc puts this word in place of an event's name in a stage's own row. */
static const char own_row[] = "summary";

struct raw {
    double count, time, sync_time, messages, bytes, reductions, flops;
    bool has_fields;
    double fields[PLOG_FIELD_VALUES]; /* As in PETSc, one that was not set is -1. */
};

struct grid {
    struct plog_out *out;
    const struct plog_profile *all;
    struct plog_listing stages;
    const char **events; /* Null for the stage's own row, and then each event's name once. */
    int event_count;
    /* `event` is null for the stage's own row. */
    void (*write_row)(struct plog_out *out, const char *stage, const char *event, int rank, struct raw raw);
};

static void make_grid(struct grid *grid) {
    const struct plog_profile *all = grid->all;
    struct plog_listing events;
    bool *listed = calloc((size_t)plog_names_count(&all->names) + 1, sizeof *listed);
    grid->events = calloc((size_t)all->tables[PLOG_TABLE_EVENTS].count + 1, sizeof *grid->events);
    plog_out_needs(grid->out, plog_listing_make(&grid->stages, all, PLOG_TABLE_STAGES, PLOG_ORDER_ARRIVAL));
    plog_out_needs(grid->out, plog_listing_make(&events, all, PLOG_TABLE_EVENTS, PLOG_ORDER_ARRIVAL_UNGROUPED));
    grid->event_count = plog_out_needs(grid->out, listed && grid->events) ? 1 : 0;
    for (int at = 0; listed && grid->events && at < events.count; at++) {
        int name = plog_profile_at(all, PLOG_TABLE_EVENTS, events.entries[at].row)->name;
        if (!listed[name])
            grid->events[grid->event_count++] = plog_profile_text(all, name);
        listed[name] = true;
    }
    plog_listing_free(&events);
    free(listed);
}

static void free_grid(struct grid *grid) {
    plog_listing_free(&grid->stages);
    free(grid->events);
}

static const char *stage_name(const struct grid *grid, int at) {
    return plog_profile_row_name(grid->all, PLOG_TABLE_STAGES, grid->stages.entries[at].row);
}

static const char *shown_event(const char *event) {
    if (!event)
        return own_row;
    return strcmp(event, own_row) == 0 ? "summary (event)" : event;
}

static double sum_of(const struct plog_profile *profile, enum plog_table_id table, int row, enum plog_metric metric) {
    return plog_profile_stat(profile, table, row, metric).sum;
}

/* `event` is null for the stage's own row. */
static struct raw raw_of(const struct plog_profile *profile, int stage, const char *event) {
    enum plog_table_id table = event ? PLOG_TABLE_EVENTS : PLOG_TABLE_STAGES;
    int row = event ? plog_profile_find(profile, table, stage, event) : stage;
    struct raw raw = {
        .count = sum_of(profile, table, row, METRIC_COUNT),
        .time = sum_of(profile, table, row, METRIC_TIME),
        .messages = sum_of(profile, table, row, METRIC_MESSAGES) + sum_of(profile, table, row, METRIC_RECEIVES),
        .bytes = sum_of(profile, table, row, METRIC_BYTES) + sum_of(profile, table, row, METRIC_RECEIVED_BYTES),
        .reductions = sum_of(profile, table, row, METRIC_REDUCTIONS),
        .flops = sum_of(profile, table, row, METRIC_FLOPS)};
    if (event) {
        char wait[PLOG_SYNC_NAME_SIZE];
        plog_sync_name(event, wait);
        raw.sync_time = sum_of(profile, table, plog_profile_find(profile, table, stage, wait), METRIC_TIME);
    }
    for (int value = 0; event && row != PLOG_ABSENT && value < PLOG_FIELD_VALUES; value++) {
        int field = plog_profile_find(profile, PLOG_TABLE_FIELDS, row, plog_field_value_name(value));
        raw.has_fields |= field != PLOG_ABSENT;
        raw.fields[value] = field == PLOG_ABSENT ? -1 : plog_profile_stat(profile, PLOG_TABLE_FIELDS, field, 0).max;
    }
    return raw;
}

static void write_rows(void *context, const struct plog_profile *profile) {
    const struct grid *grid = context;
    for (int at = 0; at < grid->stages.count; at++) {
        const char *name = stage_name(grid, at);
        int stage = plog_profile_find(profile, PLOG_TABLE_STAGES, PLOG_ABSENT, name);
        for (int event = 0; event < grid->event_count; event++)
            grid->write_row(grid->out, name, grid->events[event], profile->first_rank,
                            raw_of(profile, stage, grid->events[event]));
    }
}

/* PETSc ends a whole number with a decimal point, so that Python reads it as a float. */
static void write_real(struct plog_out *out, const char *before, double value) {
    plog_out_text(out, before);
    plog_out_exact(out, value < DBL_MAX ? value : DBL_MAX);
    plog_out_repeat(out, '.', value < 0x1p63 && value == (double)(int64_t)value);
}

static void write_csv_row(struct plog_out *out, const char *stage, const char *event, int rank, struct raw raw) {
    plog_out_csv_field(out, stage);
    plog_out_text(out, ",");
    plog_out_csv_field(out, shown_event(event));
    plog_out_format(out, ",%d,%.0f", rank, raw.count);
    const double reals[] = {raw.time, raw.messages, raw.bytes, raw.reductions, raw.flops};
    for (int at = 0; at < PLOG_COUNT_OF(reals); at++)
        write_real(out, ",", reals[at]);
    for (int value = 0; raw.has_fields && value < PLOG_FIELD_VALUES; value++)
        write_real(out, ",", raw.fields[value]);
    plog_out_text(out, "\n");
}

void plog_write_petsc_csv_heading(struct plog_out *out, const struct plog_profile *profile) {
    plog_out_format(out,
                    "Stage Name,Event Name,Rank,Count,Time,Num Messages,Message Length,Num Reductions,FLOP,"
                    "dof0,dof1,dof2,dof3,dof4,dof5,dof6,dof7,e0,e1,e2,e3,e4,e5,e6,e7,%d\n",
                    profile->ranks);
}

void plog_write_petsc_csv(struct plog_out *out, const struct plog_view *view) {
    struct grid grid = {.out = out, .all = view->profile, .write_row = write_csv_row};
    make_grid(&grid);
    if (!view->continues)
        plog_write_petsc_csv_heading(out, view->profile);
    plog_out_needs(out, view->each_rank(view->source, write_rows, &grid));
    free_grid(&grid);
}

/* A JSON string literal is also a valid Python one. */
static void write_key(struct plog_out *out, const char *before, const char *key) {
    plog_out_format(out, "%s[", before);
    plog_out_json_string(out, key, false);
    plog_out_text(out, "]");
}

static void write_python_row(struct plog_out *out, const char *stage, const char *event, int rank, struct raw raw) {
    write_key(out, "Stages", stage);
    write_key(out, "", shown_event(event));
    plog_out_format(out, "[%d] = {", rank);
    if (event)
        plog_out_format(out, "\"count\" : %.0f, ", raw.count);
    write_real(out, "\"time\" : ", raw.time);
    if (event)
        write_real(out, ", \"syncTime\" : ", raw.sync_time);
    write_real(out, ", \"numMessages\" : ", raw.messages);
    write_real(out, ", \"messageLength\" : ", raw.bytes);
    write_real(out, ", \"numReductions\" : ", raw.reductions);
    write_real(out, ", \"flop\" : ", raw.flops);
    for (int value = 0; raw.has_fields && value < PLOG_FIELD_VALUES; value++)
        write_real(out,
                   value == 0             ? ", \"dof\" : ["
                   : value == PLOG_FIELDS ? "], \"error\" : ["
                                          : ", ",
                   raw.fields[value]);
    plog_out_text(out, raw.has_fields ? "]}\n" : "}\n");
}

static const struct {
    const char *name;
    enum plog_metric metric;
} locals[] = {{"LocalTimes", METRIC_TIME},
              {"LocalMessages", METRIC_TRANSFERS},
              {"LocalMessageLens", METRIC_TRANSFERRED_BYTES},
              {"LocalReductions", METRIC_REDUCTIONS},
              {"LocalFlop", METRIC_FLOPS}};

static void write_locals(void *out, const struct plog_profile *profile) {
    int rank = profile->first_rank;
    for (int at = 0; at < PLOG_COUNT_OF(locals); at++) {
        plog_out_format(out, "%s[%d]", locals[at].name, rank);
        write_real(out, " = ", sum_of(profile, PLOG_TABLE_RUN, 0, locals[at].metric));
        plog_out_text(out, "\n");
    }
    /* Like PETSc, this writes a zero if memory was not measured, because scripts expect a number. */
    plog_out_format(out, "LocalObjects[%d] = %.0f\nLocalMemory[%d] = %.0f.\n", rank,
                    sum_of(profile, PLOG_TABLE_RUN, 0, METRIC_CREATED), rank,
                    sum_of(profile, PLOG_TABLE_RUN, 0, METRIC_PEAK_MEMORY));
}

void plog_write_petsc_detail(struct plog_out *out, const struct plog_view *view) {
    struct grid grid = {.out = out, .all = view->profile, .write_row = write_python_row};
    make_grid(&grid);
    plog_out_format(out, "size = %d\n", view->profile->ranks);
    for (int at = 0; at < PLOG_COUNT_OF(locals); at++)
        plog_out_format(out, "%s = {}\n", locals[at].name);
    plog_out_text(out, "LocalObjects = {}\nLocalMemory = {}\nStages = {}\n");
    for (int at = 0; at < grid.stages.count; at++) {
        write_key(out, "Stages", stage_name(&grid, at));
        plog_out_text(out, " = {}\n");
        for (int event = 0; event < grid.event_count; event++) {
            write_key(out, "Stages", stage_name(&grid, at));
            write_key(out, "", shown_event(grid.events[event]));
            plog_out_text(out, " = {}\n");
        }
    }
    plog_out_needs(out, view->each_rank(view->source, write_locals, out));
    plog_out_needs(out, view->each_rank(view->source, write_rows, &grid));
    free_grid(&grid);
}
