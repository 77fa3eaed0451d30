/* The samples of a run, as one call tree of addresses that all threads share. It has a fixed size and needs no lock, so
 * all but plog_store_start() may be called in a signal handler. */
#ifndef PLOG_COLLECT_SAMPLE_STORE_H
#define PLOG_COLLECT_SAMPLE_STORE_H

#include "event/node.h"
#include "stack/unwind.h"

/* What the thread was doing. The first four are about the thread that initialized PLog. The last has the workers'
 * time once more, by OpenMP region and thread; see team.h. */
enum plog_sample_kind {
    PLOG_SAMPLE_RUNNING,
    PLOG_SAMPLE_BLOCKED,
    PLOG_SAMPLE_BLOCKED_ON_THREAD,
    PLOG_SAMPLE_DESCHEDULED,
    PLOG_SAMPLE_WORKER,
    PLOG_SAMPLE_TEAM
};

/* Besides code, a frame may be a file, which is the leaf under a system call, a mark, or a thread. Its address says
 * which. */
enum { PLOG_OBJECT_FILE = PLOG_NO_OBJECT + 1, PLOG_OBJECT_MARK, PLOG_OBJECT_THREAD };
enum plog_sample_mark { PLOG_MARK_INCOMPLETE, PLOG_MARK_OTHER_STACKS, PLOG_MARK_NOT_SAMPLED, PLOG_MARK_DESCHEDULED };

enum { PLOG_STORE_NODES = 1 << 16, PLOG_NO_NODE = 0, PLOG_NO_FILE = -1 };

/* The root of a stack. */
struct plog_sample_context {
    enum plog_sample_kind kind;
    const struct plog_node *open; /* The innermost stage or event that was open. */
};

/* Empties the store. Returns false if memory ran out. */
bool plog_store_start(void);
/* Sets all times and counts to zero. */
void plog_store_reset(void);

/* These return the node to charge. The first also counts a sample. */
int plog_store_stack(struct plog_sample_context context, const struct plog_walk *walk, int file);
int plog_store_mark(struct plog_sample_context context, enum plog_sample_mark mark);
/* `body` may be null. */
int plog_store_thread(const struct plog_frame *body, int address);
void plog_store_charge(int node, int64_t nanoseconds);

struct plog_stored_node {
    int parent; /* PLOG_NO_NODE for a root, which has a context and no frame. */
    struct plog_frame frame;
    struct plog_sample_context context;
    int64_t nanoseconds; /* Without those of its children. */
};

/* Nodes are numbered from 1 up to this, and a parent comes before its children. Another thread may still be adding a
 * node, but only while that node and its descendants have no time. */
int plog_store_last_node(void);
struct plog_stored_node plog_store_node(int node);

struct plog_sample_counts {
    int64_t samples, complete;
};
struct plog_sample_counts plog_store_counts(void);

#endif
