#include "base/errors.h"
#include "profile/derive.h"
#include "profile/fields.h"
#include "profile/json/columns.h"
#include "profile/json/write_why.h"
#include "profile/listing.h"
#include "schema/kinds.h"
#include "schema/sections.h"
#include "view/formats.h"

#include <stdlib.h>

struct document {
    struct plog_json *json;
    const struct plog_profile *profile;
    bool one_rank; /* If set, each metric is written as a number instead of a statistic. */
    bool is_compact;
    struct plog_listing listings[PLOG_TABLES];
    struct plog_columns columns[PLOG_TABLES];
};

typedef void row_writer(const struct document *document, enum plog_table_id table, int row);

static void write_metric(const struct document *document, const char *key, enum plog_table_id table, int row,
                         enum plog_metric metric) {
    struct plog_json *json = document->json;
    struct plog_stat stat = plog_profile_stat(document->profile, table, row, metric);
    enum plog_merge_rule merge = plog_column_info(table, metric)->merge;
    if (document->one_rank || document->is_compact || merge != PLOG_MERGE_STATISTIC) {
        plog_json_number(json, key, plog_stat_shown(&stat, merge));
        return;
    }
    plog_json_open(json, key, '{', PLOG_JSON_ONE_LINE);
    for (int part = 0; part < PLOG_STAT_PARTS; part++)
        plog_json_number(json, plog_stat_part_name(part), plog_stat_part(&stat, part));
    plog_json_close(json, '}');
}

static void write_counters(const struct document *document, enum plog_table_id table, int row) {
    plog_json_open(document->json, plog_metric_info(METRIC_COUNTER)->key, '{', PLOG_JSON_LINES);
    for (int place = 0; place < PLOG_MAX_COUNTERS; place++) {
        const char *name = plog_profile_counter_name(document->profile, place);
        if (*name)
            write_metric(document, name, table, row, (enum plog_metric)(METRIC_COUNTER + place));
    }
    plog_json_close(document->json, '}');
    double per_cycle = plog_profile_ipc(document->profile, table, row);
    if (per_cycle >= 0)
        plog_json_number(document->json, "instructions_per_cycle", per_cycle);
}

static void write_metrics(const struct document *document, enum plog_table_id table, int row) {
    bool has_counters = false;
    for (int at = 0; at < document->columns[table].count; at++) {
        enum plog_metric metric = document->columns[table].ids[at];
        if (plog_json_is_counter(table, metric))
            has_counters = true;
        else if (plog_json_has_metric(document->one_rank, table, metric))
            write_metric(document, plog_json_metric_key(table, metric), table, row, metric);
    }
    if (has_counters)
        write_counters(document, table, row);
}

static void write_ranks_and_metrics(const struct document *document, enum plog_table_id table, int row) {
    const struct plog_row *written = plog_profile_at(document->profile, table, row);
    if (!document->one_rank)
        plog_json_number(document->json, "ranks", written->ranks);
    /* These are needed to regenerate PETSc's formats from a json profile. */
    if (!document->one_rank && !plog_table_is_tree(table)) {
        plog_json_number(document->json, "first_rank", written->first_rank);
        plog_json_number(document->json, "order", written->order);
    }
    write_metrics(document, table, row);
    plog_json_bands(document->json, document->profile, table, row);
}

static void write_rows_of(const struct document *document, const char *key, enum plog_table_id table, int owner,
                          row_writer *write_row) {
    const struct plog_listing *listing = &document->listings[table];
    if (document->is_compact && plog_columns_key(table))
        return;
    plog_json_open(document->json, key, '[', PLOG_JSON_LINES);
    for (struct plog_span span = plog_listing_span(listing, owner); span.first < span.end; span.first++)
        write_row(document, table, listing->entries[span.first].row);
    plog_json_close(document->json, ']');
}

