/* A folder of timeline files that is open for reading: its ranks, names and communicators, and each rank's clock. */
#ifndef PLOG_TRACE_TIMELINE_H
#define PLOG_TRACE_TIMELINE_H

#include "base/array.h"
#include "base/names.h"
#include "schema/records.h"
#include "trace/comms.h"

enum plog_name_kind { PLOG_NAME_EVENT = 'e', PLOG_NAME_MPI = 'm', PLOG_NAME_STAGE = 's' };

enum plog_file_state { PLOG_FILE_WHOLE, PLOG_FILE_CUT, PLOG_FILE_DAMAGED };

struct plog_ids {
    int *items;
    int count, capacity;
};

struct plog_block_place {
    int thread;
    int64_t offset;
};

struct plog_timeline_rank {
    char *path;
    enum plog_file_state state;
    int64_t good_size, file_size;

    bool has_head;
    struct plog_run_head head;
    const char *run, *program, *host;
    struct plog_ids events, stages; /* These map the rank's own ids to the timeline's names. */
    struct plog_ids threads;        /* Sorted. The first is the thread that initialized PLog. */
    /* Where the blocks of the other threads lie, sorted by thread and offset. Without this, each thread's cursor would
     * read the head of every block. */
    struct plog_buffer worker_blocks;
    int first_lane; /* A lane is one thread of one rank. */

    bool is_finished;
    int64_t last_ticks;
    int64_t whole_until; /* Every thread's records are there up to this tick. */
    /* What the first thread's MPI call was waiting for at the latest tick that says so, as a list of texts. */
    struct plog_buffer pending;
    int64_t pending_ticks;
    bool was_stuck;
    int pending_name;
    double rate;
    bool has_alignment;
    struct plog_alignment first_alignment, last_alignment;
    /* A time on the timeline, in nanoseconds, is offset + slope * the rank's own time, to within `error`. */
    double offset, slope, error;
};

struct plog_timeline {
    struct plog_timeline_rank *ranks; /* Sorted by rank in MPI_COMM_WORLD. */
    int rank_count, rank_capacity;
    int lane_count;
    int64_t end;             /* The time of the latest record. */
    double clock_error;      /* The largest error of any rank's clock, in nanoseconds. */
    struct plog_names names; /* The first character of each is its enum plog_name_kind. */
    struct plog_names labels;
    struct plog_comms comms;
    bool has_mpi_calls;
    bool is_damaged;
    struct plog_buffer notices; /* A list of messages for the user. */
    struct plog_buffer problem; /* The first failure. */
};

enum { PLOG_EVERY_RANK = -1 };

/* Opens the newest run in the folder, or only one rank's file, and validates every block. Close the timeline whatever
 * this returns. */
bool plog_timeline_open(struct plog_timeline *timeline, const char *folder, int rank);
void plog_timeline_close(struct plog_timeline *timeline);

/* Records a failure unless there is one already, and returns false. */
bool plog_timeline_fail(struct plog_timeline *timeline, const char *format, ...) PLOG_PRINTF(2, 3);
void plog_timeline_notice(struct plog_timeline *timeline, const char *format, ...) PLOG_PRINTF(2, 3);

/* Records that memory ran out unless `allocated` is true. Returns `allocated`. */
static inline bool plog_timeline_needs(struct plog_timeline *timeline, bool allocated) {
    if (!allocated)
        plog_timeline_fail(timeline, "memory ran out");
    return allocated;
}

static inline bool plog_timeline_has_failed(const struct plog_timeline *timeline) {
    return timeline->problem.size > 0 || timeline->problem.failed;
}

static inline const char *plog_timeline_name(const struct plog_timeline *timeline, int name) {
    return plog_names_text(&timeline->names, name) + 1;
}

static inline enum plog_name_kind plog_timeline_name_kind(const struct plog_timeline *timeline, int name) {
    return (enum plog_name_kind) * plog_names_text(&timeline->names, name);
}

/* Returns null for a world rank that has no file here. */
const struct plog_timeline_rank *plog_timeline_rank(const struct plog_timeline *timeline, int64_t world_rank);

#endif
