/* Where a rank's initializing thread is, and what its MPI calls have left unfinished. A snapshot holds one, so that a
 * hang can be explained. All ranks here are those of MPI_COMM_WORLD. */
#ifndef PLOG_PROFILE_POSITION_H
#define PLOG_PROFILE_POSITION_H

#include "base/array.h"
#include "base/names.h"
#include "schema/transfers.h"

/* A function on a stack. A snapshot gives its address instead of its line, since ranks read no debug information while
 * the job runs. No text is null. */
struct plog_place {
    const char *function, *file, *object;
    int line;
    uint32_t address, start;
    uint64_t fingerprint;
};

enum plog_pending_state { PLOG_AWAITED, PLOG_NOT_AWAITED, PLOG_NOT_STARTED, PLOG_PENDING_STATES };

struct plog_pending {
    enum plog_direction direction;
    enum plog_pending_state state;
    int peer, tag;   /* Either may be PLOG_ANY. */
    double bytes;    /* Negative if it is not known. */
    double elements; /* Given instead for a derived type. */
    double number;   /* A collective's place among those on its communicator. */
    uint64_t comm;
    const char *comm_name;
    /* The call that made its request, or "", and that call's stack as a range of the position's places. */
    const char *origin;
    int first_place, place_count;
};

struct plog_comm_count {
    uint64_t comm;
    double collectives;
};

struct plog_peer_count {
    int rank, last_tag; /* The tag is that of the last message sent to it. */
    double sent, received;
};

/* The buffers are arrays of the structures above. */
struct plog_position {
    int world_rank;
    const char *call;       /* The MPI call that it is in, or keeps polling with, or "". */
    double seconds;         /* For how long; outside MPI, since its last call. */
    int first_place, depth; /* Its own stack, the innermost first, as a range of the places. */
    struct plog_buffer places, pending, comms, peers;
    bool has_all_peers;
    struct plog_names *texts; /* Holds the texts, and must outlive the position. */
};

static inline struct plog_place *plog_position_places(const struct plog_position *position) {
    return (void *)position->places.bytes;
}

/* Returns a lasting copy, or "" if memory ran out. */
const char *plog_position_text(const struct plog_position *position, const char *text);
void plog_position_free(struct plog_position *position);

/* Their words in json. */
extern PLOG_HIDDEN const char *const plog_direction_names[PLOG_DIRECTIONS];
extern PLOG_HIDDEN const char *const plog_pending_state_names[PLOG_PENDING_STATES];

enum { PLOG_SHOWN_PLACES = 3 };
/* Appends the innermost places, as in " in halo (heat.c:42) < step (main.c:7)", or nothing if there are none. */
void plog_describe_stack(struct plog_buffer *text, const struct plog_place *places, int count);
/* Appends a phrase such as "a send of 8 kB to rank 1 with tag 7 on MPI_COMM_WORLD". */
void plog_describe_pending(struct plog_buffer *text, const struct plog_pending *pending);
/* Appends those of the first few that the call waits for. */
void plog_describe_awaited(struct plog_buffer *text, const struct plog_position *position);
/* Appends a phrase such as "in MPI_Send for 5 s, in halo (heat.c:42), and waits for a send of ...". `only` may be null;
 * otherwise no other transfer is named. */
void plog_describe_position(struct plog_buffer *text, const struct plog_position *position,
                            const struct plog_pending *only);

#endif
