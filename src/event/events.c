#include "event/events.h"

#include "base/lock.h"
#include "base/text.h"
#include "base/warnings.h"
#include "event/pairs.h"
#include "event/recorder.h"
#include "schema/kinds.h"
#include "schema/standard_names.h"

#include <fnmatch.h>

enum { MAX_CLASSES = 1000000 };

static bool prepare_event(int event, const char *name, const void *event_class);
static bool prepare_class(int event_class, const char *name, const void *unused);

static const char *const unnamed[] = {""};
struct plog_registry plog_events = {
    .noun = "event", .presets = unnamed, .preset_count = 1, .id_limit = PLOG_MAX_EVENTS + 1, .prepare = prepare_event};
struct plog_registry plog_classes = {
    .noun = "class", .presets = unnamed, .preset_count = 1, .id_limit = MAX_CLASSES + 1, .prepare = prepare_class};
_Atomic unsigned char plog_event_off[PLOG_MAX_EVENTS + 1];

/* The recorder's lock guards these, and callers of the static functions down to join_class() must hold it. */
static struct plog_event *events;
static int event_capacity;
static bool *class_deactivated;
static int class_capacity;
static struct plog_buffer exclusions;

static void set_off(PLogEvent event, unsigned reason, bool off) {
    unsigned others = PLOG_LOAD(plog_event_off[event]) & ~reason;
    PLOG_STORE(plog_event_off[event], (unsigned char)(off ? others | reason : others));
}

static bool matches(const char *pattern, const char *name) {
    return *name && (strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0);
}

static void apply_exclusions(PLogEvent event, const char *name) {
    const char *class_name = plog_registry_name_locked(&plog_classes, events[event].event_class);
    bool excluded = false;
    /* PETSc's users write class names in lower case, so those also match regardless of case. */
    for (const char *pattern = NULL; !excluded && (pattern = plog_buffer_next_word(&exclusions, pattern));)
        excluded =
            matches(pattern, name) || matches(pattern, class_name) || plog_text_same_caseless(pattern, class_name);
    set_off(event, PLOG_EXCLUDED, excluded);
}

static void join_class(PLogEvent event, const char *name, PLogClass event_class) {
    events[event].event_class = event_class;
    if (event_class < class_capacity && class_deactivated[event_class])
        set_off(event, PLOG_DEACTIVATED, true);
    apply_exclusions(event, name);
}

static bool prepare_event(int event, const char *name, const void *event_class) {
    if (!PLOG_RESERVE(events, event_capacity, event + 1))
        return false;
    const struct plog_standard_name *standard = plog_standard_named(name);
    events[event].kind = standard ? standard->kind : PLOG_KIND_COMPUTE;
    PLOG_STORE(plog_event_off[event], 0);
    join_class(event, name, *(const PLogClass *)event_class);
    return true;
}

static bool prepare_class(int event_class, const char *name, const void *unused) {
    (void)name;
    (void)unused;
    return PLOG_RESERVE(class_deactivated, class_capacity, event_class + 1);
}

struct plog_event plog_event_locked(PLogEvent event) {
    return events[event];
}

PLogErr plog_event_register(const char *call, const char *name, PLogClass event_class, PLogEvent *event) {
    if (!plog_registry_has(&plog_classes, event_class))
        return plog_registry_warn_unknown(&plog_classes, call, event_class);
    PLogErr error = plog_registry_add(&plog_events, call, name, &event_class, event);
    if (error || event_class == PLOG_CLASS_NONE)
        return error;
    /* The event may have been begun by name, with no class, before its owner registered it. */
    plog_lock(&plog_recorder_lock);
    if (events[*event].event_class == PLOG_CLASS_NONE)
        join_class(*event, plog_registry_name_locked(&plog_events, *event), event_class);
    plog_unlock(&plog_recorder_lock);
    return PLOG_SUCCESS;
}

