#include "event/tree.h"

#include "base/array.h"
#include "base/lock.h"
#include "base/pages.h"
#include "base/warnings.h"
#include "event/events.h"
#include "event/recorder.h"
#include "schema/standard_names.h"

#include <stdlib.h>

/* The hash table is kept sparse, so that a begin under a new parent seldom needs a second probe. */
enum { PLACES_PER_PATH = 4, MIN_PLACES = 256, MIN_SLOTS = 64 };

/* The hash table of an empty tree, which saves every lookup a test for null. */
static struct plog_node *no_paths[1];

static void place(struct plog_thread *thread, struct plog_node *node) {
    uint32_t at = plog_path_hash(node->parent, node->key);
    while (thread->paths[at & thread->path_mask])
        at++;
    thread->paths[at & thread->path_mask] = node;
}

static void free_paths(struct plog_thread *thread) {
    if (thread->paths != no_paths)
        free(thread->paths);
}

static bool make_room_for_a_path(struct plog_thread *thread) {
    if ((uint32_t)thread->node_count * PLACES_PER_PATH < thread->path_mask)
        return true;
    uint32_t places = thread->path_mask ? 2 * (thread->path_mask + 1) : MIN_PLACES;
    struct plog_node **paths = plog_allocate_dense(places, sizeof(struct plog_node *));
    if (!paths)
        return false;
    free_paths(thread);
    thread->paths = paths;
    thread->path_mask = places - 1;
    for (struct plog_node *node = thread->root.next_of_thread; node; node = node->next_of_thread)
        place(thread, node);
    return true;
}

static void find_recursion(struct plog_node *node) {
    node->outermost = node->outermost_anywhere = true;
    for (const struct plog_node *outer = node->parent; outer && node->outermost; outer = outer->parent)
        if (outer->key == node->key) {
            node->outermost_anywhere = false;
            node->outermost = outer->stage->key != node->stage->key;
        }
}

static void place_counter(struct plog_node *node) {
    node->outermost = true;
    for (const struct plog_node *outer = node->parent; outer; outer = outer->parent)
        if (plog_node_type(outer) == PLOG_NODE_EVENT && plog_is_mpi_counter(outer->name))
            node->outermost = false;
    node->outermost_anywhere = node->outermost;
    node->counts_receives = plog_standard_named(node->name) == plog_standard_at(PLOG_STANDARD_RECEIVE);
}

static void link_in(struct plog_thread *thread, struct plog_node *node) {
    struct plog_node *family = node->key == PLOG_ANCHOR_KEY ? &thread->root : node->parent;
    *(family->last_child ? &family->last_child->next_sibling : &family->first_child) = node;
    family->last_child = node;
    node->next_of_thread = thread->root.next_of_thread;
    thread->root.next_of_thread = node;
    if (plog_node_type(node) == PLOG_NODE_EVENT) {
        node->next_of_event = thread->slots[node->key].nodes;
        thread->slots[node->key].nodes = node;
    }
    place(thread, node);
}

static struct plog_node *create(struct plog_thread *thread, struct plog_node *parent, int key, const char *name) {
    struct plog_node *node =
        make_room_for_a_path(thread) ? plog_arena_take(&thread->arena, sizeof *node, PLOG_CACHE_LINE) : NULL;
    if (!node)
        return NULL;
    node->parent = parent;
    node->key = key;
    node->name = name;
    node->stage = plog_node_type(node) == PLOG_NODE_STAGE ? node : parent->stage;
    node->depth = (int16_t)(parent->depth + (key != PLOG_ANCHOR_KEY));
    if (plog_node_type(node) == PLOG_NODE_EVENT)
        find_recursion(node);
    else if (plog_node_type(node) == PLOG_NODE_COUNTER)
        place_counter(node);
    node->is_mpi_call = plog_node_type(node) == PLOG_NODE_EVENT && plog_event_locked(key).wrapped;
    if (plog_key_is_call(key) && parent->countdown > 1)
        parent->countdown = 1;
    node->number = thread->node_count++;
    link_in(thread, node);
    return node;
}

