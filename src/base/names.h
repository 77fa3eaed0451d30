/* A table of distinct strings, numbered from 0 in the order of their arrival.
 * plog_names_find() and plog_names_count() may run beside a writer. All else needs the caller's lock. */
#ifndef PLOG_BASE_NAMES_H
#define PLOG_BASE_NAMES_H

#include "base/arena.h"
#include "base/hash.h"

#include <stdbool.h>

struct plog_name {
    uint32_t hash;
    int id;
    char text[];
};

struct plog_name_index {
    uint32_t mask;
    _Atomic(const struct plog_name *) slots[];
};

struct plog_names {
    _Atomic(struct plog_name_index *) index;
    _Atomic int count;
    int capacity;
    const struct plog_name **by_id;
    /* Holds outgrown indexes too, since a reader may still be in one. */
    struct plog_arena arena;
};

static inline int plog_names_count(const struct plog_names *names) {
    return PLOG_ACQUIRE(names->count);
}

static inline const char *plog_names_text(const struct plog_names *names, int id) {
    return names->by_id[id]->text;
}

/* Gives null for a name that is not there. */
const struct plog_name *plog_names_find(const struct plog_names *names, const char *text);
/* Gives the oldest name that differs from `text` only in ASCII case, or null. */
const struct plog_name *plog_names_find_caseless(const struct plog_names *names, const char *text);
/* Gives the id of `text`, added if it is new, or -1 without memory. */
int plog_names_intern(struct plog_names *names, const char *text);
/* Spares a large table its growing, if there is memory. */
void plog_names_expect(struct plog_names *names, int count);
void plog_names_free(struct plog_names *names);

#endif
