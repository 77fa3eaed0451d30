#include "event/work.h"

#include "base/lock.h"
#include "base/warnings.h"
#include "event/events.h"
#include "event/recorder.h"
#include "event/tree.h"

_Atomic bool plog_traffic_is_wrapped;

PLogErr plog_warn_bad_amount(const char *call) {
    return plog_warn(PLOG_ERR_BAD_ARGUMENT, call, "was given a negative, infinite or NaN amount, which is left out");
}

static struct plog_node *anchor_at_main_thread(struct plog_thread *thread) {
    const struct plog_thread *main_thread = PLOG_ACQUIRE(plog_recorder.main);
    return main_thread && PLOG_LOAD(plog_stage_cell) ? plog_tree_anchor(thread, PLOG_LOAD(main_thread->current)) : NULL;
}

void plog_work_lend(struct plog_thread *thread, enum plog_metric metric, double amount) {
    struct plog_node *anchor = anchor_at_main_thread(thread);
    if (!anchor || (plog_metric_is_extra((int)metric) && !plog_work_give_extras(thread, anchor)))
        return;
    plog_node_add(anchor, metric, amount);
    PLOG_OWNER_ADD(thread->lent[metric], amount);
    thread->declared[metric] += amount;
}

PLOG_ALWAYS_INLINE PLogErr declare(const char *call, enum plog_metric metric, double amount) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return PLOG_SUCCESS;
    if (PLOG_UNLIKELY(!plog_is_amount(amount)))
        return plog_warn_bad_amount(call);
    if (PLOG_LIKELY(!plog_thread_is_frozen(thread)))
        plog_work_add(thread, metric, amount);
    return PLOG_SUCCESS;
}

static PLOG_NOINLINE PLogErr declare_any(const char *call, enum plog_metric metric, double amount) {
    return declare(call, metric, amount);
}

static PLogErr count_by_hand(const char *call, enum plog_metric metric, double amount) {
    return PLOG_LOAD(plog_traffic_is_wrapped) ? PLOG_SUCCESS : declare_any(call, metric, amount);
}

bool plog_work_give_extras(struct plog_thread *thread, struct plog_node *node) {
    if (PLOG_LOAD(node->extras))
        return true;
    plog_lock(&plog_recorder_lock);
    struct plog_extras *extras = plog_arena_take(&thread->arena, sizeof *extras, alignof(struct plog_extras));
    PLOG_RELEASE(node->extras, extras);
    plog_recorder.has_extras = true;
    plog_unlock(&plog_recorder_lock);
    if (!extras)
        plog_warn_no_memory("call paths");
    return extras != NULL;
}

struct plog_node *plog_work_node_with_extras(struct plog_thread *thread) {
    struct plog_node *node = plog_thread_is_frozen(thread) ? NULL : PLOG_LOAD(thread->current);
    if (node && node->key == PLOG_ANCHOR_KEY)
        node = anchor_at_main_thread(thread);
    return node && plog_work_give_extras(thread, node) ? node : NULL;
}

PLogErr plog_work_declare_extra(const char *call, enum plog_metric metric, double amount) {
    struct plog_thread *thread = plog_recorder_enter();
    if (thread)
        plog_work_node_with_extras(thread);
    return declare_any(call, metric, amount);
}

PLogErr(PLogFlops)(double flops) {
    return declare(__func__, METRIC_FLOPS, flops);
}

PLogErr PLogQuantity(double quantity) {
    return declare_any(__func__, METRIC_QUANTITY, quantity);
}

PLogErr PLogAddSend(double bytes) {
    PLogErr error = count_by_hand(__func__, METRIC_BYTES, bytes);
    return error ? error : count_by_hand(__func__, METRIC_MESSAGES, 1);
}

PLogErr PLogAddReceive(double bytes) {
    PLogErr error = count_by_hand(__func__, METRIC_RECEIVED_BYTES, bytes);
    return error ? error : count_by_hand(__func__, METRIC_RECEIVES, 1);
}

PLogErr PLogAddReduction(void) {
    return count_by_hand(__func__, METRIC_REDUCTIONS, 1);
}

static PLogErr count_object(const char *call, enum plog_node_type type, PLogClass object_class, double bytes) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return PLOG_SUCCESS;
    if (object_class == PLOG_CLASS_NONE || !plog_registry_has(&plog_classes, object_class))
        return plog_registry_warn_unknown(&plog_classes, call, object_class);
    if (!plog_is_amount(bytes))
        return plog_warn_bad_amount(call);
    struct plog_node *stage = plog_thread_stage(thread);
    if (!stage)
        return PLOG_SUCCESS;
    struct plog_node *parent = thread->is_main ? stage : plog_tree_anchor(thread, stage);
    struct plog_node *node = plog_tree_child(thread, parent, type, &plog_classes, object_class);
    if (!node)
        return PLOG_ERR_LIMIT;
    PLOG_OWNER_ADD(node->calls, 1);
    plog_node_add(node, METRIC_QUANTITY, bytes);
    return PLOG_SUCCESS;
}

PLogErr PLogObjectCreate(PLogClass object_class, double bytes) {
    return count_object(__func__, PLOG_NODE_CREATED, object_class, bytes);
}

PLogErr PLogObjectDestroy(PLogClass object_class, double bytes) {
    return count_object(__func__, PLOG_NODE_DESTROYED, object_class, bytes);
}