static void write_step_stat(const struct document *document, const char *key, enum plog_table_id table, int row,
                            enum plog_side side) {
    struct plog_step_stat steps;
    if (!plog_profile_steps_on(document->profile, table, row, side, &steps))
        return;
    plog_json_open(document->json, key, '{', PLOG_JSON_ONE_LINE);
    for (int part = 0; part < PLOG_STEP_PARTS; part++)
        plog_json_number(document->json, plog_step_part_name(part), plog_step_part(&steps, part));
    plog_json_close(document->json, '}');
}

static void write_team(const struct document *document, enum plog_table_id table, int row) {
    struct plog_json *json = document->json;
    struct plog_team team = plog_profile_team(document->profile, table, row);
    if (team.count == 0)
        return;
    plog_json_open(json, "threads", '{', PLOG_JSON_ONE_LINE);
    for (int part = 0; part < PLOG_TEAM_PARTS; part++)
        plog_json_number(json, plog_team_part_name(part), plog_team_part(&team, part));
    plog_json_number(json, "elapsed", team.elapsed);
    plog_json_number(json, "rank", team.rank);
    plog_json_number(json, "first_thread", team.first);
    plog_json_number(json, "max_thread", team.slowest);
    if (team.is_max_in_turn)
        plog_json_flag(json, "max_in_turn", true);
    plog_json_close(json, '}');
}

static void open_leaf(const struct document *document, const char *key, enum plog_table_id table, int row) {
    plog_json_open(document->json, NULL, '{', document->one_rank ? PLOG_JSON_ONE_LINE : PLOG_JSON_LINES);
    plog_json_text(document->json, key, plog_profile_row_name(document->profile, table, row));
}

static void write_if_estimated(const struct document *document, enum plog_table_id table, int row) {
    if (plog_profile_at(document->profile, table, row)->flags & PLOG_ROW_ESTIMATED)
        plog_json_flag(document->json, "estimated", true);
}

static void write_event(const struct document *document, enum plog_table_id table, int row) {
    const struct plog_row *event = plog_profile_at(document->profile, table, row);
    open_leaf(document, "name", table, row);
    plog_json_text(document->json, "class", plog_profile_text(document->profile, event->detail));
    plog_json_text(document->json, "kind", plog_kind_info(event->kind)->key);
    if (event->flags & PLOG_ROW_WRAPPED)
        plog_json_flag(document->json, "wrapped", true);
    write_if_estimated(document, table, row);
    if (table == PLOG_TABLE_SECTION_EVENTS)
        plog_json_number(document->json, "depth", event->depth);
    write_ranks_and_metrics(document, table, row);
    if (table == PLOG_TABLE_EVENTS || event->owner == PLOG_SECTION_LOOP)
        write_step_stat(document, "per_step", table, row, PLOG_ON_HOST);
    write_step_stat(document, "gpu_per_step", table, row, PLOG_ON_DEVICE);
    write_team(document, table, row);
    plog_json_close(document->json, '}');
}

static void write_class_or_kind(const struct document *document, enum plog_table_id table, int row) {
    open_leaf(document, table == PLOG_TABLE_OBJECTS ? "class" : "kind", table, row);
    write_ranks_and_metrics(document, table, row);
    plog_json_close(document->json, '}');
}

static void write_section(const struct document *document, enum plog_table_id table, int row) {
    plog_json_open(document->json, NULL, '{', PLOG_JSON_LINES);
    plog_json_text(document->json, "name", plog_profile_row_name(document->profile, table, row));
    write_metrics(document, table, row);
    write_rows_of(document, "events", PLOG_TABLE_SECTION_EVENTS, row, write_event);
    write_rows_of(document, "kinds", PLOG_TABLE_SECTION_KINDS, row, write_class_or_kind);
    plog_json_close(document->json, '}');
}

