#include "collect/pruning.h"

#include "comm/gather.h"

#include <math.h>
#include <stdlib.h>

struct candidate {
    uint64_t key; /* A hash of its name and of its owners' names. */
    double seconds;
    int depth;
    int room; /* How many rows its table keeps. */
};

/* A parent has at least its child's time, and comes first among equals, so no row is kept without its parent. */
static int compare_costs(const void *first, const void *second) {
    const struct candidate *one = first, *other = second;
    if (one->seconds > other->seconds || one->seconds < other->seconds)
        return one->seconds > other->seconds ? -1 : 1;
    return one->depth != other->depth ? one->depth - other->depth : (one->key > other->key) - (one->key < other->key);
}

static int compare_keys(const void *first, const void *second) {
    uint64_t one = ((const struct candidate *)first)->key, other = ((const struct candidate *)second)->key;
    return (one > other) - (one < other);
}

static struct candidate *find(const struct plog_buffer *candidates, const struct candidate *wanted) {
    size_t count = candidates->size / sizeof *wanted;
    return count > 0 ? bsearch(wanted, candidates->bytes, count, sizeof *wanted, compare_keys) : NULL;
}

/* The candidates are in the order of their keys, before and after. */
static void join(struct plog_buffer *candidates, const struct plog_buffer *more) {
    const struct plog_buffer known = *candidates;
    struct plog_buffer fresh = {0};
    for (size_t at = 0; at < more->size; at += sizeof(struct candidate)) {
        const struct candidate *other = (const void *)(more->bytes + at);
        struct candidate *same = find(&known, other);
        if (same)
            same->seconds = fmax(same->seconds, other->seconds);
        else
            PLOG_PACK(&fresh, *other);
    }
    plog_buffer_add(candidates, fresh.bytes, fresh.size);
    candidates->failed |= fresh.failed;
    plog_buffer_free(&fresh);
    plog_buffer_sort_unique(candidates, sizeof(struct candidate), compare_costs);
    if (candidates->size > 0) {
        size_t room =
            (size_t)((const struct candidate *)(const void *)candidates->bytes)->room * sizeof(struct candidate);
        candidates->size = candidates->size < room ? candidates->size : room;
    }
    plog_buffer_sort_unique(candidates, sizeof(struct candidate), compare_keys);
}

static void list_rows(const struct plog_profile *whole, const struct plog_kept_table *kept, struct plog_buffer *own) {
    for (int row = 0; row < whole->tables[kept->table].count && !own->failed; row++) {
        const struct plog_row *listed = plog_profile_at(whole, kept->table, row);
        const char *name = plog_profile_text(whole, listed->name);
        struct candidate owner = listed->owner == PLOG_ABSENT || !own->bytes
                                     ? (struct candidate){0}
                                     : ((struct candidate *)(void *)own->bytes)[listed->owner];
        struct candidate candidate = {
            plog_hash_pair(owner.key + (listed->flags & PLOG_ROW_STAGE), plog_hash_bytes(name, strlen(name))),
            plog_profile_stat(whole, kept->table, row, (enum plog_metric)kept->column).sum, owner.depth + 1,
            kept->rows};
        PLOG_PACK(own, candidate);
    }
}

/* Samples do not support more digits than whole microseconds, and fewer digits make a smaller file. */
static int copy_row(struct plog_profile *into, const struct plog_profile *whole, enum plog_table_id table, int row,
                    int owner, const char *name) {
    int copy =
        plog_profile_row(into, table, owner, plog_profile_name(into, name), plog_profile_at(whole, table, row)->flags);
    struct plog_columns columns = plog_table_columns(table);
    for (int at = 0; at < columns.count; at++) {
        double value = plog_profile_stat(whole, table, row, columns.ids[at]).sum;
        plog_profile_add(into, table, copy, columns.ids[at],
                         plog_table_info(table)->is_sampled ? round(value * 1e6) / 1e6 : value);
    }
    struct plog_team team = plog_profile_team(whole, table, row);
    struct plog_team *teams = team.count > 0 && copy != PLOG_ABSENT ? plog_profile_team_column(into, table) : NULL;
    if (teams)
        teams[copy] = team;
    return copy;
}

void plog_copy_costliest_rows(struct plog_profile *into, const struct plog_profile *whole,
                              const struct plog_kept_table *kept, bool is_alone) {
    enum plog_table_id table = kept->table;
    struct plog_buffer own = {0}, costliest = {0};
    int *copies = calloc((size_t)whole->tables[table].count + 1, sizeof *copies);
    list_rows(whole, kept, &own);
    join(&costliest, &own);
    bool is_agreed = is_alone || plog_gather_everywhere(&costliest, join);
    bool is_whole = is_agreed && copies && !own.failed && !costliest.failed;
    for (int row = 0; is_whole && row < whole->tables[table].count; row++) {
        int owner = plog_profile_at(whole, table, row)->owner;
        bool is_kept = find(&costliest, (const struct candidate *)(const void *)own.bytes + row) &&
                       (owner == PLOG_ABSENT || copies[owner] != PLOG_ABSENT);
        struct plog_buffer rest = {0};
        const char *name = plog_profile_row_name(whole, table, row);
        if (!is_kept && kept->name_rest)
            kept->name_rest(&rest, name);
        copies[row] = is_kept || kept->name_rest
                          ? copy_row(into, whole, table, row, owner == PLOG_ABSENT ? owner : copies[owner],
                                     is_kept ? name : plog_buffer_text(&rest))
                          : PLOG_ABSENT;
        is_whole = !rest.failed;
        plog_buffer_free(&rest);
    }
    into->incomplete |= !is_whole;
    free(copies);
    plog_buffer_free(&own);
    plog_buffer_free(&costliest);
}
