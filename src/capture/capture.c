#include "capture/capture.h"

#include "base/lock.h"
#include "base/warnings.h"
#include "capture/notes.h"
#include "collect/collector.h"
#include "event/budget.h"
#include "event/events.h"
#include "event/giving_way.h"
#include "event/overhead.h"
#include "event/recorder.h"
#include "event/tally.h"
#include "event/work.h"
#include "profile/derive.h"
#include "profile/merge.h"
#include "stage/stages.h"
#include "stage/steps.h"

#include <math.h>
#include <stdlib.h>

/* The state needed to copy one thread's metrics into a profile. */
struct copy {
    struct plog_profile *profile;
    /* A cache of tree rows, indexed by node number. Each entry also stores its node, because a worker's paths include
     * nodes of the main thread, whose numbers may be the same. */
    struct known_row {
        const struct plog_node *node;
        int row;
    } * known;
    int known_count; /* 0 if the call tree is not wanted. */
    /* The last stage is cached, since consecutive nodes are nearly always in the same stage. */
    const struct plog_node *stage;
    int stage_row;
    int *event_names; /* For each event, the id of its name in the profile, plus one. */
    int event_count;
};

static unsigned stage_flags(const struct plog_node *stage) {
    return PLOG_LOAD(plog_stage_invisible[plog_node_id(stage)]) ? PLOG_ROW_INVISIBLE : 0;
}

static struct plog_row *row_in(const struct copy *copy, enum plog_table_id table, int row) {
    return &copy->profile->tables[table].rows[row];
}

static int name_of(const struct copy *copy, const struct plog_node *node) {
    if (plog_node_type(node) != PLOG_NODE_EVENT || node->key >= copy->event_count)
        return plog_profile_name(copy->profile, node->name);
    int *known = &copy->event_names[node->key];
    if (!*known)
        *known = plog_profile_name(copy->profile, node->name) + 1;
    return *known - 1;
}

static int named_row(const struct copy *copy, enum plog_table_id table, int owner, const struct plog_node *node,
                     unsigned flags) {
    int row = plog_profile_row(copy->profile, table, owner, name_of(copy, node), flags);
    if (row != PLOG_ABSENT && table != PLOG_TABLE_TREE)
        row_in(copy, table, row)->order = plog_node_id(node);
    return row;
}

bool plog_capture_leaves_out_of_paths(const struct plog_node *node) {
    return node->parent &&
           (node->key == PLOG_ANCHOR_KEY || (plog_node_type(node) == PLOG_NODE_STAGE && !PLOG_LOAD(node->counted)));
}

unsigned plog_capture_path_flags(const struct plog_node *node) {
    return plog_node_type(node) == PLOG_NODE_STAGE ? PLOG_ROW_STAGE | stage_flags(node) : 0;
}

static int tree_row(const struct copy *copy, const struct plog_node *node) {
    while (plog_capture_leaves_out_of_paths(node))
        node = node->parent;
    struct known_row *known = &copy->known[node->number % copy->known_count];
    if (known->node == node)
        return known->row;
    int owner = node->parent ? tree_row(copy, node->parent) : PLOG_ABSENT;
    if (node->parent && owner == PLOG_ABSENT)
        return PLOG_ABSENT;
    *known = (struct known_row){node, named_row(copy, PLOG_TABLE_TREE, owner, node, plog_capture_path_flags(node))};
    return known->row;
}

void plog_capture_describe_event(struct plog_profile *profile, struct plog_row *row, PLogEvent event) {
    struct plog_event described = plog_event_locked(event);
    row->kind = described.kind;
    row->flags |= described.wrapped ? PLOG_ROW_WRAPPED : 0;
    if (described.event_class != PLOG_CLASS_NONE && row->detail == PLOG_ABSENT)
        row->detail = plog_profile_name(profile, plog_registry_name_locked(&plog_classes, described.event_class));
}

static int flat_row(struct copy *copy, enum plog_table_id table, const struct plog_node *node) {
    if (copy->stage != node->stage)
        copy->stage_row = named_row(copy, PLOG_TABLE_STAGES, PLOG_ABSENT, node->stage, stage_flags(node->stage));
    copy->stage = node->stage;
    int stage = copy->stage_row;
    if (table == PLOG_TABLE_STAGES || stage == PLOG_ABSENT)
        return stage;
    return named_row(copy, table, stage, node, 0);
}