static void write_stage(const struct document *document, enum plog_table_id table, int row) {
    const struct plog_row *stage = plog_profile_at(document->profile, table, row);
    plog_json_open(document->json, NULL, '{', PLOG_JSON_LINES);
    plog_json_text(document->json, "name", plog_profile_text(document->profile, stage->name));
    plog_json_flag(document->json, "visible", !(stage->flags & PLOG_ROW_INVISIBLE));
    write_ranks_and_metrics(document, table, row);
    if (!document->one_rank)
        plog_json_efficiency(document->json, document->profile, row);
    write_rows_of(document, "events", PLOG_TABLE_EVENTS, row, write_event);
    write_rows_of(document, "objects", PLOG_TABLE_OBJECTS, row, write_class_or_kind);
    plog_json_close(document->json, '}');
}

static void write_path(const struct document *document, int row) {
    const struct plog_row *last = plog_profile_at(document->profile, PLOG_TABLE_TREE, row);
    if (last->owner != PLOG_ABSENT)
        write_path(document, last->owner);
    plog_json_text(document->json, NULL, plog_profile_text(document->profile, last->name));
}

static void write_subtree(const struct document *document, enum plog_table_id table, int row) {
    const struct plog_listing *listing = &document->listings[table];
    plog_json_open(document->json, NULL, '{', document->one_rank ? PLOG_JSON_ONE_LINE : PLOG_JSON_LINES);
    plog_json_open(document->json, "path", '[', PLOG_JSON_ONE_LINE);
    write_path(document, row);
    plog_json_close(document->json, ']');
    plog_json_flag(document->json, "is_stage", plog_profile_at(document->profile, table, row)->flags & PLOG_ROW_STAGE);
    write_if_estimated(document, table, row);
    write_ranks_and_metrics(document, table, row);
    plog_json_close(document->json, '}');
    for (struct plog_span span = plog_listing_span(listing, row); span.first < span.end; span.first++)
        write_subtree(document, table, listing->entries[span.first].row);
}

static void write_warning(const struct document *document, enum plog_table_id table, int row) {
    const struct plog_profile *profile = document->profile;
    const struct plog_row *warning = plog_profile_at(profile, table, row);
    plog_json_open(document->json, NULL, '{', PLOG_JSON_ONE_LINE);
    plog_json_text(document->json, "kind", plog_error_key(warning->owner));
    plog_json_text(document->json, "name", plog_profile_text(profile, warning->name));
    plog_json_number(document->json, "count", plog_profile_stat(profile, table, row, METRIC_COUNT).sum);
    plog_json_number(document->json, "rank", warning->first_rank);
    plog_json_number(document->json, "ranks", warning->ranks);
    plog_json_text(document->json, "text", plog_profile_text(profile, warning->detail));
    plog_json_close(document->json, '}');
}

static void write_gpu(const struct document *document, enum plog_table_id table, int row) {
    const struct plog_profile *profile = document->profile;
    const struct plog_row *gpu = plog_profile_at(profile, table, row);
    double memory = plog_profile_stat(profile, table, row, METRIC_GPU_MEMORY).max;
    plog_json_open(document->json, NULL, '{', PLOG_JSON_ONE_LINE);
    plog_json_text(document->json, "name", plog_profile_text(profile, gpu->name));
    plog_json_text(document->json, "runtime", plog_profile_metadata_text(profile, PLOG_METADATA_GPU_RUNTIME));
    plog_json_text(document->json, "driver", plog_profile_metadata_text(profile, PLOG_METADATA_GPU_DRIVER));
    plog_json_number(document->json, "device", gpu->owner);
    if (memory > 0)
        plog_json_number(document->json, plog_metric_info(METRIC_GPU_MEMORY)->key, memory);
    if (!document->one_rank)
        plog_json_number(document->json, "ranks", gpu->ranks);
    else if (gpu->detail != PLOG_ABSENT)
        plog_json_text(document->json, "bus", plog_profile_text(profile, gpu->detail));
    plog_json_close(document->json, '}');
}