void plog_event_mark_wrapped(PLogEvent event, PLogKind kind) {
    plog_lock(&plog_recorder_lock);
    events[event].wrapped = true;
    if (events[event].kind == PLOG_KIND_COMPUTE)
        events[event].kind = kind;
    plog_unlock(&plog_recorder_lock);
}

PLogErr plog_events_exclude(const struct plog_buffer *patterns) {
    plog_lock(&plog_recorder_lock);
    bool changed = exclusions.size > 0 || patterns->size > 0;
    plog_buffer_free(&exclusions);
    if (patterns->size > 0)
        plog_buffer_add(&exclusions, patterns->bytes, patterns->size);
    bool failed = exclusions.failed;
    for (PLogEvent event = 1; changed && event < plog_names_count(&plog_events.names); event++)
        apply_exclusions(event, plog_registry_name_locked(&plog_events, event));
    plog_unlock(&plog_recorder_lock);
    return failed ? plog_warn_no_memory("exclude") : PLOG_SUCCESS;
}

PLogErr PLogEventRegister(const char *name, PLogClass event_class, PLogEvent *event) {
    if (!event)
        return plog_warn_null(__func__);
    PLogEvent registered = 0;
    PLogErr error = plog_event_register(__func__, name, event_class, &registered);
    *event = registered;
    return error;
}

PLogErr PLogEventGetId(const char *name, PLogEvent *event) {
    if (!event)
        return plog_warn_null(__func__);
    *event = 0;
    return plog_registry_find(&plog_events, __func__, name, true, event);
}

PLogErr PLogEventGetName(PLogEvent event, const char **name) {
    if (!name)
        return plog_warn_null(__func__);
    *name = "";
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, __func__, event);
    *name = plog_registry_name(&plog_events, event);
    return PLOG_SUCCESS;
}

PLogErr PLogEventGetCount(int *count) {
    return plog_registry_give_count(&plog_events, __func__, count);
}

static PLogErr describe(const char *call, PLogEvent event, bool kind, int *value) {
    if (!value)
        return plog_warn_null(call);
    *value = 0;
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, call, event);
    plog_lock(&plog_recorder_lock);
    *value = kind ? events[event].kind : events[event].event_class;
    plog_unlock(&plog_recorder_lock);
    return PLOG_SUCCESS;
}

PLogErr PLogEventGetClass(PLogEvent event, PLogClass *event_class) {
    return describe(__func__, event, false, event_class);
}

PLogErr PLogEventGetKind(PLogEvent event, PLogKind *kind) {
    return describe(__func__, event, true, kind);
}

PLogErr PLogEventSetKind(PLogEvent event, PLogKind kind) {
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, __func__, event);
    if (!plog_kind_info(kind))
        return plog_warn(PLOG_ERR_BAD_ARGUMENT, __func__, "was given %d, which is no kind; the call is ignored", kind);
    plog_lock(&plog_recorder_lock);
    events[event].kind = kind;
    plog_unlock(&plog_recorder_lock);
    return PLOG_SUCCESS;
}

static PLogErr deactivate_event(const char *call, PLogEvent event, bool deactivated) {
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, call, event);
    plog_lock(&plog_recorder_lock);
    set_off(event, PLOG_DEACTIVATED, deactivated);
    plog_unlock(&plog_recorder_lock);
    return PLOG_SUCCESS;
}

PLogErr PLogEventActivate(PLogEvent event) {
    return deactivate_event(__func__, event, false);
}

PLogErr PLogEventDeactivate(PLogEvent event) {
    return deactivate_event(__func__, event, true);
}

static PLogErr nest_deactivation(const char *call, PLogEvent event, int change) {
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, call, event);
    plog_lock(&plog_recorder_lock);
    int64_t depth = events[event].deactivations + change;
    events[event].deactivations = depth > 0 ? depth : 0;
    set_off(event, PLOG_PUSHED_OFF, depth > 0);
    plog_unlock(&plog_recorder_lock);
    return depth >= 0 ? PLOG_SUCCESS
                      : plog_warn(PLOG_ERR_END_WITHOUT_BEGIN, call, "came without a push of that event; it is ignored");
}