static void add_share(void *context, enum plog_table_id table, const struct plog_node *node,
                      const struct plog_share *share) {
    struct copy *copy = context;
    if (table == PLOG_TABLE_TREE && plog_capture_leaves_out_of_paths(node))
        return;
    bool is_aside = plog_step_aside();
    int row = table == PLOG_TABLE_TREE ? tree_row(copy, node) : flat_row(copy, table, node);
    if (row != PLOG_ABSENT && table != PLOG_TABLE_STAGES && plog_node_is_estimated(node))
        row_in(copy, table, row)->flags |= PLOG_ROW_ESTIMATED;
    for (uint64_t left = share->metrics; left; left &= left - 1) {
        enum plog_metric metric = (enum plog_metric)__builtin_ctzll(left);
        plog_profile_add(copy->profile, table, row, metric, share->amounts[metric]);
    }
    plog_step_back(is_aside);
    if (table == PLOG_TABLE_EVENTS && row != PLOG_ABSENT)
        plog_capture_describe_event(copy->profile, row_in(copy, table, row), node->key);
}

static struct plog_tally_totals copy_thread(struct plog_profile *profile, const struct plog_thread *thread,
                                            int64_t reading, bool with_sections, bool with_tree) {
    int events = plog_names_count(&plog_events.names), nodes = thread->node_count;
    int paths = with_tree ? nodes : 0, names = events < nodes ? events : nodes;
    int64_t pairs = (int64_t)events * plog_names_count(&plog_stages.names);
    bool is_aside = plog_step_aside();
    struct copy copy = {profile,     calloc((size_t)paths + 1, sizeof *copy.known), paths, NULL,
                        PLOG_ABSENT, calloc((size_t)events + 1, sizeof(int)),       events};
    plog_names_expect(&profile->names, names);
    plog_profile_expect(profile, PLOG_TABLE_TREE, paths);
    plog_profile_expect(profile, PLOG_TABLE_EVENTS, pairs < nodes ? (int)pairs : nodes);
    plog_step_back(is_aside);
    if (with_sections)
        plog_capture_sections(profile, thread, reading);
    struct plog_tally_totals totals = {0};
    if (copy.known && copy.event_names)
        totals = plog_tally_thread(&(struct plog_tally){reading, add_share, &copy, with_tree}, thread);
    else
        profile->incomplete = true;
    free(copy.known);
    free(copy.event_names);
    return totals;
}

/* This is done last, so that all sums are taken in ticks and are exact. */
static void turn_ticks_to_seconds(struct plog_profile *profile, double rate) {
    PLOG_EACH_TABLE (table)
        for (enum plog_metric metric = 0; metric < PLOG_METRICS; metric++) {
            if (plog_metric_info(metric)->unit != PLOG_UNIT_SECONDS || table >= PLOG_FIRST_DECLARED_TABLE ||
                !profile->tables[table].columns[metric])
                continue;
            for (int row = 0; row < profile->tables[table].count; row++)
                plog_profile_set(profile, table, row, metric,
                                 plog_profile_stat(profile, table, row, metric).sum / rate);
        }
    for (int row = 0; row < profile->tables[PLOG_TABLE_EVENTS].team_capacity; row++)
        plog_team_finish(&profile->tables[PLOG_TABLE_EVENTS].teams[row], profile->first_rank, rate);
}

/* Makes a team of one for each event that the thread ran. A worker also has rows for the events that it only gave work
 * to. */
static void start_teams(struct plog_profile *profile, const struct plog_thread *thread) {
    struct plog_team *teams = plog_profile_team_column(profile, PLOG_TABLE_EVENTS);
    for (int row = 0; teams && row < profile->tables[PLOG_TABLE_EVENTS].count; row++) {
        double ticks = plog_profile_stat(profile, PLOG_TABLE_EVENTS, row, METRIC_TIME).sum;
        if (ticks > 0 || plog_profile_stat(profile, PLOG_TABLE_EVENTS, row, METRIC_COUNT).sum > 0) {
            teams[row] = plog_team_of(thread->shown_number, ticks);
            teams[row].is_max_in_turn = PLOG_LOAD(thread->is_inherited);
        }
    }
}

static double pairs_of(const struct plog_thread *thread, struct plog_tally_totals totals) {
    int64_t others = thread->resets == plog_recorder.resets ? PLOG_LOAD(thread->other_costs) : 0;
    return fmax((double)totals.begins + (double)others / PLOG_COST_OF_PAIR, 0);
}

/* Adds the worker threads to the profile, and returns the largest overhead of any of them, in pairs. */
static double join_workers(struct plog_profile *profile, int64_t reading, bool with_sections, bool with_tree) {
    double most_pairs = 0;
    bool has_joined_any = false;
    for (const struct plog_thread *worker = NULL; (worker = plog_recorder_next(worker));) {
        if (worker->is_main || worker->node_count < 2)
            continue;
        if (!has_joined_any)
            start_teams(profile, PLOG_LOAD(plog_recorder.main));
        has_joined_any = true;
        struct plog_profile own;
        plog_profile_init(&own, profile->first_rank);
        most_pairs = fmax(most_pairs, pairs_of(worker, copy_thread(&own, worker, reading, with_sections, with_tree)));
        plog_profile_set(&own, PLOG_TABLE_RUN, plog_profile_run_row(&own), METRIC_THREADS,
                         own.tables[PLOG_TABLE_STAGES].count > 0);
        start_teams(&own, worker);
        bool is_aside = plog_step_aside();
        plog_profile_join_thread(profile, &own);
        plog_profile_free(&own);
        plog_step_back(is_aside);
    }
    return most_pairs;
}

