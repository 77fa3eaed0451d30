#include "base/registry.h"

#include "base/lock.h"
#include "base/text.h"
#include "base/warnings.h"

#include <inttypes.h>

enum { REPAIRED_SIZE = PLOG_REPAIR_GROWTH * PLOG_LONGEST_NAME + 1, EXCERPT_LENGTH = 60 };

/* The caller must hold the recorder lock. */
static bool add_presets(struct plog_registry *registry) {
    for (int id = plog_names_count(&registry->names); id < registry->preset_count; id++)
        if (plog_names_intern(&registry->names, registry->presets[id]) < 0)
            return false;
    return true;
}

/* Keeps both ends, where generated names tend to differ. The hash of the whole keeps the others apart. */
static const char *shortened(const char *name, size_t length, char text[PLOG_LONGEST_NAME + 1]) {
    enum { TAIL = 200, HEAD = PLOG_LONGEST_NAME - TAIL - 40 };
    size_t tail = plog_text_fitting(name, length - TAIL);
    (void)snprintf(text, PLOG_LONGEST_NAME + 1, "%.*s...%016" PRIx64 "...%s", (int)plog_text_fitting(name, HEAD), name,
                   plog_hash_bytes(name, length), name + (tail + 3 < length - TAIL ? length - TAIL : tail));
    return text;
}

/* Sets `*id` to the name's id. For an unknown name it sets -1, and `repaired` holds the name as it would be
 * registered. Once the presets are added, it takes no lock. */
static PLogErr look_up(struct plog_registry *registry, const char *call, const char *name, char *repaired, int *id) {
    *id = -1;
    *repaired = '\0';
    if (!name)
        return plog_warn_null(call);
    if (!*name)
        return plog_warn(PLOG_ERR_BAD_ARGUMENT, call, "was given an empty name; the call is ignored");
    if (plog_names_count(&registry->names) < registry->preset_count) {
        plog_lock(&plog_recorder_lock);
        bool added = add_presets(registry);
        plog_unlock(&plog_recorder_lock);
        if (!added)
            return plog_warn_no_memory(call);
    }
    /* Look the name up before checking its length, because repair may have made a registered name exceed the limit. */
    const struct plog_name *known = plog_names_find(&registry->names, name);
    if (!known) {
        char text[PLOG_LONGEST_NAME + 1];
        size_t length = strlen(name);
        plog_text_repair(length > PLOG_LONGEST_NAME ? shortened(name, length, text) : name, repaired);
        known = strcmp(name, repaired) == 0 ? NULL : plog_names_find(&registry->names, repaired);
    }
    if (known)
        *id = known->id;
    return PLOG_SUCCESS;
}

PLogErr plog_registry_add(struct plog_registry *registry, const char *call, const char *name, const void *context,
                          int *id) {
    char repaired[REPAIRED_SIZE];
    int found;
    PLogErr error = look_up(registry, call, name, repaired, &found);
    if (error)
        return error;
    bool full = false;
    if (found < 0) {
        plog_lock(&plog_recorder_lock);
        const struct plog_name *raced = plog_names_find(&registry->names, repaired);
        int next = plog_names_count(&registry->names);
        full = next >= registry->id_limit;
        if (raced)
            found = raced->id;
        else if (!full && (!registry->prepare || registry->prepare(next, repaired, context)))
            found = plog_names_intern(&registry->names, repaired);
        plog_unlock(&plog_recorder_lock);
    }
    if (found >= 0)
        *id = found;
    else if (full)
        return plog_warn(PLOG_ERR_LIMIT, call, "is past the limit of %d %s names, from \"%.*s\" on",
                         registry->id_limit - registry->preset_count, registry->noun, EXCERPT_LENGTH, repaired);
    return found >= 0 ? PLOG_SUCCESS : plog_warn_no_memory(call);
}

PLogErr plog_registry_find(struct plog_registry *registry, const char *call, const char *name, bool any_case, int *id) {
    char repaired[REPAIRED_SIZE];
    int found;
    PLogErr error = look_up(registry, call, name, repaired, &found);
    if (error)
        return error;
    if (found < 0 && any_case) {
        const struct plog_name *similar = plog_names_find_caseless(&registry->names, repaired);
        found = similar ? similar->id : -1;
    }
    if (found < 0)
        return PLOG_ERR_NOT_FOUND;
    *id = found;
    return PLOG_SUCCESS;
}

const char *plog_registry_name_locked(const struct plog_registry *registry, int id) {
    return id < registry->preset_count ? registry->presets[id] : plog_names_text(&registry->names, id);
}

const char *plog_registry_name(const struct plog_registry *registry, int id) {
    plog_lock(&plog_recorder_lock);
    const char *name = plog_registry_name_locked(registry, id);
    plog_unlock(&plog_recorder_lock);
    return name;
}

PLogErr plog_registry_give_count(const struct plog_registry *registry, const char *call, int *count) {
    if (!count)
        return plog_warn_null(call);
    int ids = plog_names_count(&registry->names);
    *count = (ids > registry->preset_count ? ids : registry->preset_count) - !*registry->presets[0];
    return PLOG_SUCCESS;
}

PLogErr plog_registry_warn_unknown(const struct plog_registry *registry, const char *call, int id) {
    return plog_warn(PLOG_ERR_BAD_ARGUMENT, call, "was given %d, which is no registered %s; the call is ignored", id,
                     registry->noun);
}