static void write_field(const struct document *document, enum plog_metadata field) {
    const struct plog_metadata_value *value = &document->profile->metadata[field];
    if (value->known && value->text == PLOG_ABSENT)
        plog_json_number(document->json, plog_metadata_info(field)->key, value->number);
    else if (value->known)
        plog_json_text(document->json, plog_metadata_info(field)->key,
                       plog_profile_text(document->profile, value->text));
}

static void write_metadata(const struct document *document, bool of_machine) {
    for (enum plog_metadata field = 0; field < PLOG_METADATA_FIELDS; field++)
        if (plog_metadata_info(field)->key && plog_metadata_info(field)->of_machine == of_machine)
            write_field(document, field);
}

/* The order of the keys is written separately, because other tools may reorder the keys of a JSON object. */
static void write_key_orders(struct plog_json *json, const struct plog_profile *profile) {
    plog_json_open(json, "counter_names", '[', PLOG_JSON_ONE_LINE);
    for (int place = 0; place < PLOG_MAX_COUNTERS; place++)
        if (*plog_profile_counter_name(profile, place))
            plog_json_text(json, NULL, plog_profile_counter_name(profile, place));
    plog_json_close(json, ']');
    plog_json_open(json, "info_keys", '[', PLOG_JSON_ONE_LINE);
    for (int row = 0; row < profile->tables[PLOG_TABLE_NOTES].count; row++)
        plog_json_text(json, NULL, plog_profile_row_name(profile, PLOG_TABLE_NOTES, row));
    plog_json_close(json, ']');
}

static void write_mark(struct plog_json *json, const struct plog_snapshot_mark *mark) {
    plog_json_open(json, "snapshot", '{', PLOG_JSON_LINES);
    plog_json_text(json, "run", mark->run);
    plog_json_flag(json, "run_is_shared", mark->run_is_shared);
    plog_json_number(json, "rank", mark->rank);
    plog_json_number(json, "ranks", mark->ranks);
    plog_json_number(json, "started", mark->started);
    plog_json_number(json, "written", mark->written);
    plog_json_number(json, "period", mark->period);
    plog_json_flag(json, "finished", mark->finished);
    if (mark->is_in_mpi_finalize)
        plog_json_flag(json, "in_mpi_finalize", true);
    plog_json_text(json, "where", mark->where);
    plog_json_number(json, "open_seconds", mark->open_seconds);
    if (mark->position)
        plog_json_position(json, mark->position);
    plog_json_close(json, '}');
}

static void write_run(const struct document *document) {
    struct plog_json *json = document->json;
    const struct plog_profile *profile = document->profile;
    plog_json_open(json, "run", '{', PLOG_JSON_LINES);
    write_metadata(document, false);
    plog_json_number(json, "ranks", profile->ranks);
    write_metrics(document, PLOG_TABLE_RUN, 0);
    if (profile->incomplete)
        plog_json_flag(json, "incomplete", true);
    if (profile->unfinished)
        plog_json_flag(json, "finished", false);
    plog_json_open(json, "not_measured", '[', PLOG_JSON_ONE_LINE);
    const struct plog_columns *columns = &document->columns[PLOG_TABLE_EVENTS];
    for (int at = 0; at < columns->count; at++)
        if (!plog_profile_measured(profile, columns->ids[at]))
            plog_json_text(json, NULL, plog_metric_info(columns->ids[at])->key);
    plog_json_close(json, ']');
    write_key_orders(json, profile);
    plog_json_open(json, "info", '{', PLOG_JSON_LINES);
    for (int row = 0; row < profile->tables[PLOG_TABLE_NOTES].count; row++)
        plog_json_text(json, plog_profile_row_name(profile, PLOG_TABLE_NOTES, row),
                       plog_profile_text(profile, plog_profile_at(profile, PLOG_TABLE_NOTES, row)->detail));
    plog_json_close(json, '}');
    plog_json_close(json, '}');
}

