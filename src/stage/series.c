#include "stage/series.h"

#include "base/array.h"
#include "event/giving_way.h"
#include "stage/paths.h"

#include <stdlib.h>

struct series_label {
    const struct plog_node *node;
    int next_of_event; /* The same event's series in another stage, or 0 at the end of the list. */
    bool all_stages;
    unsigned visit; /* The next two hold only for this visit, since another may come while one gives way. */
    bool doubtful;
    int64_t in_open_step;
};

/* An event needs a separate series over all stages only once it has run in two. Until then its first serves as both. */
struct event_series {
    int first, all_stages;
};

/* Series 0 stands for none. */
static struct {
    struct plog_series *series;
    struct series_label *labels;
    int count, series_capacity, label_capacity;
    struct event_series *events;
    int event_capacity;
    bool any_in_two_stages;
    int *touched; /* The series that have time in the step that is being measured. */
    int touched_count, touched_capacity;
} kept;

static int add_series(const struct plog_node *node, bool all_stages) {
    int series = kept.count ? kept.count : 1;
    kept.labels[series] = (struct series_label){.node = node, .all_stages = all_stages};
    kept.count = series + 1;
    return series;
}

static void ensure_series_of_all_stages(struct event_series *event, const struct plog_node *node) {
    if (event->all_stages)
        return;
    event->all_stages = add_series(node, true);
    if (event->first)
        kept.series[event->all_stages] = kept.series[event->first];
    kept.any_in_two_stages = true;
}

static int series_of(const struct plog_node *node) {
    struct event_series *event = &kept.events[plog_node_id(node)];
    /* A TRUST counter appears in no stage's table, so it has only the series over all stages. */
    if (plog_node_type(node) == PLOG_NODE_COUNTER) {
        ensure_series_of_all_stages(event, node);
        return 0;
    }
    for (int series = event->first; series; series = kept.labels[series].next_of_event)
        if (kept.labels[series].node->stage->key == node->stage->key)
            return series;
    if (event->first)
        ensure_series_of_all_stages(event, node);
    int series = add_series(node, false);
    kept.labels[series].next_of_event = event->first;
    return event->first = series;
}

/* A path's `whole_event` is its event's id, or 0 if an ancestor is the same event in another stage. */
static bool give_series(struct plog_step_path *path) {
    enum { MAX_NEW_SERIES = 3 };
    const struct plog_node *node = path->node;
    if (!PLOG_RESERVE(kept.events, kept.event_capacity, plog_node_id(node) + 1) ||
        !PLOG_RESERVE(kept.touched, kept.touched_capacity, kept.count + MAX_NEW_SERIES) ||
        !PLOG_RESERVE(kept.series, kept.series_capacity, kept.count + MAX_NEW_SERIES) ||
        !PLOG_RESERVE(kept.labels, kept.label_capacity, kept.count + MAX_NEW_SERIES))
        return false;
    path->series = series_of(node);
    path->whole_event = node->outermost_anywhere ? plog_node_id(node) : 0;
    return true;
}

/* Warm-up is left out of the step statistics. */
static bool is_in_warm_up(const struct plog_node *node) {
    for (const struct plog_node *stage = node->stage; stage->parent; stage = stage->parent->stage)
        if (plog_node_id(stage) == PLOG_STAGE_WARMUP)
            return true;
    return false;
}

/* Recursive calls within a stage are left out. */
static bool give_series_to_new_paths(void) {
    bool complete = true;
    for (const struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));)
        for (struct plog_step_paths *paths = plog_paths_of(thread); paths->with_series < paths->count;) {
            struct plog_step_path *path = &paths->items[paths->with_series++];
            complete &= !path->node->outermost || is_in_warm_up(path->node) || give_series(path);
        }
    return complete;
}

PLOG_ALWAYS_INLINE void add_to_step(int at, int64_t ticks) {
    if (!at)
        return;
    struct plog_series *series = &kept.series[at];
    if (series->in_step == 0 && series->in_thread == 0)
        kept.touched[kept.touched_count++] = at;
    series->in_thread += ticks;
}

/* Measures each series' time in the step, on its slowest thread. The last thread's share is left in `in_thread`, which
 * saves a single-threaded run the second loop. */
