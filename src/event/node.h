/* A node of a thread's call tree. Only the owning thread writes it, and it never moves. Other threads may read the
 * atomic fields at any time, and the links while they hold the recorder's lock. */
#ifndef PLOG_EVENT_NODE_H
#define PLOG_EVENT_NODE_H

#include "base/compiler.h"
#include "schema/metrics.h"

enum plog_node_type {
    PLOG_NODE_EVENT,
    PLOG_NODE_STAGE,
    /* An anchor is a worker thread's stand-in for a node of the main thread, which is its parent. The worker's calls
     * hang under the anchor of a stage. Work that it declares outside any call goes to the anchor of the main thread's
     * innermost node. */
    PLOG_NODE_ANCHOR,
    /* These leaves count a class's objects: `calls` is their number, and the quantity is their size in bytes. */
    PLOG_NODE_CREATED,
    PLOG_NODE_DESTROYED,
    /* A leaf under a wrapped MPI call, open for as long as that call, which says which of TRUST's counters the call
     * fills. Its id is the event with that counter's name. Only the sections read it. */
    PLOG_NODE_COUNTER
};

/* A key holds the node's type in its high bits and an id in its low bits, so an event's key equals its handle. */
enum { PLOG_ID_BITS = 24, PLOG_ANCHOR_KEY = PLOG_NODE_ANCHOR << PLOG_ID_BITS };

/* The `level` of a skipped step's Warm-up node, which is not on the stage stack. */
enum { PLOG_WARM_UP_LEVEL = -1 };

/* Extra state for a node that has had a detached call: one that was still open when the call around it ended. */
struct plog_overlap {
    _Atomic bool detached;
    struct plog_node *next_detached; /* The same event's next outer detached call. */
    _Atomic bool abandoned;          /* Some detached call never got its end. */
    _Atomic int64_t detached_at;
    double work_at_detaching[PLOG_INCLUSIVE_AMOUNTS];
    /* The remainder is the time and work between detachment and the end. It counts in the flat table, not the tree. */
    _Atomic int64_t remainder_ticks;
    _Atomic double remainder_work[PLOG_INCLUSIVE_AMOUNTS];
};

/* An amount, split by when it was launched: before the first step, during the steps, or after the latest step's end. */
struct plog_phased {
    double before, during, after;
    int64_t after_step; /* How many steps had begun when `after` was accumulated. */
};

/* What the budget knows of a node's calls since it began to leave some untimed. Times are in ticks. */
struct plog_thinning {
    _Atomic bool is_estimated;
    int weight; /* The next chosen call stands for this many. */
    uint64_t draw;
    double calls, total, squares; /* Estimates of the sums over all those calls. */
    int64_t owed;                 /* Estimated time that the node has not been given yet. */
    int64_t parents_own;          /* The parent's self time before any of those calls. */
    int64_t last_choice;          /* When the latest chosen call ended. */
};

struct plog_extras {
    _Atomic double amounts[PLOG_EXTRAS];
    struct plog_thinning thinning;
    struct {
        struct plog_phased gpu_time, to_gpu_bytes, to_host_bytes;
    } phased; /* The recorder's lock guards these. */
};

struct plog_node {
    /* Begin and end touch only this first cache line. A begin subtracts the clock from `ticks` and an end adds it, so
     * `ticks` is negative exactly while the node is open. */
    _Atomic int64_t ticks;
    _Atomic int64_t calls;
    _Atomic int64_t began;
    struct plog_node *parent;
    const char *name;        /* The name of the event, stage or class. */
    struct plog_node *stage; /* The nearest stage node, which may be this node. */
    int key;
    int number;         /* Numbered from 0 within its thread. */
    _Atomic bool muted; /* The stage is pushed but has not recorded yet, so this push is not counted yet. */
    union {
        _Atomic bool counted; /* The stage has recorded at some time. */
        _Atomic bool dormant; /* The event has not run for a while, and the steps do not read it until it does. */
    };
    /* These flags let the end of a step avoid reading the other cache lines. */
    _Atomic bool has_counts; /* The node has had extra calls, or work other than flops. */
    _Atomic bool has_overlapped;
    /* These never change. */
    int16_t depth;
    bool outermost : 1;          /* No ancestor is the same event in the same stage (for a counter: any MPI counter). */
    bool outermost_anywhere : 1; /* No ancestor is the same event in any stage. */
    bool is_mpi_call : 1;
    bool counts_receives : 1; /* This counter's quantity is the bytes received. */
    uint8_t countdown;        /* See budget.h. Only the owner reads it. */

