#include "runtime/snapshot.h"

#include "base/lock.h"
#include "base/warnings.h"
#include "event/events.h"
#include "event/overhead.h"
#include "event/recorder.h"
#include "event/tally.h"
#include "profile/merge.h"
#include "stage/stages.h"

#include <stdlib.h>

/* One thread on its way into a profile. */
struct copy {
    struct plog_profile *profile;
    /* A cache of tree rows by node number. It holds the node too, since a worker also meets the main thread's. */
    struct known_row {
        const struct plog_node *node;
        int row;
    } * known;
    int known_count;
};

static unsigned stage_flags(const struct plog_node *stage) {
    return PLOG_LOAD(plog_stage_invisible[plog_node_id(stage)]) ? PLOG_ROW_INVISIBLE : 0;
}

static struct plog_row *row_in(const struct copy *copy, enum plog_table_id table, int row) {
    return &copy->profile->tables[table].rows[row];
}

static int named_row(const struct copy *copy, enum plog_table_id table, int owner, const struct plog_node *node,
                     unsigned flags) {
    int row = plog_profile_row(copy->profile, table, owner, plog_profile_name(copy->profile, node->name), flags);
    if (row != PLOG_ABSENT && table != PLOG_TABLE_TREE)
        row_in(copy, table, row)->order = plog_node_id(node);
    return row;
}

/* Anchors, and stages that have only ever been inactive or paused, are no part of a path. */
static bool is_left_out_of_paths(const struct plog_node *node) {
    return node->parent &&
           (node->key == PLOG_ANCHOR_KEY || (plog_node_type(node) == PLOG_NODE_STAGE && !PLOG_LOAD(node->counted)));
}

static int tree_row(const struct copy *copy, const struct plog_node *node) {
    while (is_left_out_of_paths(node))
        node = node->parent;
    struct known_row *known = &copy->known[node->number % copy->known_count];
    if (known->node == node)
        return known->row;
    int owner = node->parent ? tree_row(copy, node->parent) : PLOG_ABSENT;
    if (node->parent && owner == PLOG_ABSENT)
        return PLOG_ABSENT;
    unsigned flags = plog_node_type(node) == PLOG_NODE_STAGE ? PLOG_ROW_STAGE | stage_flags(node) : 0;
    *known = (struct known_row){node, named_row(copy, PLOG_TABLE_TREE, owner, node, flags)};
    return known->row;
}

static int flat_row(const struct copy *copy, enum plog_table_id table, const struct plog_node *node) {
    int stage = named_row(copy, PLOG_TABLE_STAGES, PLOG_ABSENT, node->stage, stage_flags(node->stage));
    if (table == PLOG_TABLE_STAGES || stage == PLOG_ABSENT)
        return stage;
    int row = named_row(copy, table, stage, node, 0);
    if (table == PLOG_TABLE_EVENTS && row != PLOG_ABSENT) {
        struct plog_event event = plog_event_locked(plog_node_id(node));
        row_in(copy, table, row)->kind = event.kind;
        if (event.event_class != PLOG_CLASS_NONE)
            row_in(copy, table, row)->detail =
                plog_profile_name(copy->profile, plog_registry_name_locked(&plog_classes, event.event_class));
    }
    return row;
}

static void add_share(void *context, enum plog_table_id table, const struct plog_node *node, const double *share) {
    const struct copy *copy = context;
    if (table == PLOG_TABLE_TREE && is_left_out_of_paths(node))
        return;
    int row = table == PLOG_TABLE_TREE ? tree_row(copy, node) : flat_row(copy, table, node);
    for (enum plog_figure figure = 0; figure < PLOG_FIGURES; figure++)
        if (share[figure] != 0)
            plog_profile_set(copy->profile, table, row, figure,
                             plog_profile_stat(copy->profile, table, row, figure).sum + share[figure]);
}

