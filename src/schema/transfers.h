/* What the MPI wrappers tell the library's MPI listener: what a call is about to do, and with whom. Peers are ranks of
 * MPI_COMM_WORLD. The helper thread reads all of this without a lock, so no pointer here ever dangles; it may see a mix
 * of two calls, but not of a call that is stuck. */
#ifndef PLOG_SCHEMA_TRANSFERS_H
#define PLOG_SCHEMA_TRANSFERS_H

#include <stdbool.h>
#include <stdint.h>

/* A peer is also PLOG_ANY if it is outside MPI_COMM_WORLD. */
enum { PLOG_ANY = -1, PLOG_COMMUNICATOR_NAME_SIZE = 40 };

struct plog_communicator {
    uint64_t id;                  /* The same on all its members. */
    int members;                  /* Of both groups, for an intercommunicator. */
    _Atomic uint64_t collectives; /* How many this rank has begun on it. */
    char name[PLOG_COMMUNICATOR_NAME_SIZE];
    _Atomic bool is_live; /* The memory of a freed communicator stays in the list, for a later one. */
    struct plog_communicator *next;
};

enum plog_direction { PLOG_SENDING, PLOG_RECEIVING, PLOG_COLLECTING, PLOG_DIRECTIONS };

struct plog_transfer {
    const struct plog_communicator *comm; /* Null if there is no transfer. */
    enum plog_direction direction;
    int peer, tag;
    int64_t bytes;    /* Negative if it is not known. */
    int64_t elements; /* Stands for the size of a derived type's data, until the call has shown the type to be valid. */
    uint64_t number;  /* A collective's place among those on its communicator, from 1. */
};

/* What a call can wait for. The shortest call of a collective is its transfer; the others are compared with calls of
 * their own kind. */
enum plog_waiting {
    PLOG_NEVER_WAITS,
    PLOG_POLLS, /* A test or a probe that has found nothing. */
    PLOG_WAITS_TO_SEND,
    PLOG_WAITS_TO_RECEIVE,
    PLOG_WAITS_TO_EXCHANGE,
    PLOG_WAITS_FOR_REQUESTS,
    PLOG_WAITS_FOR_WINDOW,
    PLOG_WAITS_FOR_ALL, /* A collective that no rank leaves before all have come. */
    PLOG_WAITS_FOR_ROOT,
    PLOG_WAITS_AT_ROOT,
    PLOG_WAITING_KINDS
};

static inline bool plog_waits_in_collective(enum plog_waiting waiting) {
    return waiting == PLOG_WAITS_FOR_ALL || waiting == PLOG_WAITS_FOR_ROOT || waiting == PLOG_WAITS_AT_ROOT;
}

/* The listener clears this as a call begins, and the wrapper fills it in before it calls MPI. */
struct plog_intent {
    enum plog_waiting waiting;
    int count;
    struct plog_transfer transfers[2];
    uint64_t watch;        /* The requests that the call may complete carry this number. 0 if there are none. */
    int watched;           /* How many of those are active. */
    int64_t watched_bytes; /* What they send. */
    /* The listener sets these two. */
    const void *origin; /* Stands for the call's site. */
    bool counts_arrivals;
};

struct plog_open_request {
    struct plog_transfer transfer;
    const void *origin;
    uint64_t watch;
    bool is_inactive; /* It is persistent, and has not been started. */
};

struct plog_mpi_world {
    int rank, ranks;
    struct plog_communicator *_Atomic communicators;
    void (*each_request)(void (*visit)(void *context, const struct plog_open_request *request), void *context);
};

#endif