static void open_document(struct document *document) {
    PLOG_EACH_TABLE (table) {
        enum plog_order order = plog_table_info(table)->columns ? PLOG_ORDER_ARRIVAL_UNGROUPED : PLOG_ORDER_ARRIVAL;
        order =
            plog_table_info(table)->is_sampled || plog_table_info(table)->is_pruned ? PLOG_ORDER_TIME_UNGROUPED : order;
        plog_out_needs(document->json->out,
                       plog_listing_make(&document->listings[table], document->profile, table, order));
        document->columns[table] = plog_profile_columns(document->profile, table);
    }
    plog_json_open(document->json, NULL, '{', PLOG_JSON_LINES);
}

static void close_document(struct document *document) {
    plog_json_close(document->json, '}');
    PLOG_EACH_TABLE (table)
        plog_listing_free(&document->listings[table]);
}

static void write_owners(const struct document *document, enum plog_table_id table, int row) {
    const struct plog_table_info *info = plog_table_info(table);
    int owner = plog_profile_at(document->profile, table, row)->owner;
    if (!info->has_owner)
        return;
    write_owners(document, info->owner, owner);
    plog_json_text(document->json, plog_json_owner_key(info->owner),
                   plog_profile_row_name(document->profile, info->owner, owner));
}

/* It frees the fields. */
static void write_fields(struct plog_json *json, const struct plog_field_info *infos, struct plog_fields fields) {
    for (int at = 0; at < PLOG_MAX_FIELDS; at++) {
        if (infos[at].is_list) {
            plog_json_open(json, infos[at].key, '[', PLOG_JSON_ONE_LINE);
            for (const char *item; (item = plog_list_take(&fields.text[at]));)
                plog_json_text(json, NULL, item);
            plog_json_close(json, ']');
        } else if (*fields.text[at] && infos[at].is_number) {
            plog_json_number(json, infos[at].key, strtod(fields.text[at], NULL));
        } else if (*fields.text[at] || at == 0) {
            plog_json_text(json, plog_json_field_key(infos, at), fields.text[at]);
        }
    }
    plog_out_needs(json->out, !fields.storage.failed);
    plog_buffer_free(&fields.storage);
}

static void write_declared_row(const struct document *document, enum plog_table_id table, int row) {
    const struct plog_row *written = plog_profile_at(document->profile, table, row);
    const struct plog_table_info *info = plog_table_info(table);
    bool is_brief = document->one_rank || info->is_sampled || info->is_pruned;
    plog_json_open(document->json, NULL, '{', is_brief ? PLOG_JSON_ONE_LINE : PLOG_JSON_LINES);
    write_fields(document->json, info->fields, plog_profile_fields(document->profile, table, row));
    if (!plog_table_is_tree(table))
        write_owners(document, table, row);
    else if (written->owner != PLOG_ABSENT)
        plog_json_number(document->json, "parent", written->owner);
    if (written->flags & PLOG_ROW_STAGE)
        plog_json_flag(document->json, "is_stage", true);
    write_ranks_and_metrics(document, table, row);
    write_team(document, table, row);
    if (info->detail_key && written->detail != PLOG_ABSENT) {
        plog_json_open(document->json, info->detail_key, '{', PLOG_JSON_ONE_LINE);
        write_fields(document->json, info->detail_fields,
                     plog_fields_split(plog_profile_text(document->profile, written->detail)));
        plog_json_close(document->json, '}');
    }
    plog_json_close(document->json, '}');
}

static void write_declared(const struct document *document, enum plog_table_id table) {
    const struct plog_table_info *info = plog_table_info(table);
    if (info->is_record) {
        plog_json_open(document->json, info->key, '{', PLOG_JSON_LINES);
        write_metrics(document, table, 0);
        plog_json_close(document->json, '}');
    } else if (plog_table_is_tree(table)) {
        /* In the table's own order, so that a row's number is its index in the list. */
        plog_json_open(document->json, info->key, '[', PLOG_JSON_LINES);
        for (int row = 0; row < document->profile->tables[table].count; row++)
            write_declared_row(document, table, row);
        plog_json_close(document->json, ']');
    } else {
        write_rows_of(document, info->key, table, PLOG_ABSENT, write_declared_row);
    }
}

