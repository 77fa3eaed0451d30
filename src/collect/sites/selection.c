/* Keeps the chosen calls, and chooses more strictly as they fill their room. */
#include "collect/sites/record.h"

enum { MAX_SEARCHED_EVENTS = 64 };

static void thin(struct plog_selection *selection) {
    int count = PLOG_KEPT_CALLS;
    plog_lock(&plog_sites_lock);
    while (count > PLOG_KEPT_CALLS / 4 * 3) {
        const struct plog_kept_call *end = selection->calls + count;
        selection->ticks_per_call += selection->ticks_per_call / 3 + 1;
        count = 0;
        for (const struct plog_kept_call *call = selection->calls; call < end; call++)
            if (plog_selection_takes(selection, call->key, call->interval))
                selection->calls[count++] = *call;
    }
    selection->count = count;
    plog_unlock(&plog_sites_lock);
}

/* The recorder knows only when each node last began, so a node is taken to last until the next of its siblings did. */
static int64_t last_length(const struct plog_node *node, int64_t until) {
    int searched = 0;
    for (const struct plog_node *other = node->parent->first_child; other && searched++ < MAX_SEARCHED_EVENTS;
         other = other->next_sibling)
        if (PLOG_LOAD(other->began) > PLOG_LOAD(node->began) && PLOG_LOAD(other->began) < until)
            until = PLOG_LOAD(other->began);
    int64_t length = until - PLOG_LOAD(node->began);
    return length < PLOG_LOAD(node->ticks) ? length : PLOG_LOAD(node->ticks);
}

/* Returns the longest event that began since then, beside the call or beside what encloses it. If none took a tenth of
 * that time, it returns the innermost open one. */
static const char *longest_event(const struct plog_node *call, int64_t since) {
    const char *name =
        call->parent->key > 0 && plog_node_type(call->parent) == PLOG_NODE_EVENT ? call->parent->name : NULL;
    int64_t longest = (PLOG_LOAD(call->began) - since) / 10;
    for (const struct plog_node *open = call; plog_node_below(open) && PLOG_LOAD(open->began) >= since;
         open = open->parent) {
        int searched = 0;
        for (const struct plog_node *node = open->parent->first_child; node && searched++ < MAX_SEARCHED_EVENTS;
             node = node->next_sibling) {
            bool is_recent = plog_key_is_call(node->key) && PLOG_LOAD(node->began) >= since && node != open;
            int64_t length = is_recent ? last_length(node, PLOG_LOAD(open->began)) : 0;
            name = length > longest ? node->name : name;
            longest = length > longest ? length : longest;
        }
    }
    return name;
}

void plog_selection_keep(struct plog_selection *selection, struct plog_kept_call call,
                         const struct plog_mpi_record *record, const struct plog_node *node) {
    if (plog_waits_in_collective(call.waiting)) {
        call.members = record->intent.transfers->comm->members;
        call.event = longest_event(node, selection->last_end - call.interval);
        for (int at = 0; record->thread->is_main && PLOG_LOAD(plog_recent.nanoseconds) > 0 && at < PLOG_RECENT_DRAWS;
             at++)
            call.samples[at] = PLOG_LOAD(plog_recent.draws[at]);
    }
    int count = PLOG_LOAD(selection->count);
    selection->calls[count] = call;
    PLOG_RELEASE(selection->count, count + 1);
    if (count + 1 == PLOG_KEPT_CALLS)
        thin(selection);
}