static void measure_step(int64_t reading, bool is_ending) {
    struct plog_step_path *path;
    kept.touched_count = 0;
    for (const struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));) {
        const struct plog_read_view view = plog_read_view_at(thread, reading);
        const struct plog_step_paths *paths = plog_paths_of(thread);
        for (int at = 0; at < kept.touched_count; at++) {
            struct plog_series *series = &kept.series[kept.touched[at]];
            series->in_step = plog_larger(series->in_step, series->in_thread);
            series->in_thread = 0;
        }
        PLOG_EACH_AWAKE (path, paths) {
            int64_t ticks = plog_read_ticks(&view, path->node) - path->ticks;
            if (PLOG_UNLIKELY(PLOG_LOAD(path->node->has_overlapped)))
                ticks += plog_paths_overlap_ticks(&view, path, is_ending) - path->overlap_ticks;
            if (PLOG_UNLIKELY(plog_node_type(path->node) == PLOG_NODE_STAGE) && is_ending)
                path->last_step = ticks;
            if (ticks <= 0)
                continue;
            add_to_step(path->series, ticks);
            if (kept.any_in_two_stages)
                add_to_step(kept.events[path->whole_event].all_stages, ticks);
        }
    }
}

PLOG_ALWAYS_INLINE int64_t take_step(struct plog_series *series) {
    int64_t ticks = plog_larger(series->in_step, series->in_thread);
    series->in_step = series->in_thread = 0;
    return ticks;
}

bool plog_series_end_step(int64_t reading, struct plog_counted_step step) {
    bool complete = give_series_to_new_paths();
    measure_step(reading, true);
    for (int at = 0; at < kept.touched_count; at++)
        plog_series_add(&kept.series[kept.touched[at]], take_step(&kept.series[kept.touched[at]]), step);
    return complete;
}

int64_t plog_series_last(PLogStage stage, PLogEvent event, int64_t steps) {
    const struct event_series known = event < kept.event_capacity ? kept.events[event] : (struct event_series){0};
    int at = stage == PLOG_STAGE_ALL && known.all_stages ? known.all_stages : known.first;
    while (at && stage != PLOG_STAGE_ALL && plog_node_id(kept.labels[at].node->stage) != stage)
        at = kept.labels[at].next_of_event;
    return at && kept.series[at].steps == steps ? kept.series[at].last : 0;
}

static struct series_label *label_for_visit(int at, unsigned visit) {
    struct series_label *label = &kept.labels[at];
    if (label->visit != visit)
        *label = (struct series_label){label->node, label->next_of_event, label->all_stages, .visit = visit};
    return label;
}

/* A series cannot be trusted if a call that was assumed to end never did. */
static void find_doubtful_series(unsigned visit) {
    for (const struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));) {
        const struct plog_step_paths *paths = plog_paths_of(thread);
        for (int at = 0; at < paths->count; at++) {
            const struct plog_step_path *path = &paths->items[at];
            if (!path->spanned || !(path->series || path->whole_event) ||
                !(plog_node_is_detached(path->node) || PLOG_LOAD(PLOG_LOAD(path->node->overlap)->abandoned)))
                continue;
            label_for_visit(path->series, visit)->doubtful = true;
            label_for_visit(kept.events[path->whole_event].all_stages, visit)->doubtful = true;
        }
    }
}

bool plog_series_visit(int64_t reading, int64_t steps, const struct plog_counted_step *open_step,
                       plog_series_visitor *visit, void *context) {
    static unsigned visits;
    unsigned number = ++visits;
    bool complete = give_series_to_new_paths();
    if (open_step)
        measure_step(reading, false);
    for (int at = 0; open_step && at < kept.touched_count; at++)
        label_for_visit(kept.touched[at], number)->in_open_step = take_step(&kept.series[kept.touched[at]]);
    if (plog_paths_have_spans())
        find_doubtful_series(number);
    for (int at = 1; plog_give_way(), at < kept.count; at++) {
        const struct series_label label = *label_for_visit(at, number);
        struct plog_series series = kept.series[at];
        if (open_step && series.steps < open_step->count)
            plog_series_add(&series, label.in_open_step, *open_step);
        plog_series_pad(&series, steps);
        bool serves_as_both = !kept.events[plog_node_id(label.node)].all_stages;
        visit(context, label.node, label.all_stages, label.doubtful ? NULL : &series);
        if (serves_as_both)
            visit(context, label.node, true, label.doubtful ? NULL : &series);
    }
    return complete;
}

void plog_series_free(void) {
    free(kept.series);
    free(kept.labels);
    free(kept.events);
    free(kept.touched);
    memset(&kept, 0, sizeof kept);
}
