#include "stage/paths.h"

#include "base/array.h"
#include "event/tree.h"
#include "stage/phases.h"

#include <stdlib.h>

/* Indexed by thread number. */
static struct plog_step_paths *threads;
static int thread_capacity;
static bool has_spans;

struct plog_step_paths *plog_paths_of(const struct plog_thread *thread) {
    static struct plog_step_paths none;
    return thread->number < thread_capacity ? &threads[thread->number] : &none;
}

const struct plog_step_path *plog_paths_find(const struct plog_thread *thread, const struct plog_node *node) {
    const struct plog_step_paths *paths = plog_paths_of(thread);
    int place = node->number < paths->place_capacity ? paths->places[node->number] : 0;
    return place ? &paths->items[place - 1] : NULL;
}

/* Returns the node's path, which has zeros if it is new, or null. */
static struct plog_step_path *awaken(const struct plog_thread *thread, struct plog_node *node) {
    if (!PLOG_RESERVE(threads, thread_capacity, thread->number + 1))
        return NULL;
    struct plog_step_paths *paths = &threads[thread->number];
    if (!PLOG_RESERVE(paths->items, paths->capacity, paths->count + 1) ||
        !PLOG_RESERVE(paths->awake, paths->awake_capacity, paths->awake_count + 1) ||
        !PLOG_RESERVE(paths->places, paths->place_capacity, node->number + 1))
        return NULL;
    int *place = &paths->places[node->number];
    if (!*place) {
        *place = ++paths->count;
        /* A standard stage's own node needs marks too, so that its time can be subtracted from its parent's. */
        paths->items[*place - 1] = (struct plog_step_path){
            node, .calls_at_sweep = -1, .has_marks = !node->parent || plog_section_of(node->parent) == PLOG_SECTIONS};
    }
    paths->awake[paths->awake_count++] = *place - 1;
    return &paths->items[*place - 1];
}

static bool is_new(const struct plog_thread *thread, const struct plog_node *node) {
    enum plog_node_type type = plog_node_type(node);
    return type != PLOG_NODE_CREATED && type != PLOG_NODE_DESTROYED && !plog_node_is_dormant(node) &&
           !plog_paths_find(thread, node);
}

bool plog_paths_update(void) {
    bool complete = true;
    for (struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));) {
        int known = plog_paths_of(thread)->known_nodes;
        if (known == thread->node_count)
            continue;
        if (!plog_paths_find(thread, &thread->root) && !awaken(thread, &thread->root)) {
            complete = false;
            continue;
        }
        for (struct plog_node *node = thread->root.next_of_thread; node && node->number >= known;
             node = node->next_of_thread)
            complete &= !is_new(thread, node) || awaken(thread, node);
        plog_paths_of(thread)->known_nodes = thread->node_count;
    }
    return complete;
}

int64_t plog_paths_overlap_ticks(const struct plog_read_view *view, struct plog_step_path *path, bool is_edge) {
    const struct plog_node *node = path->node;
    int64_t ticks = plog_read_remainder(view, node);
    if (!is_edge || !plog_node_is_detached(node))
        return ticks;
    has_spans = path->spanned = true;
    return ticks + view->now - (view->reset_pending ? view->restart : PLOG_LOAD(PLOG_LOAD(node->overlap)->detached_at));
}

bool plog_paths_have_spans(void) {
    return has_spans;
}

PLOG_ALWAYS_INLINE void start_from_now(const struct plog_read_view *view, struct plog_step_path *path) {
    path->ticks = plog_read_ticks(view, path->node);
    if (PLOG_UNLIKELY(PLOG_LOAD(path->node->has_overlapped)))
        path->overlap_ticks = plog_paths_overlap_ticks(view, path, true);
}

void plog_paths_begin_step(int64_t reading) {
    struct plog_step_path *path;
    for (const struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));) {
        const struct plog_read_view view = plog_read_view_at(thread, reading);
        const struct plog_step_paths *paths = plog_paths_of(thread);
        PLOG_EACH_AWAKE (path, paths)
            start_from_now(&view, path);
    }
}

/* The node is closed, and has not changed since it became dormant. */
static bool wake(struct plog_node *node) {
    const struct plog_thread *thread = PLOG_LOAD(plog_recorder.main);
    const struct plog_read_view view = plog_read_view_at(thread, 0);
    bool is_first = !plog_paths_find(thread, node);
    struct plog_step_path *path = awaken(thread, node);
    if (!path)
        return false;
    start_from_now(&view, path);
    if (is_first) {
        plog_phases_read(&view, node, path->first_begin);
        plog_phases_read(&view, node, path->last_end);
    }
    return true;
}

bool plog_paths_wake(struct plog_node *node) {
    bool complete = wake(node);
    for (struct plog_node *child = node->first_child; node->is_mpi_call && child; child = child->next_sibling)
        complete &= plog_node_type(child) != PLOG_NODE_COUNTER || wake(child);
    return complete;
}

void plog_paths_lull_all(void (*on_wake)(struct plog_node *node)) {
    struct plog_thread *thread = PLOG_LOAD(plog_recorder.main);
    plog_paths_free();
    for (struct plog_node *node = &thread->root; node; node = node->next_of_thread)
        plog_tree_lull(thread, node, on_wake);
}

void plog_paths_sweep(void (*on_wake)(struct plog_node *node)) {
    struct plog_thread *thread = PLOG_LOAD(plog_recorder.main);
    struct plog_step_paths *paths = plog_paths_of(thread);
    struct plog_step_path *path;
    int left = 0;
    PLOG_EACH_AWAKE (path, paths) {
        if (path->calls_at_sweep == PLOG_LOAD(path->node->calls))
            plog_tree_lull(thread, path->node, on_wake);
        path->calls_at_sweep = PLOG_LOAD(path->node->calls);
    }
    PLOG_EACH_AWAKE (path, paths)
        if (!plog_node_is_dormant(path->node))
            paths->awake[left++] = (int)(path - paths->items);
    paths->awake_count = left;
}

void plog_paths_free(void) {
    for (int thread = 0; thread < thread_capacity; thread++) {
        free(threads[thread].items);
        free(threads[thread].awake);
        free(threads[thread].places);
    }
    free(threads);
    threads = NULL;
    thread_capacity = 0;
    has_spans = false;
}