PLogErr PLogEventDeactivatePush(PLogEvent event) {
    return nest_deactivation(__func__, event, 1);
}

PLogErr PLogEventDeactivatePop(PLogEvent event) {
    return nest_deactivation(__func__, event, -1);
}

bool plog_event_is_off_in_stage(const struct plog_thread *thread, PLogEvent event) {
    if (!thread)
        return false;
    /* A worker's stage is a node of the main thread, which may end the run at any time. */
    if (!thread->is_main)
        plog_lock(&plog_recorder_lock);
    const struct plog_node *stage = plog_recorder_has(thread) ? plog_thread_stage(thread) : NULL;
    const struct plog_pair *pair = stage ? plog_pair_find(plog_node_id(stage), event) : NULL;
    if (!thread->is_main)
        plog_unlock(&plog_recorder_lock);
    return pair && PLOG_LOAD(pair->is_off);
}

PLogErr plog_event_set_active_in(const char *call, PLogStage stage, PLogEvent event, bool active) {
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, call, event);
    plog_lock(&plog_recorder_lock);
    struct plog_pair *pair = plog_pair_of(stage, event);
    if (pair) {
        events[event].inactive_stages += !active - PLOG_LOAD(pair->is_off);
        PLOG_STORE(pair->is_off, !active);
        set_off(event, PLOG_OFF_IN_SOME_STAGE, events[event].inactive_stages > 0);
    }
    plog_unlock(&plog_recorder_lock);
    return pair ? PLOG_SUCCESS : plog_warn_no_memory(call);
}

PLogErr PLogClassRegister(const char *name, PLogClass *event_class) {
    if (!event_class)
        return plog_warn_null(__func__);
    /* On failure the handle is PLOG_CLASS_NONE, so that the program can still register its events. */
    PLogClass registered = PLOG_CLASS_NONE;
    PLogErr error = plog_registry_add(&plog_classes, __func__, name, NULL, &registered);
    *event_class = registered;
    return error;
}

PLogErr PLogClassGetId(const char *name, PLogClass *event_class) {
    if (!event_class)
        return plog_warn_null(__func__);
    *event_class = -1;
    return plog_registry_find(&plog_classes, __func__, name, true, event_class);
}

PLogErr PLogClassGetCount(int *count) {
    return plog_registry_give_count(&plog_classes, __func__, count);
}

PLogErr PLogClassGetName(PLogClass event_class, const char **name) {
    if (!name)
        return plog_warn_null(__func__);
    bool exists = plog_registry_has(&plog_classes, event_class);
    *name = exists ? plog_registry_name(&plog_classes, event_class) : "";
    return exists ? PLOG_SUCCESS : plog_registry_warn_unknown(&plog_classes, __func__, event_class);
}

static PLogErr deactivate_class(const char *call, PLogClass event_class, bool deactivated) {
    if (!plog_registry_has(&plog_classes, event_class))
        return plog_registry_warn_unknown(&plog_classes, call, event_class);
    plog_lock(&plog_recorder_lock);
    bool ready = prepare_class(event_class, NULL, NULL);
    if (ready)
        class_deactivated[event_class] = deactivated;
    for (PLogEvent event = 1; event < plog_names_count(&plog_events.names); event++)
        if (events[event].event_class == event_class)
            set_off(event, PLOG_DEACTIVATED, deactivated);
    plog_unlock(&plog_recorder_lock);
    return ready ? PLOG_SUCCESS : plog_warn_no_memory(call);
}

PLogErr PLogClassActivate(PLogClass event_class) {
    return deactivate_class(__func__, event_class, false);
}

PLogErr PLogClassDeactivate(PLogClass event_class) {
    return deactivate_class(__func__, event_class, true);
}
