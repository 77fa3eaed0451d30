/* Follows the OpenMP threads, from their stacks alone. The runtime calls a region's *body*, which the compiler has made
 * into a function. A worker's time is kept by body and thread, under a root of its own in the store. */
#ifndef PLOG_COLLECT_SAMPLE_TEAM_H
#define PLOG_COLLECT_SAMPLE_TEAM_H

#include "collect/sample/store.h"

/* A thread leaf's address is the thread's slot times PLOG_TEAM_STATES, plus its state. */
enum plog_team_state {
    PLOG_TEAM_WORKING,
    PLOG_TEAM_IN_MPI,
    PLOG_TEAM_WAITING,
    PLOG_TEAM_NOT_SAMPLED,
    PLOG_TEAM_STATES
};

/* Where a stack stands in the runtime. Of nested regions and tasks, the outermost counts. */
struct plog_team_position {
    const struct plog_frame *site; /* The program's call of the runtime. Null in a thread that the runtime started. */
    const struct plog_frame *body; /* Null between bodies, as at a region's end. */
    bool has_runtime;
    bool is_waiting; /* The runtime is innermost, but for the C library. */
};

/* These may be called in a signal handler. The frames come innermost first. */
struct plog_team_position plog_team_position_of(const struct plog_frame *frames, int count);
/* Returns the node for a worker's time, or PLOG_NO_NODE if the stack is not that of an OpenMP thread. `state` holds
 * unless the stack shows waiting. */
int plog_team_node(const struct plog_walk *walk, int slot, enum plog_team_state state);
/* Notes CPU time that a worker took with no sample to say where. */
void plog_team_charge_not_sampled(int slot, int64_t nanoseconds);

#endif
