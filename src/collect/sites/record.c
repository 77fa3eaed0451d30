#include "collect/sites/record.h"

#include "base/guard.h"
#include "base/pages.h"
#include "base/warnings.h"
#include "event/read_view.h"

#include <errno.h>

/* A longer search would cost more than a new walk. */
enum { LONGEST_CHAIN = 64 };

struct plog_lock plog_sites_lock = PLOG_LOCK(1);
_Atomic unsigned plog_sites_generation;

/* Guarded by plog_sites_lock. */
static unsigned first_generation;
static bool has_tried_stacks, wants_arrivals;
static _Atomic bool can_walk;

void plog_records_start(bool counts_arrivals) {
    plog_lock(&plog_sites_lock);
    first_generation = ++plog_sites_generation;
    has_tried_stacks = false;
    wants_arrivals = counts_arrivals;
    plog_unlock(&plog_sites_lock);
}

void plog_records_prepare_walks(void) {
    plog_lock(&plog_sites_lock);
    const char *problem = has_tried_stacks ? NULL : plog_unwind_start();
    can_walk = has_tried_stacks ? can_walk : !problem;
    has_tried_stacks = true;
    plog_unlock(&plog_sites_lock);
    if (problem)
        plog_warn(PLOG_ERR_LIMIT, "MPI call sites", "have no callers, because %s", problem);
}

static struct plog_mpi_record *new_record(struct plog_thread *thread, int world_ranks) {
    struct plog_mpi_record *record = plog_map_sparse(sizeof *record + (size_t)world_ranks * sizeof *record->peers);
    if (!record)
        return NULL;
    record->thread = thread;
    record->world_ranks = world_ranks;
    record->peers = (void *)(record + 1);
    thread->mpi_record = record;
    return record;
}

void plog_record_forget_paths(struct plog_mpi_record *record) {
    if (record->path_bytes > 0)
        memset(record->buckets, 0, sizeof record->buckets);
    record->path_bytes = 0;
}

/* It writes only to peers that were used, so that the others' pages stay untouched. */
static void clear(struct plog_mpi_record *record) {
    bool is_new_run = record->generation < first_generation;
    for (struct plog_peer *peer = record->peers; record->generation && peer < record->peers + record->world_ranks;
         peer++)
        if (peer->sent || peer->received)
            memset(peer, 0, is_new_run ? sizeof *peer : sizeof peer->flow);
    memset(record->sizes, 0, sizeof record->sizes);
    plog_record_forget_paths(record);
    record->has_renumbered |= record->site_count > 0;
    record->site_count = 0;
    record->open_site = record->polled_site = NULL;
    record->last_progress = PLOG_LOAD(record->thread->root.began);
    record->has_unknown_senders = record->has_unknown_senders && !is_new_run;
    record->intent.counts_arrivals = wants_arrivals;
    for (struct plog_selection *selection = record->selections; selection < record->selections + PLOG_SELECTIONS;
         selection++) {
        selection->ticks_per_call = 0;
        selection->last_end = record->last_progress;
        selection->count = 0;
    }
}

struct plog_mpi_record *plog_record_renew(struct plog_thread *thread) {
    const struct plog_mpi_world *world = plog_wrapped_world;
    struct plog_guard guard;
    if (!world)
        return NULL;
    plog_guard_enter(&guard);
    plog_records_prepare_walks();
    plog_lock(&plog_sites_lock);
    struct plog_mpi_record *record = thread->mpi_record ? thread->mpi_record : new_record(thread, world->ranks);
    if (record) {
        clear(record);
        record->generation = plog_sites_generation;
    }
    plog_unlock(&plog_sites_lock);
    if (!record)
        plog_warn_no_memory("MPI call sites");
    plog_guard_leave(&guard);
    return record;
}

const struct plog_mpi_record *plog_record_next(const struct plog_mpi_record *record) {
    for (const struct plog_thread *thread = record ? record->thread : NULL; (thread = plog_recorder_next(thread));)
        if ((record = thread->mpi_record) && record->generation == plog_sites_generation)
            return record;
    return NULL;
}

struct plog_site *plog_record_learn_path(struct plog_mpi_record *record, const struct plog_node *node,
                                         struct plog_wrapper_frame wrapper) {
    int error_number = errno;
    struct plog_walk *walk = &record->walk;
    walk->count = walk->word_count = 0;
    if (can_walk)
        plog_unwind_callers(walk, wrapper.inside, wrapper.frame, 1 + PLOG_MAX_CALLERS);
    size_t word_bytes = (size_t)walk->word_count * sizeof *walk->words;
    struct plog_site *site = plog_record_site_of_walk(record, node);
    if (record->path_bytes + sizeof(struct plog_known_path) + word_bytes > sizeof record->paths)
        plog_record_forget_paths(record);
    struct plog_known_path **bucket = plog_record_bucket(record, node, wrapper);
    struct plog_known_path *path = (void *)(record->paths + record->path_bytes);
    *path = (struct plog_known_path){wrapper.frame, node, *bucket, site, walk->word_count};
    memcpy(path->words, walk->words, word_bytes);
    record->path_bytes += sizeof *path + word_bytes;
    *bucket = path;
    for (int length = 1; path; path = path->next, length++)
        if (length == LONGEST_CHAIN)
            path->next = NULL;
    errno = error_number;
    return site;
}

const struct plog_site *plog_record_origin(const struct plog_mpi_record *record, const void *origin) {
    bool is_own = (uintptr_t)origin - (uintptr_t)record->sites < (size_t)record->site_count * sizeof *record->sites;
    return is_own && !record->has_renumbered ? origin : NULL;
}

int64_t plog_record_open_ticks(const struct plog_mpi_record *record, int64_t reading) {
    int64_t ticks = 0;
    plog_lock(&plog_recorder_lock);
    for (const struct plog_node *node = PLOG_ACQUIRE(record->thread->current); node; node = plog_node_below(node))
        if (node->is_mpi_call)
            ticks = plog_read_view_at(record->thread, reading).now - PLOG_LOAD(node->began);
    plog_unlock(&plog_recorder_lock);
    return plog_larger(ticks, 0);
}
