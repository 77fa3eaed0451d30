/* The name registry behind stages, events and classes. It shortens names, repairs their UTF-8, and gives them ids
 * that last for the life of the process. Each function takes the recorder lock if it needs it. `call` is the name of
 * the public function, for use in warnings. */
#ifndef PLOG_BASE_REGISTRY_H
#define PLOG_BASE_REGISTRY_H

#include "base/errors.h"
#include "base/names.h"

enum { PLOG_LONGEST_NAME = 1024 };

struct plog_registry {
    struct plog_names names;
    const char *noun;
    /* Predefined names, which take the lowest ids. An empty name reserves its id. */
    const char *const *presets;
    int preset_count;
    int id_limit;
    /* Initializes the data of a new id. It runs under the lock, before any thread can find the name. May be null. */
    bool (*prepare)(int id, const char *name, const void *context);
};

static inline bool plog_registry_has(const struct plog_registry *registry, int id) {
    return id >= 0 && (id < registry->preset_count || id < plog_names_count(&registry->names));
}

/* On an error, these two leave `*id` unchanged. */
PLogErr plog_registry_add(struct plog_registry *registry, const char *call, const char *name, const void *context,
                          int *id);
PLogErr plog_registry_find(struct plog_registry *registry, const char *call, const char *name, bool any_case, int *id);

/* The caller must hold the recorder lock. */
const char *plog_registry_name_locked(const struct plog_registry *registry, int id);
const char *plog_registry_name(const struct plog_registry *registry, int id);
/* Counts the names, without a reserved id 0. */
PLogErr plog_registry_give_count(const struct plog_registry *registry, const char *call, int *count);
PLogErr plog_registry_warn_unknown(const struct plog_registry *registry, const char *call, int id);

#endif
