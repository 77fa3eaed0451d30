/* A thread's sites. When they fill their room, the cheaper half is folded into the sites called "other". */
#include "base/warnings.h"
#include "collect/sites/record.h"

enum { ROOM_FOR_PATHS = PLOG_MAX_SITES / 2 };
/* In nanoseconds. Each weeding makes the thread walk its stacks anew, which must not become its main work. */
static const uint64_t weeding_gap = 200000000;

static struct plog_site *find_or_add(struct plog_mpi_record *record, const struct plog_site_key *key, int room) {
    uint64_t hash = plog_hash_pair(plog_hash_pair((uintptr_t)key->call, (uintptr_t)key->stage + key->is_other),
                                   plog_hash_bytes(key->callers, (size_t)key->depth * sizeof *key->callers));
    int count = PLOG_LOAD(record->site_count);
    for (int at = 0; at < count; at++)
        if (record->site_hashes[at] == hash)
            return &record->sites[at];
    if (count >= room)
        return NULL;
    record->site_hashes[count] = hash;
    record->sites[count] = (struct plog_site){.key = *key};
    PLOG_RELEASE(record->site_count, count + 1);
    return &record->sites[count];
}

static struct plog_site *other_site(struct plog_mpi_record *record, const struct plog_site_key *key) {
    return find_or_add(record, &(struct plog_site_key){key->call, key->stage, .is_other = true}, PLOG_MAX_SITES);
}

/* Returns a number of ticks that at least half of the sites do not exceed, to within a factor of two. */
static int64_t median_ticks(const struct plog_mpi_record *record) {
    for (int64_t ticks = 0;; ticks = 2 * ticks + 1) {
        int cheap = 0;
        for (int at = 0; at < record->site_count; at++)
            cheap += record->sites[at].ticks <= ticks;
        if (2 * cheap >= record->site_count)
            return ticks;
    }
}

/* Gives each site the number of the one that now has its calls. */
static void fold_cheap_sites(struct plog_mpi_record *record) {
    int64_t most = median_ticks(record);
    for (int at = 0; at < record->site_count; at++) {
        const struct plog_site *site = &record->sites[at];
        struct plog_site *other = site->ticks <= most && !site->key.is_other ? other_site(record, &site->key) : NULL;
        record->new_numbers[at] = (uint16_t)(other ? other - record->sites : at);
        if (!other)
            continue;
        PLOG_OWNER_ADD(other->count, site->count);
        PLOG_OWNER_ADD(other->ticks, site->ticks);
        PLOG_OWNER_ADD(other->polling_ticks, site->polling_ticks);
        PLOG_OWNER_ADD(other->prompt_ticks, site->prompt_ticks);
        PLOG_OWNER_ADD(other->polls, site->polls);
        PLOG_OWNER_ADD(other->untimed_polls, site->untimed_polls);
        PLOG_OWNER_ADD(other->after_polls, site->after_polls);
        PLOG_OWNER_ADD(other->bytes, site->bytes);
    }
}

static void renumber_calls(struct plog_mpi_record *record) {
    for (struct plog_selection *selection = record->selections; selection < record->selections + PLOG_SELECTIONS;
         selection++)
        for (int at = 0; at < selection->count; at++)
            selection->calls[at].site = record->new_numbers[selection->calls[at].site];
}

static void close_gaps(struct plog_mpi_record *record) {
    int count = 0;
    for (int at = 0; at < record->site_count; at++) {
        if (record->new_numbers[at] != at)
            continue;
        memmove(&record->sites[count], &record->sites[at], sizeof *record->sites);
        record->site_hashes[count] = record->site_hashes[at];
        record->new_numbers[at] = (uint16_t)count++;
    }
    record->site_count = count;
}

static bool weed(struct plog_mpi_record *record) {
    uint64_t now = plog_clock_monotonic();
    if (now - record->last_weeding < weeding_gap)
        return false;
    plog_lock(&plog_sites_lock);
    fold_cheap_sites(record);
    renumber_calls(record);
    close_gaps(record);
    renumber_calls(record);
    plog_record_forget_paths(record);
    record->polled_site = NULL;
    record->has_renumbered = true;
    record->last_weeding = now;
    plog_unlock(&plog_sites_lock);
    return true;
}

/* The walk's first frame is the wrapper's own. */
struct plog_site *plog_record_site_of_walk(struct plog_mpi_record *record, const struct plog_node *node) {
    struct plog_site_key key = {node->name, node->stage, .depth = record->walk.count > 0 ? record->walk.count - 1 : 0};
    memcpy(key.callers, record->walk.frames + 1, (size_t)key.depth * sizeof *key.callers);
    struct plog_site *site = find_or_add(record, &key, ROOM_FOR_PATHS);
    if (!site && weed(record))
        site = find_or_add(record, &key, ROOM_FOR_PATHS);
    site = site ? site : other_site(record, &key);
    if (!site)
        plog_warn(PLOG_ERR_LIMIT, "MPI call sites", "leave out some calls, because there are too many stages");
    return site;
}