    _Atomic double amounts[PLOG_FIRST_EXTRA + 1]; /* The common work metrics, and then the quantity. */
    _Atomic double extra_calls;                   /* What PLogEventEndWith added to the calls; may be negative. */
    union {
        int64_t buried; /* The event's suppressed begins that were open when this call began. */
        int level;      /* An open stage's position on the stage stack. */
    };
    _Atomic(struct plog_overlap *) overlap;
    _Atomic(struct plog_extras *) extras;

    struct plog_node *first_child, *last_child, *next_sibling;
    struct plog_node *next_of_event;
    struct plog_node *next_of_thread;
};
_Static_assert(sizeof(struct plog_node) <= (size_t)3 * PLOG_CACHE_LINE, "a first visit's cost is mostly its memory");

PLOG_ALWAYS_INLINE int plog_key(enum plog_node_type type, int id) {
    return (int)type << PLOG_ID_BITS | id;
}

PLOG_ALWAYS_INLINE enum plog_node_type plog_node_type(const struct plog_node *node) {
    return (enum plog_node_type)(node->key >> PLOG_ID_BITS);
}

/* Returns true for the key of an event or a stage, which are the nodes that a program begins and ends. */
PLOG_ALWAYS_INLINE bool plog_key_is_call(int key) {
    return key >> PLOG_ID_BITS == PLOG_NODE_EVENT || key >> PLOG_ID_BITS == PLOG_NODE_STAGE;
}

PLOG_ALWAYS_INLINE int plog_node_id(const struct plog_node *node) {
    return node->key & ((1 << PLOG_ID_BITS) - 1);
}

/* Returns where an amount is stored, or null for an extra metric if the node has no extras. */
PLOG_ALWAYS_INLINE _Atomic double *plog_node_cell(const struct plog_node *node, int amount) {
    struct plog_extras *extras = plog_metric_is_extra(amount) ? PLOG_ACQUIRE(node->extras) : NULL;
    if (plog_metric_is_extra(amount))
        return extras ? &extras->amounts[amount - PLOG_FIRST_EXTRA] : NULL;
    return (_Atomic double *)&node->amounts[amount == METRIC_QUANTITY ? PLOG_FIRST_EXTRA : amount];
}

PLOG_ALWAYS_INLINE void plog_node_add(struct plog_node *node, enum plog_metric metric, double amount) {
    if (metric != METRIC_FLOPS)
        PLOG_STORE(node->has_counts, true);
    _Atomic double *cell = plog_node_cell(node, (int)metric);
    if (cell)
        PLOG_OWNER_ADD(*cell, amount);
}

static inline bool plog_node_is_open(const struct plog_node *node) {
    return PLOG_LOAD(node->ticks) < 0;
}

static inline bool plog_node_is_dormant(const struct plog_node *node) {
    node = plog_node_type(node) == PLOG_NODE_COUNTER ? node->parent : node;
    return plog_node_type(node) == PLOG_NODE_EVENT && PLOG_LOAD(node->dormant);
}

static inline bool plog_node_is_detached(const struct plog_node *node) {
    const struct plog_overlap *overlap = PLOG_ACQUIRE(node->overlap);
    return overlap && PLOG_LOAD(overlap->detached);
}

/* Returns the count of calls that a reset leaves: 1 if a call is in progress, and otherwise 0. */
static inline int plog_node_calls_in_progress(const struct plog_node *node) {
    return (plog_node_is_open(node) && !PLOG_LOAD(node->muted)) || plog_node_is_detached(node);
}

/* Returns the next node down the thread's own stack, or null at the bottom. */
static inline struct plog_node *plog_node_below(const struct plog_node *node) {
    return node->key == PLOG_ANCHOR_KEY ? NULL : node->parent;
}

#endif