static void write_tables(const struct document *document) {
    write_rows_of(document, "stages", PLOG_TABLE_STAGES, PLOG_ABSENT, write_stage);
    write_rows_of(document, "tree", PLOG_TABLE_TREE, PLOG_ABSENT, write_subtree);
    plog_json_open(document->json, "steps", '{', PLOG_JSON_ONE_LINE);
    plog_json_number(document->json, "count",
                     plog_profile_stat(document->profile, PLOG_TABLE_RUN, 0, METRIC_STEPS).max);
    plog_json_number(document->json, "skipped",
                     plog_profile_stat(document->profile, PLOG_TABLE_RUN, 0, METRIC_SKIPPED_STEPS).max);
    if (!document->one_rank && document->profile->stepping.ranks > 0)
        plog_json_number(document->json, "ranks", document->profile->stepping.ranks);
    write_step_stat(document, "time", PLOG_TABLE_RUN, 0, PLOG_ON_HOST);
    write_step_stat(document, "gpu_time", PLOG_TABLE_RUN, 0, PLOG_ON_DEVICE);
    plog_json_close(document->json, '}');
    write_rows_of(document, "sections", PLOG_TABLE_SECTIONS, PLOG_ABSENT, write_section);
    for (enum plog_table_id table = PLOG_FIRST_DECLARED_TABLE; plog_table_info(table); table++)
        if (document->profile->tables[table].count > 0)
            write_declared(document, table);
    plog_json_efficiency(document->json, document->profile, PLOG_ABSENT);
}

static void write_rank(void *json, const struct plog_profile *profile) {
    struct document document = {.json = json, .profile = profile, .one_rank = true};
    open_document(&document);
    plog_json_number(json, "rank", profile->first_rank);
    write_field(&document, PLOG_METADATA_HOST);
    write_field(&document, PLOG_METADATA_BINDING);
    write_rows_of(&document, "gpus", PLOG_TABLE_GPUS, PLOG_ABSENT, write_gpu);
    write_metrics(&document, PLOG_TABLE_RUN, 0);
    write_tables(&document);
    close_document(&document);
}

void plog_write_json(struct plog_out *out, const struct plog_view *view) {
    struct plog_json json = {.out = out};
    struct document document = {.json = &json, .profile = view->profile, .is_compact = view->mark};
    open_document(&document);
    plog_json_text(&json, "format", PLOG_PROFILE_FORMAT);
    plog_json_number(&json, "version", view->mark ? PLOG_COMPACT_VERSION : PLOG_PROFILE_VERSION);
    if (view->mark)
        write_mark(&json, view->mark);
    write_run(&document);
    plog_json_open(&json, "machine", '{', PLOG_JSON_LINES);
    write_metadata(&document, true);
    write_rows_of(&document, "gpus", PLOG_TABLE_GPUS, PLOG_ABSENT, write_gpu);
    plog_json_close(&json, '}');
    write_tables(&document);
    if (document.is_compact)
        plog_json_columns(&json, view->profile);
    plog_json_history(&json, view->profile, !view->mark);
    plog_json_map(&json, view->profile);
    plog_json_activity(&json, view->profile);
    plog_json_traffic(&json, &view->profile->traffic, !view->mark);
    plog_json_findings(&json, view->profile);
    write_rows_of(&document, "warnings", PLOG_TABLE_WARNINGS, PLOG_ABSENT, write_warning);
    if (view->per_rank) {
        plog_json_open(&json, "per_rank", '[', PLOG_JSON_LINES);
        plog_out_needs(out, view->each_rank(view->source, write_rank, &json));
        plog_json_close(&json, ']');
    }
    close_document(&document);
    plog_out_text(out, "\n");
}
