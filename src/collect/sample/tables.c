#include "collect/sample/tables.h"

#include "capture/capture.h"
#include "collect/pruning.h"
#include "collect/sample/files.h"
#include "collect/sample/folding.h"
#include "collect/sample/own_time.h"
#include "collect/sample/parts.h"
#include "collect/sample/regions.h"
#include "profile/fields.h"

#include <stdlib.h>

static void name_other_files(struct plog_buffer *rest, const char *name) {
    (void)name;
    plog_buffer_add_text(rest, PLOG_OTHER_FILES_NAME);
}

static void name_other_functions(struct plog_buffer *rest, const char *name) {
    struct plog_fields fields = plog_fields_split(name);
    plog_fields_join(rest, (const char *[]){PLOG_OTHER_FUNCTIONS, NULL, NULL, fields.text[PLOG_OWN_PART]});
    rest->failed |= fields.storage.failed;
    plog_buffer_free(&fields.storage);
}

static const struct plog_kept_table kept_tables[] = {
    {PLOG_TABLE_FUNCTIONS, PLOG_FUNCTION_TIME, 500, NULL},
    {PLOG_TABLE_MODULES, PLOG_SAMPLED_SECONDS, 64, NULL},
    {PLOG_TABLE_FILES, PLOG_SAMPLED_SECONDS, 64, name_other_files},
    {PLOG_TABLE_STACKS, PLOG_SAMPLED_SECONDS, 1500, NULL},
    {PLOG_TABLE_REGIONS, PLOG_SAMPLED_SECONDS, 200, NULL},
    {PLOG_TABLE_SERIAL, PLOG_SAMPLED_SECONDS, 25, NULL},
    {PLOG_TABLE_OWN_TIME, PLOG_SAMPLED_SECONDS, 100, name_other_functions}};

/* A function's rows in the whole tables, plus one. */
struct function_rows {
    int function, module, stack_name;
    int last_node; /* The last node whose time it was given, so that recursion counts once. */
};

struct work {
    struct plog_folder folder;
    struct plog_path path;
    struct plog_profile whole; /* All of this rank's rows, before they are pruned. */
    struct function_rows *rows;
    int capacity;
    double seconds;
};

static void add(struct plog_profile *profile, enum plog_table_id table, int row, int column, double amount) {
    plog_profile_add(profile, table, row, (enum plog_metric)column, amount);
}

static struct function_rows *rows_of(struct work *work, int function) {
    struct plog_profile *whole = &work->whole;
    struct function_rows *rows = &work->rows[function];
    if (rows->function)
        return rows;
    const char *joined = plog_folder_name(&work->folder, function);
    struct plog_fields fields = plog_fields_split(joined);
    const char *module = fields.text[PLOG_FIELD_MODULE];
    rows->function =
        1 + plog_profile_row(whole, PLOG_TABLE_FUNCTIONS, PLOG_ABSENT, plog_profile_name(whole, joined), 0);
    rows->stack_name = 1 + plog_profile_joined_name(whole, fields.text[PLOG_FIELD_NAME], module);
    rows->module =
        *module ? 1 + plog_profile_row(whole, PLOG_TABLE_MODULES, PLOG_ABSENT, plog_profile_name(whole, module), 0) : 0;
    plog_buffer_free(&fields.storage);
    return rows;
}

static int add_to_stack(struct plog_profile *whole, int parent, int name, unsigned flags, double seconds) {
    int row = plog_profile_row(whole, PLOG_TABLE_STACKS, parent, name, flags);
    add(whole, PLOG_TABLE_STACKS, row, PLOG_SAMPLED_SECONDS, seconds);
    return row;
}

static int add_to_open_calls(struct plog_profile *whole, const struct plog_node *node, double seconds) {
    int parent = node->parent ? add_to_open_calls(whole, node->parent, seconds) : PLOG_ABSENT;
    if (plog_capture_leaves_out_of_paths(node))
        return parent;
    return add_to_stack(whole, parent, plog_profile_joined_name(whole, node->name, NULL), plog_capture_path_flags(node),
                        seconds);
}