void plog_capture_add_overhead(struct plog_profile *profile, double seconds) {
    int run = plog_profile_run_row(profile);
    plog_profile_set(profile, PLOG_TABLE_RUN, run, METRIC_OVERHEAD,
                     fmin(plog_profile_stat(profile, PLOG_TABLE_RUN, run, METRIC_OVERHEAD).sum + seconds,
                          plog_profile_stat(profile, PLOG_TABLE_RUN, run, METRIC_TIME).sum));
}

/* Returns false if a reset came in between. */
static bool read_recorders(struct plog_profile *profile, const struct plog_capture *capture) {
    int64_t reading = capture->reads_clock ? plog_clock_ticks() : capture->reading;
    int run = plog_profile_run_row(profile);
    double rate = plog_clock_rate();
    struct plog_tally_totals totals = {0};
    double pairs = 0, listening = 0, in_steps = 0;

    plog_lock(&plog_recorder_lock);
    plog_set_giving_way(capture->gives_way);
    unsigned resets = plog_recorder.resets;
    const struct plog_thread *main_thread = PLOG_LOAD(plog_recorder.main);
    if (main_thread) {
        reading = plog_read_reading(main_thread, reading);
        /* The findings need the sections whenever the run has steps. */
        bool with_sections = capture->with_sections || plog_steps_moment().begun > 0;
        totals = copy_thread(profile, main_thread, reading, with_sections, capture->with_tree);
        plog_profile_set(profile, PLOG_TABLE_RUN, run, METRIC_THREADS, 1);
        pairs = fmax(pairs_of(main_thread, totals), join_workers(profile, reading, with_sections, capture->with_tree));
        plog_capture_pairs(profile, reading);
        in_steps = plog_capture_steps(profile, reading, rate);
        plog_capture_history(profile, rate, !capture->gives_way);
    } else if (capture->with_sections) {
        plog_capture_sections(profile, NULL, reading);
    }
    for (const struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));)
        listening = fmax(listening, (double)PLOG_LOAD(thread->listening_nanoseconds) / 1e9);
    int64_t ticks = plog_larger(reading - plog_recorder.reset_reading, totals.ticks);
    bool is_whole = resets == plog_recorder.resets;
    plog_set_giving_way(false);
    plog_unlock(&plog_recorder_lock);

    /* Time that the main thread did not record counts as paused. On a disabled rank, that is the whole run. */
    plog_profile_set(profile, PLOG_TABLE_RUN, run, METRIC_TIME, (double)ticks);
    plog_profile_set(profile, PLOG_TABLE_RUN, run, METRIC_PAUSED, (double)(ticks - totals.ticks));
    turn_ticks_to_seconds(profile, rate);
    plog_capture_add_overhead(profile, pairs * plog_overhead_per_call() + listening + in_steps);
    plog_profile_set_number(profile, PLOG_METADATA_CALL_COST,
                            plog_overhead_per_call() + (pairs > 0 ? listening / pairs : 0));
    if (PLOG_LOAD(plog_traffic_is_wrapped))
        plog_profile_set_number(profile, PLOG_METADATA_MPI_WRAPPERS, 1);
    return is_whole;
}

static void copy_warning(void *context, const struct plog_warning *warning) {
    struct plog_profile *profile = context;
    int row =
        plog_profile_row(profile, PLOG_TABLE_WARNINGS, warning->kind,
                         plog_profile_repaired_name(profile, warning->name), warning->printed ? PLOG_ROW_PRINTED : 0);
    if (row == PLOG_ABSENT)
        return;
    profile->tables[PLOG_TABLE_WARNINGS].rows[row].detail = plog_profile_repaired_name(profile, warning->text);
    /* Names that differ only in invalid UTF-8 bytes share a row, so their counts are added. */
    plog_profile_add(profile, PLOG_TABLE_WARNINGS, row, METRIC_COUNT, (double)warning->count);
}

bool plog_capture(struct plog_profile *profile, const struct plog_capture *capture) {
    bool is_whole = true;
    plog_profile_init(profile, capture->rank);
    if (capture->with_metrics) {
        PLOG_TELL_COLLECTORS(refresh, (capture));
        if (capture->reads_clock)
            plog_recorder_catch_up_listeners();
        is_whole = read_recorders(profile, capture);
        plog_notes_copy(profile);
        plog_identity_describe_rank(&plog_run.identity, profile);
        PLOG_TELL_COLLECTORS(fill, (profile, capture));
        plog_profile_derive(profile);
    }
    plog_warnings_visit(copy_warning, profile);
    return is_whole;
}
