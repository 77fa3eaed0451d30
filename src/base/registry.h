/* What stages, events and classes share: names that are checked, repaired and numbered for the life of the process.
 * Each function takes the recorder's lock if it needs it, and warns of misuse under the name of `call`. */
#ifndef PLOG_BASE_REGISTRY_H
#define PLOG_BASE_REGISTRY_H

#include "base/errors.h"
#include "base/names.h"

enum { PLOG_LONGEST_NAME = 1024 };

struct plog_registry {
    struct plog_names names;
    const char *noun;
    /* The names of the lowest ids. An empty one keeps an id from use. */
    const char *const *presets;
    int preset_count;
    int id_limit;
    /* Readies the data of a new id, under the lock and before any thread can find the name. May be null. */
    bool (*prepare)(int id, const char *name, const void *context);
};

static inline bool plog_registry_has(const struct plog_registry *registry, int id) {
    return id >= 0 && (id < registry->preset_count || id < plog_names_count(&registry->names));
}

/* On an error these leave `*id` alone. */
PLogErr plog_registry_add(struct plog_registry *registry, const char *call, const char *name, const void *context,
                          int *id);
PLogErr plog_registry_find(struct plog_registry *registry, const char *call, const char *name, bool any_case, int *id);

/* For a caller that holds the recorder's lock. */
const char *plog_registry_name_locked(const struct plog_registry *registry, int id);
const char *plog_registry_name(const struct plog_registry *registry, int id);
PLogErr plog_registry_warn_unknown(const struct plog_registry *registry, const char *call, int id);

#endif
