/* What the steps keep for each call path. A step's edges read only the paths that are awake, so a path that the loop
 * does not run costs them nothing. Only its owner can make a node dormant, so a worker's paths are always awake.
 * The caller holds the recorder's lock. */
#ifndef PLOG_STAGE_PATHS_H
#define PLOG_STAGE_PATHS_H

#include "event/read_view.h"

/* The metrics of a node that sections need. */
enum {
    PLOG_MARK_TICKS,
    PLOG_MARK_BEGINS,
    PLOG_MARK_EXTRA_CALLS,
    PLOG_MARK_QUANTITY,
    PLOG_MARK_MESSAGES,
    PLOG_MARK_BYTES,
    PLOG_MARK_REMAINDER,
    PLOG_MARKS
};

struct plog_step_path {
    struct plog_node *node;
    int64_t ticks, overlap_ticks; /* When the open step began. */
    int64_t calls_at_sweep;
    int64_t last_step; /* For a stage, its time in the latest counted step, with the stages above it. */
    bool spanned;      /* A detached call was assumed to be running at a step's edge. */

    /* These belong to series.c, history.c and phases.c in turn. */
    int series, whole_event;
    struct plog_thread_time *own, *outer;
    bool has_marks;
    double last_end[PLOG_MARKS], first_begin[PLOG_MARKS];
};

struct plog_step_paths {
    struct plog_step_path *items; /* This only grows. */
    int count, capacity;
    int *awake; /* Indices of the items. */
    int awake_count, awake_capacity;
    int *places; /* For each node number, its index plus one, or 0. */
    int place_capacity, known_nodes;
    int with_series; /* series.c has seen this many items. */
};

#define PLOG_EACH_AWAKE(path, paths)                                                                                   \
    for (int awake_at = 0; awake_at < (paths)->awake_count && ((path) = &(paths)->items[(paths)->awake[awake_at]]);    \
         awake_at++)

struct plog_step_paths *plog_paths_of(const struct plog_thread *thread);
/* Returns null for a node that is newer than the latest edge, or has been dormant since before the first step. */
const struct plog_step_path *plog_paths_find(const struct plog_thread *thread, const struct plog_node *node);

/* The functions that return a bool return false if memory ran out. This one adds the nodes that are new. */
bool plog_paths_update(void);
/* Wakes the path of a dormant node of the main thread, and its counters. */
bool plog_paths_wake(struct plog_node *node);
/* Makes the main thread's idle nodes dormant: all of them, or those that have not run since the last sweep. */
void plog_paths_lull_all(void (*on_wake)(struct plog_node *node));
void plog_paths_sweep(void (*on_wake)(struct plog_node *node));
void plog_paths_begin_step(int64_t reading);
/* Returns the ticks of the node's detached calls. An open one is split between steps on the assumption that it will
 * end, if the edge of a step is being taken. */
int64_t plog_paths_overlap_ticks(const struct plog_read_view *view, struct plog_step_path *path, bool is_edge);
/* True if any path has been spanned. */
bool plog_paths_have_spans(void);
/* This also serves as a reset, after which every node counts from zero like a new one. */
void plog_paths_free(void);

#endif
