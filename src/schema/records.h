/* The records of a timeline, as the recorder and the MPI wrappers write them. docs/timeline-format.md describes them.
 * They are written to disk as they are in memory, so values and layouts may be added here but never changed. */
#ifndef PLOG_SCHEMA_RECORDS_H
#define PLOG_SCHEMA_RECORDS_H

#include <stdint.h>

enum plog_record_type {
    PLOG_RECORD_BEGIN,
    PLOG_RECORD_PUSH,
    PLOG_RECORD_END,
    PLOG_RECORD_POP,
    PLOG_RECORD_PAUSE,
    PLOG_RECORD_RESUME,
    PLOG_RECORD_RESET,
    PLOG_RECORD_STEP_END,
    PLOG_RECORD_THREAD_END,

    /* Records of the following types have a size and then a payload. */
    PLOG_RECORD_STEP_BEGIN = 64,
    PLOG_RECORD_CALLS,
    PLOG_RECORD_LATE_END,
    PLOG_RECORD_SPILL,
    PLOG_RECORD_INSTRUCTIONS,
    PLOG_RECORD_MARK,
    PLOG_RECORD_PARTS,
    PLOG_RECORD_SEND,
    PLOG_RECORD_RECEIVE,
    PLOG_RECORD_COLLECTIVE,
    PLOG_RECORD_START,
    PLOG_RECORD_DONE,
    PLOG_RECORD_MATCH,

    /* Definitions, which belong to no thread. */
    PLOG_RECORD_RUN = 128,
    PLOG_RECORD_EVENT_NAME,
    PLOG_RECORD_STAGE_NAME,
    PLOG_RECORD_RATE,
    PLOG_RECORD_ALIGNMENT,
    PLOG_RECORD_COMM,
    PLOG_RECORD_FINISH,
    PLOG_RECORD_FLUSH,
    PLOG_RECORD_PENDING
};

enum {
    PLOG_RECORD_ID_BITS = 24,
    PLOG_RECORD_HEAD = 12, /* 32 bits with the type above the id, then the 64-bit time. */
    PLOG_RECORD_SIZED_HEAD = 16,
    PLOG_LONGEST_PAYLOAD = 1024, /* Applies to a thread's records, not to definitions. */
    PLOG_FIRST_SIZED_RECORD = PLOG_RECORD_STEP_BEGIN
};

struct plog_record {
    enum plog_record_type type;
    int id;
    int64_t ticks;
    const void *payload;
    uint32_t size;
};

/* The id of a record from SEND to MATCH holds these flags in its low bits, and a collective's operation above them. */
enum plog_note_flag {
    PLOG_NOTE_POSTED = 1 << 0,      /* The operation has a request. */
    PLOG_NOTE_PREPARED = 1 << 1,    /* The request is persistent, so the operation happens at each start. */
    PLOG_NOTE_BUFFERED = 1 << 2,    /* A send that never waits for its receive. */
    PLOG_NOTE_SYNCHRONOUS = 1 << 3, /* A send that always waits for its receive. */
    PLOG_NOTE_EXCHANGE = 1 << 4,    /* A send paired with a receive, or a receive whose status holds no information. */
    PLOG_NOTE_MATCHED = 1 << 5,     /* A receive whose `comm` is the request of an earlier MATCH. */
    PLOG_NOTE_CANCELLED = 1 << 6,   /* The operation was cancelled, failed or has no peer. */
    PLOG_NOTE_FREED = 1 << 7,
    PLOG_NOTE_SEEN = 1 << 8, /* A MATCH or DONE that does not consume its message or request. */
    PLOG_NOTE_OPERATION_SHIFT = 16
};

enum plog_operation {
    PLOG_BARRIER,
    PLOG_BCAST,
    PLOG_SCATTER,
    PLOG_SCATTERV,
    PLOG_GATHER,
    PLOG_GATHERV,
    PLOG_ALLGATHER,
    PLOG_ALLGATHERV,
    PLOG_ALLTOALL,
    PLOG_ALLTOALLV,
    PLOG_REDUCE,
    PLOG_ALLREDUCE,
    PLOG_REDUCE_SCATTER_BLOCK,
    PLOG_REDUCE_SCATTER,
    PLOG_SCAN,
    PLOG_EXSCAN,
    PLOG_NEIGHBOURHOOD,
    PLOG_OPERATIONS
};

/* Special values of a peer. The last two are roots on an intercommunicator. */
enum { PLOG_NO_PEER = -1, PLOG_ROOT_IS_SELF = -2, PLOG_ROOT_IS_IN_OWN_GROUP = -3 };

struct plog_note {
    uint64_t comm, request;
    int64_t sent, received; /* Bytes. */
    int32_t peer, tag;      /* `peer` is the peer's or the root's rank in the communicator. */
};

/* What the next collective exchanges with one rank. */
struct plog_part {
    int64_t peer, sent, received;
};

/* This header is followed by the rank spans of the local group, and for an intercommunicator those of the remote
 * group. */
struct plog_comm_head {
    uint64_t key; /* The same on all its ranks. */
    int32_t span_counts[2];
};

enum { PLOG_WORLD_KEY = 0 };

/* Evenly spaced ranks of MPI_COMM_WORLD. A process outside it appears as PLOG_NO_PEER. */
struct plog_rank_span {
    int32_t first, step, count;
};

/* This header is followed by the run's id, the program and the host, as null-terminated strings. */
struct plog_run_head {
    uint64_t origin; /* The clock's reading at tick 0. */
    double date;     /* The date at tick 1, in seconds since 1970. */
    int32_t rank, world_size;
    int32_t ranks;     /* The number of ranks in the run. */
    int32_t is_shared; /* True if the ranks have agreed on the run's id. */
};

/* One ping-pong with the parent rank in the alignment tree, as raw readings of the two ranks' clocks. */
struct plog_alignment {
    uint64_t asked, answered, heard;
    int64_t parent;
};

/* The id of an EVENT_NAME has this bit for a call that the MPI wrappers time. */
enum { PLOG_NAME_IS_MPI = 1 << (PLOG_RECORD_ID_BITS - 1) };

#endif