static void add_path(struct work *work, int node, double seconds) {
    struct plog_profile *whole = &work->whole;
    const struct plog_path *path = &work->path;
    whole->incomplete |=
        !PLOG_RESERVE(work->rows, work->capacity, plog_names_count(&work->folder.naming.descriptions.functions));
    if (whole->incomplete)
        return;
    int stack = add_to_open_calls(whole, path->open, seconds);
    for (int at = 0; at < path->length; at++) {
        struct function_rows *rows = rows_of(work, path->functions[at]);
        stack = add_to_stack(whole, stack, rows->stack_name - 1, 0, seconds);
        add(whole, PLOG_TABLE_FUNCTIONS, rows->function - 1, PLOG_FUNCTION_TIME, rows->last_node == node ? 0 : seconds);
        rows->last_node = node;
    }
    const struct function_rows *leaf = rows_of(work, path->functions[path->length - 1]);
    add(whole, PLOG_TABLE_FUNCTIONS, leaf->function - 1, PLOG_FUNCTION_SELF, seconds);
    add(whole, PLOG_TABLE_MODULES, leaf->module - 1, PLOG_SAMPLED_SECONDS, seconds);
    if (path->file != PLOG_NO_FILE)
        add(whole, PLOG_TABLE_FILES,
            plog_profile_row(whole, PLOG_TABLE_FILES, PLOG_ABSENT,
                             plog_profile_joined_name(whole, plog_files_path(path->file), NULL), 0),
            PLOG_SAMPLED_SECONDS, seconds);
    work->seconds += seconds;
}

/* Copies each node's time, which running threads go on changing, and marks the nodes that some time is under. */
static void read_store(struct plog_timed_node *nodes, bool *is_used, int last_node) {
    for (int node = last_node; node > 0; node--) {
        struct plog_stored_node stored = plog_store_node(node);
        bool is_thread = stored.parent && stored.frame.object == PLOG_OBJECT_THREAD;
        *(is_thread ? &nodes[node].team_seconds : &nodes[node].seconds) = (double)stored.nanoseconds / 1e9;
        is_used[node] |= stored.nanoseconds > 0;
        is_used[stored.parent] |= is_used[node];
    }
}

static void fill_sampling(struct plog_profile *profile, const struct plog_sampled_run *run, double seconds) {
    struct plog_sample_counts counts = run->has_store ? plog_store_counts() : (struct plog_sample_counts){0};
    const double values[PLOG_SAMPLING_COLUMNS] = {
        [PLOG_SAMPLING_RATE] = run->rate,
        [PLOG_SAMPLING_SAMPLES] = (double)counts.samples,
        [PLOG_SAMPLING_COMPLETE] = counts.samples > 0 ? (double)counts.complete / (double)counts.samples : 1,
        [PLOG_SAMPLING_TIME] = seconds};
    const struct plog_table_info *table = plog_table_info(PLOG_TABLE_SAMPLING);
    plog_profile_record(profile, table, PLOG_ABSENT, table->key, values);
}

static void fill(struct plog_profile *profile, const struct plog_sampled_run *run, struct work *work,
                 struct plog_timed_node *nodes, int last_node) {
    for (int node = 1; node <= last_node && !work->folder.has_failed; node++) {
        if (nodes[node].seconds <= 0)
            continue;
        plog_fold(&work->folder, node, &work->path);
        plog_timed_node_judge(&nodes[node], &work->path);
        if (!work->folder.has_failed)
            add_path(work, node, nodes[node].seconds);
    }
    plog_judge_fortran_io(nodes, last_node, plog_names_count(&work->folder.naming.descriptions.functions));
    fill_sampling(profile, run, work->seconds);
    plog_parts_fill(profile, run, nodes, last_node);
    const struct plog_judged_samples samples = {&work->folder, &work->path, nodes, last_node};
    plog_regions_fill(profile, &work->whole, &samples);
    plog_own_time_fill(profile, &work->whole, &samples);
    profile->incomplete |= work->folder.has_failed || work->whole.incomplete;
    for (int at = 0; at < PLOG_COUNT_OF(kept_tables); at++)
        plog_copy_costliest_rows(profile, &work->whole, &kept_tables[at], run->is_alone);
}

/* A rank that is out of memory still takes part, with no samples. */
void plog_sampled_tables_fill(struct plog_profile *profile, const struct plog_sampled_run *run) {
    struct work work = {.seconds = 0};
    int last_node = run->has_store ? plog_store_last_node() : 0;
    struct plog_timed_node *nodes = calloc((size_t)last_node + 1, sizeof *nodes);
    bool *is_used = calloc((size_t)last_node + 1, sizeof *is_used);
    profile->incomplete |= !nodes || !is_used;
    last_node = nodes && is_used ? last_node : 0;
    read_store(nodes, is_used, last_node);
    plog_profile_init(&work.whole, profile->first_rank);
    plog_folder_start(&work.folder, is_used, last_node, run->is_alone);
    fill(profile, run, &work, nodes, last_node);
    plog_folder_free(&work.folder);
    plog_profile_free(&work.whole);
    free(work.rows);
    free(nodes);
    free(is_used);
}
