/* Finds and adds the nodes of a thread's tree. Only the first visit to a call path locks or allocates. */
#ifndef PLOG_EVENT_TREE_H
#define PLOG_EVENT_TREE_H

#include "base/hash.h"
#include "base/registry.h"
#include "event/thread.h"

enum { PLOG_DEEPEST = 1024, PLOG_MAX_PATHS = 1000000 };

PLOG_ALWAYS_INLINE uint32_t plog_path_hash(const struct plog_node *parent, int key) {
    return (uint32_t)plog_hash_pair((uintptr_t)parent, (uint32_t)key);
}

/* This never dereferences `parent`, which for an anchor belongs to another thread. */
PLOG_ALWAYS_INLINE struct plog_node *plog_tree_find(const struct plog_thread *thread, const struct plog_node *parent,
                                                    int key) {
    for (uint32_t at = plog_path_hash(parent, key);; at++) {
        struct plog_node *node = thread->paths[at & thread->path_mask];
        if (!node || PLOG_LIKELY(node->parent == parent && node->key == key))
            return node;
    }
}

/* Adds a child that plog_tree_find() did not find. Past a limit, it warns and returns null. An event must already have
 * its slot. */
struct plog_node *plog_tree_add(struct plog_thread *thread, struct plog_node *parent, int key, const char *name);
/* Finds or adds a child whose name is in `registry`. Returns null for a null parent. */
struct plog_node *plog_tree_child(struct plog_thread *thread, struct plog_node *parent, enum plog_node_type type,
                                  const struct plog_registry *registry, int id);
/* Finds or adds a worker's anchor at a node of the main thread. */
struct plog_node *plog_tree_anchor(struct plog_thread *thread, struct plog_node *host);
/* Returns the slot of a registered event. If memory runs out, it warns and returns null. */
struct plog_slot *plog_tree_slot(struct plog_thread *thread, PLogEvent event);

/* Makes an event's node dormant, unless a call is in progress, so that its next begin takes the general path. That
 * begin first calls `on_wake`, under the recorder's lock. The caller owns the node, and holds that lock. */
void plog_tree_lull(struct plog_thread *thread, struct plog_node *node, void (*on_wake)(struct plog_node *node));
void plog_tree_wake(const struct plog_thread *thread, struct plog_node *node);

/* The caller holds the recorder's lock. plog_tree_plant() makes a new or freed tree usable. */
void plog_tree_plant(struct plog_thread *thread, int root_key);
void plog_tree_free(struct plog_thread *thread);

#endif