struct plog_node *plog_tree_add(struct plog_thread *thread, struct plog_node *parent, int key, const char *name) {
    if (plog_key_is_call(key) && parent->depth >= PLOG_DEEPEST) {
        plog_warn(PLOG_ERR_LIMIT, "tree depth", "is past %d at \"%.100s\"; deeper calls go to the deepest node",
                  PLOG_DEEPEST, name);
        return NULL;
    }
    if (thread->node_count > PLOG_MAX_PATHS) {
        plog_warn(PLOG_ERR_LIMIT, "call paths", "are past %d on one thread; calls on new paths go to their parents",
                  PLOG_MAX_PATHS);
        return NULL;
    }
    plog_lock(&plog_recorder_lock);
    /* Once the run is over, the main thread's nodes may be gone. */
    bool in_run = plog_recorder_has(thread);
    struct plog_node *node = in_run ? create(thread, parent, key, name) : NULL;
    plog_unlock(&plog_recorder_lock);
    if (in_run && !node)
        plog_warn_no_memory("call paths");
    return node;
}

struct plog_node *plog_tree_child(struct plog_thread *thread, struct plog_node *parent, enum plog_node_type type,
                                  const struct plog_registry *registry, int id) {
    if (!parent)
        return NULL;
    struct plog_node *node = plog_tree_find(thread, parent, plog_key(type, id));
    return node ? node : plog_tree_add(thread, parent, plog_key(type, id), plog_registry_name(registry, id));
}

struct plog_node *plog_tree_anchor(struct plog_thread *thread, struct plog_node *host) {
    struct plog_node *anchor = plog_tree_find(thread, host, PLOG_ANCHOR_KEY);
    return anchor ? anchor : plog_tree_add(thread, host, PLOG_ANCHOR_KEY, "");
}

struct plog_slot *plog_tree_slot(struct plog_thread *thread, PLogEvent event) {
    if (event >= thread->slot_count) {
        plog_lock(&plog_recorder_lock);
        /* Make room for every event so far, since most programs register them all first. Only the pages in use are
         * touched. */
        bool grown = PLOG_RESERVE(thread->slots, thread->slot_count, plog_names_count(&plog_events.names) + MIN_SLOTS);
        plog_unlock(&plog_recorder_lock);
        if (!grown) {
            plog_warn_no_memory("call paths");
            return NULL;
        }
    }
    return &thread->slots[event];
}

static void (*waker)(struct plog_node *node);

void plog_tree_lull(struct plog_thread *thread, struct plog_node *node, void (*on_wake)(struct plog_node *node)) {
    if (plog_node_type(node) != PLOG_NODE_EVENT || plog_node_is_open(node) ||
        (PLOG_LOAD(node->has_overlapped) && plog_node_is_detached(node)))
        return;
    waker = on_wake;
    PLOG_STORE(node->dormant, true);
    if (thread->slots[node->key].recent == node)
        thread->slots[node->key].recent = NULL;
}

void plog_tree_wake(const struct plog_thread *thread, struct plog_node *node) {
    plog_lock(&plog_recorder_lock);
    if (plog_recorder_has(thread))
        waker(node);
    PLOG_STORE(node->dormant, false);
    plog_unlock(&plog_recorder_lock);
}

void plog_tree_plant(struct plog_thread *thread, int root_key) {
    thread->root.key = root_key;
    thread->root.stage = &thread->root;
    thread->node_count = 1;
    thread->paths = no_paths;
    PLOG_STORE(thread->current, &thread->root);
}

void plog_tree_free(struct plog_thread *thread) {
    plog_arena_free(&thread->arena);
    free_paths(thread);
    free(thread->slots);
    free(thread->names_by_address);
    thread->names_by_address = NULL;
    thread->name_mask = 0;
    thread->paths = NULL;
    thread->path_mask = 0;
    thread->slots = NULL;
    thread->slot_count = 0;
    thread->node_count = 0;
    memset(&thread->root, 0, sizeof thread->root);
}
