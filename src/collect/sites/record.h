/* What one thread records of its MPI calls. Only that thread writes it. Others read it under plog_sites_lock, which the
 * owner takes only to move or clear what is there. Its size is fixed, and untouched parts cost no memory. */
#ifndef PLOG_COLLECT_SITES_RECORD_H
#define PLOG_COLLECT_SITES_RECORD_H

#include "base/lock.h"
#include "collect/sample/recent.h"
#include "event/wrapped.h"
#include "profile/traffic.h"
#include "stack/unwind.h"

enum {
    PLOG_MAX_CALLERS = 32,
    PLOG_MAX_SITES = 4096, /* The later half is for the calls that overflow, by their names and stages alone. */
    PLOG_KEPT_CALLS = 8192,
    PLOG_PATH_BUCKETS = 2048,
    PLOG_PATH_BYTES = 2 << 20
};

/* Where a wrapper is on its thread's stack. */
struct plog_wrapper_frame {
    const void *caller, *frame, *inside;
};

struct plog_site_key {
    const char *call;
    const struct plog_node *stage;
    bool is_other;
    int depth;
    struct plog_frame callers[PLOG_MAX_CALLERS]; /* The innermost first. */
};

struct plog_site {
    _Atomic int64_t count, ticks;
    _Atomic int64_t polling_ticks, prompt_ticks; /* In polls that found nothing, and in calls that never wait. */
    _Atomic int64_t polls, after_polls;          /* See schema/sites.h. */
    _Atomic int64_t untimed_polls;               /* These are in neither `count` nor `polls`. */
    _Atomic double bytes;
    struct plog_site_key key;
};

/* A stack that has been walked once, and is now recognized by its words. */
struct plog_known_path {
    const void *frame;
    const struct plog_node *node;
    struct plog_known_path *next;
    struct plog_site *site;
    int word_count;
    struct plog_stack_word words[];
};

struct plog_kept_call {
    uint64_t key; /* A collective's is the same on all its ranks. */
    int64_t ticks;
    int64_t interval;  /* From the end of the previous call of its selection to its own end. */
    const char *event; /* The longest event before a collective, or null. */
    float bytes;
    float end;       /* On its thread's clock. */
    uint32_t number; /* The site's calls so far, which may wrap around. */
    int members;
    uint16_t site, waiting;
    uint16_t samples[PLOG_RECENT_DRAWS];
};

/* A random choice of calls, in which a call's chance is its interval over `ticks_per_call`. A rank that comes late to a
 * collective has about the same interval as those that wait for it, and the same draw, so they all keep it or none
 * does. Every long wait is kept. */
struct plog_selection {
    int64_t ticks_per_call; /* 0 while every call is kept. */
    int64_t last_end;
    _Atomic int count;
    struct plog_kept_call calls[PLOG_KEPT_CALLS];
};

/* A key stands for a number from 0 up to 1. A call is kept if that is less than its chance. */
static inline double plog_draw_of(uint64_t key) {
    return (double)key * 0x1p-64;
}

PLOG_ALWAYS_INLINE bool plog_selection_takes(const struct plog_selection *selection, uint64_t key, int64_t interval) {
    return plog_hash_fraction_of(key, (uint64_t)selection->ticks_per_call) < (uint64_t)interval;
}

/* The last call was excluded or paused, and so has no time. */
enum { PLOG_PROGRESS_UNKNOWN = -1 };

enum { PLOG_MESSAGE_CALLS, PLOG_COLLECTIVE_CALLS, PLOG_SELECTIONS };

struct plog_counted_flow {
    _Atomic int64_t messages, bytes;
};

struct plog_peer {
    struct plog_counted_flow flow;
    /* These go on through pauses and resets, so that a message that was never received shows. */
    _Atomic int64_t sent, received;
    _Atomic int last_tag;
};

struct plog_mpi_record {
    struct plog_intent intent;
    unsigned generation;
    struct plog_thread *thread;
    _Atomic(struct plog_site *) open_site;
    _Atomic(struct plog_site *) polled_site;  /* Set if the last call was a poll that found nothing. */
    _Atomic int64_t last_progress, last_poll; /* When the last of the other calls ended, and the last such poll. */
    struct plog_intent first_poll;            /* That of the first of those polls in a row. */
    _Atomic int64_t polled_ticks;             /* And their time. */
    _Atomic bool has_unknown_senders;
    bool has_renumbered;
    int world_ranks;
    struct plog_peer *peers;
    uint64_t draws;
    struct plog_counted_flow sizes[PLOG_SIZE_CLASSES];
    _Atomic int site_count;
    size_t path_bytes;
    struct plog_known_path *buckets[PLOG_PATH_BUCKETS];
    struct plog_selection selections[PLOG_SELECTIONS];
    uint64_t last_weeding; /* On CLOCK_MONOTONIC. */
    uint16_t new_numbers[PLOG_MAX_SITES];
    uint64_t site_hashes[PLOG_MAX_SITES];
    struct plog_site sites[PLOG_MAX_SITES];
    struct plog_walk walk;
    alignas(struct plog_known_path) char paths[PLOG_PATH_BYTES];
};

extern PLOG_HIDDEN struct plog_lock plog_sites_lock;
/* This grows with each run and each reset. A record of an earlier generation is read as empty. */
extern PLOG_HIDDEN _Atomic unsigned plog_sites_generation;

/* Starts the generation of a new run. Counting arrivals costs time, and only snapshots need it. */
void plog_records_start(bool counts_arrivals);
/* This takes about a millisecond once in a run, which the first MPI call would otherwise pay. */
void plog_records_prepare_walks(void);
/* Returns the thread's record for this generation, or null if there can be none. */
struct plog_mpi_record *plog_record_renew(struct plog_thread *thread);
/* Iterates over this generation's records. Pass null to get the first. The caller holds plog_sites_lock. */
const struct plog_mpi_record *plog_record_next(const struct plog_mpi_record *record);
/* Walks the stack, and remembers it. Returns null if there is no room for even an overflow site. */
struct plog_site *plog_record_learn_path(struct plog_mpi_record *record, const struct plog_node *node,
                                         struct plog_wrapper_frame wrapper);
/* Returns the site that a request's origin stands for, or null if that is another thread's or if the sites have
 * been renumbered. */
const struct plog_site *plog_record_origin(const struct plog_mpi_record *record, const void *origin);
/* Returns the ticks for which the record's thread has been in its open call. The caller holds plog_sites_lock. */
int64_t plog_record_open_ticks(const struct plog_mpi_record *record, int64_t reading);

PLOG_ALWAYS_INLINE struct plog_known_path **
plog_record_bucket(struct plog_mpi_record *record, const struct plog_node *node, struct plog_wrapper_frame wrapper) {
    uintptr_t mixed = (uintptr_t)wrapper.frame + (uintptr_t)wrapper.caller + (uintptr_t)node;
    return &record->buckets[(mixed * UINT64_C(0x9e3779b97f4a7c15) >> 40) % PLOG_PATH_BUCKETS];
}

void plog_record_forget_paths(struct plog_mpi_record *record);
/* In site_table.c. Returns the site of the record's latest walk, and may renumber the others to make room for it. */
struct plog_site *plog_record_site_of_walk(struct plog_mpi_record *record, const struct plog_node *node);
/* In listener.c. */
extern PLOG_HIDDEN const struct plog_mpi_listener plog_sites_listener;
/* In selection.c. Adds a call that its draw has chosen. */
void plog_selection_keep(struct plog_selection *selection, struct plog_kept_call call,
                         const struct plog_mpi_record *record, const struct plog_node *node);

#endif
