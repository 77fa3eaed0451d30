/* One thread's recorder: its tree, its place in the tree, and its clock. */
#ifndef PLOG_EVENT_THREAD_H
#define PLOG_EVENT_THREAD_H

#include "base/arena.h"
#include "base/clock.h"
#include "base/names.h"
#include "event/node.h"
#include "schema/trace_buffer.h"

#include <stdalign.h>

/* If any bit is set, begin and end leave the fast path. */
enum plog_mode {
    PLOG_MODE_STALE = 1,       /* The run has stopped, started or been reset since the thread last checked. */
    PLOG_MODE_FROZEN = 2,      /* Paused, or in an inactive stage. */
    PLOG_MODE_OTHER_CLOCK = 4, /* The clock is not the processor's counter. */
    PLOG_MODE_LISTENED = 8,    /* A listener other than the timeline follows its begins and ends. */
    /* The timeline is on. If no other bit is set, begin and end write to the trace buffer directly. */
    PLOG_MODE_TRACED = 16,
    /* -log_budget applies to events. If no other bit is set, begin and end have a fast path of their own. */
    PLOG_MODE_BUDGETED = 32,
    PLOG_MODE_HEARD = PLOG_MODE_LISTENED | PLOG_MODE_TRACED
};

/* The first member of the state that a collector keeps per thread and per run. Only that thread uses or releases it. */
struct plog_attachment {
    const struct plog_attachment_type *type;
    struct plog_attachment *next;
};

struct plog_thread;

/* Either hook may be null. `start` gets zeroed memory on the thread's first use, and `stop` runs before it is freed. */
struct plog_attachment_type {
    size_t size;
    void (*start)(void *attachment, struct plog_thread *thread);
    void (*stop)(void *attachment);
};

/* One thread's state for one event. From innermost to outermost, the event's open calls are the suppressed ones, the
 * detached ones and those on the stack (see overlap.h). A detached or stacked call may have further suppressed calls
 * buried under it. */
struct plog_slot {
    struct plog_node *recent; /* The node of the latest begin. */
    int64_t loose;            /* Open calls that are not on the stack. Zero on the fast path. */
    int64_t suppressed;
    struct plog_node *detached;
    struct plog_node *nodes;           /* All nodes of this event, linked by next_of_event. */
    const struct plog_name *next_name; /* The region name that last replaced this one in the same string buffer. */
};

struct plog_thread {
    _Atomic unsigned mode;
    int slot_count;
    struct plog_slot *slots;
    _Atomic(struct plog_node *) current;
    uint64_t origin;          /* The counter's reading at this thread's tick 0. */
    struct plog_node **paths; /* A hash table of nodes by parent and key, with open addressing. */
    const struct plog_name **names_by_address;
    struct plog_trace_buffer trace;
    uint32_t path_mask, name_mask;
    bool is_main;            /* This thread initialized PLog, so it owns the stages. */
    bool stage_inactive;     /* Main thread only. */
    struct plog_node *stage; /* Main thread only: the innermost stage node. */

    /* A thread's clock stops while it is frozen, which keeps paused time out of every node at no cost. As with a node's
     * ticks, freezing subtracts the run's clock from this field and thawing adds it, so it is negative while frozen. */
    _Atomic int64_t frozen_ticks;
    _Atomic int64_t latest_reading; /* The latest reading of the run's clock. It never decreases. */
    int64_t pauses;
    bool profiling_off; /* Set by MPI_Pcontrol. */
    int64_t unslotted;  /* The number of begins whose slot could not be allocated. */

    /* Running totals of declared work, from which a detached call computes its remainder. */
    double declared[PLOG_AMOUNTS];
    _Atomic double lent[PLOG_AMOUNTS]; /* The part that a worker charged to the main thread's nodes. */

    struct plog_attachment *attachments;
    const void *mpi_caller; /* The call site of the latest wrapped MPI call, for listeners. */
    int mpi_peer;
    _Atomic(struct plog_mpi_record *) mpi_record; /* The MPI listener's. It outlasts runs, as the thread does. */
    uint64_t edges;
    _Atomic uint64_t listening_nanoseconds; /* Time in listeners, estimated by sampling begins and ends. */
    _Atomic int64_t other_costs;            /* See overhead.h. */

