#include "profile/breakdown.h"
#include "profile/fields.h"
#include "profile/listing.h"
#include "view/formats.h"
#include "view/text/sections.h"

#include <stdlib.h>

struct tree {
    enum plog_table_id table;
    double threshold; /* In percent. */
    bool *wanted;     /* For each row, whether it or one of its descendants reaches the threshold. */
    double *self_times;
    int hidden;
    struct plog_grid grid;
};

static void apply_threshold(struct tree *tree, const struct plog_profile *profile) {
    double run_time = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).max;
    /* Backwards, since a parent comes before its children. The margin keeps a row that is exactly at the threshold. */
    for (int row = profile->tables[tree->table].count - 1; row >= 0; row--) {
        double time = plog_profile_stat(profile, tree->table, row, plog_table_time_column(tree->table)).max;
        int parent = plog_profile_at(profile, tree->table, row)->owner;
        tree->wanted[row] |= 100 * time >= tree->threshold * run_time * (1 - 1e-12);
        if (parent != PLOG_ABSENT)
            tree->wanted[parent] |= tree->wanted[row];
    }
}

static void add_sampled_cells(struct tree *tree, const struct plog_profile *profile, int row) {
    static const struct plog_cell nothing;
    struct plog_stat time = plog_profile_stat(profile, tree->table, row, plog_table_time_column(tree->table));
    /* Times are kept to a microsecond, so less than this is left over from rounding. */
    bool has_self = tree->self_times[row] > 1e-4;
    plog_grid_cell(&tree->grid, "Time", plog_sampled_cell(profile, time.mean));
    plog_grid_cell(&tree->grid, "Share",
                   plog_cell_share(time.mean, plog_profile_sampling(profile, PLOG_SAMPLING_TIME)));
    plog_grid_cell(&tree->grid, "Self", has_self ? plog_sampled_cell(profile, tree->self_times[row]) : nothing);
    plog_grid_cell(&tree->grid, "Max", profile->ranks > 1 ? plog_cell_seconds(time.max) : nothing);
    plog_grid_cell(&tree->grid, "On rank", profile->ranks > 1 ? plog_cell_number(time.max_rank) : nothing);
}

static void add_row(void *context, const struct plog_profile *profile, int row, int depth) {
    struct tree *tree = context;
    tree->hidden += !tree->wanted[row];
    if (!tree->wanted[row])
        return;
    struct plog_fields fields = plog_profile_fields(profile, tree->table, row);
    plog_grid_row(&tree->grid, fields.text[PLOG_FIELD_NAME], depth);
    tree->grid.words.failed |= fields.storage.failed;
    plog_buffer_free(&fields.storage);
    if (tree->table == PLOG_TABLE_TREE)
        plog_add_time_cells(&tree->grid, profile, PLOG_TABLE_TREE, row);
    else
        add_sampled_cells(tree, profile, row);
}

static void write_grid(struct plog_out *out, const struct plog_profile *profile, struct tree *tree) {
    tree->wanted = calloc((size_t)profile->tables[tree->table].count + 1, sizeof *tree->wanted);
    tree->self_times = plog_profile_self_times(profile, tree->table);
    if (tree->wanted)
        apply_threshold(tree, profile);
    plog_out_needs(out,
                   tree->wanted && tree->self_times && plog_visit_visible_tree(profile, tree->table, add_row, tree));
    plog_grid_write(&tree->grid, out);
    free(tree->wanted);
    free(tree->self_times);
}

static void write_hidden(struct plog_out *out, const struct tree *tree) {
    if (tree->hidden > 0)
        plog_out_format(out, "Hidden: %d row%s under %g%% of the run on every rank.\n", tree->hidden,
                        tree->hidden == 1 ? "" : "s", tree->threshold);
}

void plog_write_tree(struct plog_out *out, const struct plog_view *view) {
    const double usual_sampled_threshold = 1;
    const struct plog_profile *profile = view->profile;
    struct tree calls = {PLOG_TABLE_TREE, view->threshold, .grid.title = "Call path"};
    struct tree stacks = {PLOG_TABLE_STACKS, view->threshold > 0 ? view->threshold : usual_sampled_threshold,
                          .grid.title = "Sampled path"};
    plog_write_title(out, profile, "call tree");
    plog_write_run_time(out, profile);
    if (plog_profile_is_sampled(profile))
        plog_write_breakdown(out, profile);
    write_grid(out, profile, &calls);
    plog_write_paragraph(out,
                         "Time includes the rows below, stages too; self time does not. Share is of the run time.");
    if (profile->ranks > 1)
        plog_out_text(out, "Calls and times are means over all ranks.\n");
    write_hidden(out, &calls);
    write_grid(out, profile, &stacks);
    plog_write_sampling_note(out, profile);
    write_hidden(out, &stacks);
    plog_write_warnings(out, profile);
}