static struct plog_tally_totals copy_thread(struct plog_profile *profile, const struct plog_thread *thread,
                                            int64_t reading) {
    struct copy copy = {profile, calloc((size_t)thread->node_count, sizeof *copy.known), thread->node_count};
    struct plog_tally_totals totals = {0};
    if (copy.known)
        totals = plog_tally_thread(&(struct plog_tally){reading, add_share, &copy}, thread);
    else
        profile->incomplete = true;
    free(copy.known);
    return totals;
}

/* Last of all, so that the sums before it are exact. */
static void turn_ticks_to_seconds(struct plog_profile *profile) {
    double rate = plog_clock_rate();
    for (enum plog_table_id table = 0; table < PLOG_TABLES; table++)
        for (enum plog_figure figure = 0; figure < PLOG_FIGURES; figure++) {
            if (plog_figure_info(figure)->unit != PLOG_UNIT_SECONDS || !profile->tables[table].columns[figure])
                continue;
            for (int row = 0; row < profile->tables[table].count; row++)
                plog_profile_set(profile, table, row, figure,
                                 plog_profile_stat(profile, table, row, figure).sum / rate);
        }
}

void plog_snapshot_figures(struct plog_profile *profile, int64_t reading) {
    plog_lock(PLOG_LOCK_RECORDER);
    const struct plog_thread *main_thread = PLOG_LOAD(plog_recorder.main);
    struct plog_tally_totals totals = {0};
    int threads = main_thread != NULL;
    if (main_thread) {
        reading = plog_tally_reading(main_thread, reading);
        totals = copy_thread(profile, main_thread, reading);
    }
    for (const struct plog_thread *worker = NULL; (worker = plog_recorder_next(worker));) {
        if (worker == main_thread || worker->node_count < 2)
            continue;
        struct plog_profile own;
        plog_profile_init(&own, profile->first_rank);
        int64_t begins = copy_thread(&own, worker, reading).begins;
        totals.begins = begins > totals.begins ? begins : totals.begins;
        threads += own.tables[PLOG_TABLE_STAGES].count > 0;
        plog_profile_join_thread(profile, &own);
        plog_profile_free(&own);
    }
    int64_t ticks = reading - plog_recorder.reset_reading;
    plog_unlock(PLOG_LOCK_RECORDER);

    /* What the main thread did not record is paused time; on a disabled rank, that is all of it. */
    int run = plog_profile_run_row(profile);
    ticks = ticks > totals.ticks ? ticks : totals.ticks;
    plog_profile_set(profile, PLOG_TABLE_RUN, run, PLOG_FIGURE_TIME, (double)ticks);
    plog_profile_set(profile, PLOG_TABLE_RUN, run, PLOG_FIGURE_PAUSED, (double)(ticks - totals.ticks));
    plog_profile_set(profile, PLOG_TABLE_RUN, run, PLOG_FIGURE_THREADS, threads);
    turn_ticks_to_seconds(profile);
    plog_profile_set(profile, PLOG_TABLE_RUN, run, PLOG_FIGURE_OVERHEAD,
                     (double)totals.begins * plog_overhead_per_call());
}

static void copy_warning(void *context, const struct plog_warning *warning) {
    struct plog_profile *profile = context;
    int row =
        plog_profile_row(profile, PLOG_TABLE_WARNINGS, warning->kind,
                         plog_profile_repaired_name(profile, warning->name), warning->printed ? PLOG_ROW_PRINTED : 0);
    if (row == PLOG_ABSENT)
        return;
    profile->tables[PLOG_TABLE_WARNINGS].rows[row].detail = plog_profile_repaired_name(profile, warning->text);
    /* Names that differ only in bad bytes share a row. */
    double earlier = plog_profile_stat(profile, PLOG_TABLE_WARNINGS, row, PLOG_FIGURE_COUNT).sum;
    plog_profile_set(profile, PLOG_TABLE_WARNINGS, row, PLOG_FIGURE_COUNT, earlier + (double)warning->count);
}

void plog_snapshot_warnings(struct plog_profile *profile) {
    plog_warnings_visit(copy_warning, profile);
}