    struct plog_node *chosen; /* Its open call stands for some untimed ones. */
    struct plog_spending {
        int64_t reviewed_at;
        uint64_t listening_nanoseconds;
        double excess; /* The seconds of overhead beyond the budget, or else the credit, as a negative. */
        double rate;   /* The clock's. */
    } spending;
    struct plog_cpu_check {
        int64_t at; /* On this thread's clock. */
        double cpu_seconds;
        long sleeps;
    } cpu_check;

    /* These change under the recorder's lock. */
    int number;                /* Counts from 0, and is fixed for the life of the process. */
    int shown_number;          /* Its number in its OpenMP team, or else its place in the order of joining the run. */
    _Atomic bool is_inherited; /* An earlier thread of this run recorded here too. */
    bool in_use;
    _Atomic unsigned run;
    unsigned resets;
    int node_count;
    struct plog_arena arena;
    struct plog_thread *next;

    /* On the main thread this is Main Stage. On a worker it is an anchor with no parent, whose children are the
     * worker's other anchors. */
    alignas(PLOG_CACHE_LINE) struct plog_node root;
};

extern PLOG_HIDDEN _Thread_local struct plog_thread *plog_self __attribute__((tls_model(PLOG_TLS_MODEL)));

/* The main thread's innermost stage node, under which workers record their calls. Null while that stage is inactive. */
extern PLOG_HIDDEN _Atomic(struct plog_node *) plog_stage_cell;

PLOG_ALWAYS_INLINE bool plog_thread_has_mode(const struct plog_thread *thread, unsigned mode, unsigned ignored) {
    return thread && (PLOG_LOAD(thread->mode) & ~ignored) == mode;
}

/* For stages and MPI calls. */
PLOG_ALWAYS_INLINE bool plog_thread_is_fast(const struct plog_thread *thread) {
    return plog_thread_has_mode(thread, 0, PLOG_MODE_BUDGETED);
}

PLOG_ALWAYS_INLINE bool plog_thread_is_up_to_date(const struct plog_thread *thread) {
    return thread && !(PLOG_LOAD(thread->mode) & PLOG_MODE_STALE);
}

PLOG_ALWAYS_INLINE bool plog_thread_is_traced(const struct plog_thread *thread) {
    return PLOG_LOAD(thread->mode) & PLOG_MODE_TRACED;
}

PLOG_ALWAYS_INLINE int64_t plog_thread_fast_now(const struct plog_thread *thread) {
    return (int64_t)(plog_clock_counter() - thread->origin);
}

static inline bool plog_thread_is_frozen(const struct plog_thread *thread) {
    return PLOG_LOAD(thread->frozen_ticks) < 0;
}

/* Returns the main thread's node for the stage that this thread is recording in, or null. */
static inline struct plog_node *plog_thread_stage(const struct plog_thread *thread) {
    const struct plog_node *current = PLOG_LOAD(thread->current);
    if (plog_thread_is_frozen(thread))
        return NULL;
    return current->key == PLOG_ANCHOR_KEY ? PLOG_LOAD(plog_stage_cell) : current->stage;
}

/* Returns the first top-level node of the thread's tree. The others are its siblings. */
static inline const struct plog_node *plog_thread_first_top(const struct plog_thread *thread) {
    return thread->is_main ? &thread->root : thread->root.first_child;
}

PLOG_ALWAYS_INLINE void plog_thread_open(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    PLOG_STORE(thread->current, node);
    PLOG_STORE(node->began, now);
    PLOG_OWNER_ADD(node->ticks, -now);
}

PLOG_ALWAYS_INLINE void plog_thread_close(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    PLOG_STORE(thread->current, node->parent);
    PLOG_OWNER_ADD(node->ticks, now);
}

/* Converts a reading of the run's clock to the thread's own time, provided that the thread has not frozen or thawed
 * since that reading. Any thread may call it. */
int64_t plog_thread_time_at(const struct plog_thread *thread, int64_t reading);
/* Every general path starts with this, so it also starts to time an open call that the budget left untimed. */
int64_t plog_thread_now(struct plog_thread *thread);
/* Call this after the pause state or the stage changes. As of the latest plog_thread_now(), it freezes or thaws the
 * clock, counts a stage that has begun to record, and publishes the stage to the workers. */
void plog_thread_settle(struct plog_thread *thread);
/* Returns the thread's attachment of this type, creating it if needed. If memory runs out, it warns and returns
 * null. */
void *plog_thread_attachment(struct plog_thread *thread, const struct plog_attachment_type *type);

/* Zeroes the metrics as of a reading of the run's clock. The caller holds the recorder's lock. */
void plog_thread_reset(struct plog_thread *thread, int64_t reading);

#endif
