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

/* The recorder knows only when each node last began. This is the time from then until the next of its siblings did. */
static int64_t last_gap(const struct plog_node *node, int64_t until) {
    int searched = 0;
    for (const struct plog_node *other = node->parent->first_child; other && searched++ < MAX_SEARCHED_EVENTS;
         other = other->next_sibling)
        if (PLOG_LOAD(other->began) > PLOG_LOAD(node->began) && PLOG_LOAD(other->began) < until)
            until = PLOG_LOAD(other->began);
    return until - PLOG_LOAD(node->began);
}

static int64_t ticks_so_far(const struct plog_node *node, int64_t now) {
    return PLOG_LOAD(node->ticks) < 0 ? PLOG_LOAD(node->ticks) + now : PLOG_LOAD(node->ticks);
}

static const char *event_name(const struct plog_node *node) {
    return node->key > 0 && plog_node_type(node) == PLOG_NODE_EVENT ? node->name : NULL;
}

/* Takes the time of the first children from `self`, and returns the child after those. */
static const struct plog_node *subtract_children(const struct plog_node *parent, int64_t now, int64_t *self) {
    const struct plog_node *child = parent->first_child;
    for (int searched = 0; child && searched < MAX_SEARCHED_EVENTS; child = child->next_sibling, searched++)
        *self -= plog_key_is_call(child->key) ? ticks_so_far(child, now) : 0;
    return child;
}

/* Returns the longest event since then, beside the call or beside what encloses it. A gap goes to the enclosing event
 * if that has had more time of its own than the node which began the gap. If none took a tenth of that time, it returns
 * the innermost open one. */
static const char *longest_event(const struct plog_node *call, int64_t since) {
    const char *name = event_name(call->parent);
    int64_t now = PLOG_LOAD(call->began), longest = (now - since) / 10;
    for (const struct plog_node *open = call; plog_node_below(open) && PLOG_LOAD(open->began) >= since;
         open = open->parent) {
        const char *enclosing = event_name(open->parent);
        int64_t self = ticks_so_far(open->parent, now);
        const struct plog_node *end = subtract_children(open->parent, now, &self);
        for (const struct plog_node *node = open->parent->first_child; node != end; node = node->next_sibling) {
            if (!plog_key_is_call(node->key) || PLOG_LOAD(node->began) < since || node == open)
                continue;
            int64_t gap = last_gap(node, PLOG_LOAD(open->began)), total = PLOG_LOAD(node->ticks);
            bool is_enclosing = enclosing && self > total;
            int64_t length = is_enclosing || gap < total ? gap : total;
            name = length <= longest ? name : is_enclosing ? enclosing : node->name;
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
