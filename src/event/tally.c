#include "event/tally.h"

#include "event/giving_way.h"
#include "event/read_view.h"

struct walk {
    const struct plog_tally *tally;
    const struct plog_thread *thread;
    struct plog_read_view view;
    int amounts; /* How many of the inclusive amounts can be nonzero. */
    int64_t begins;
};

struct inclusive {
    int64_t ticks;
    double work[PLOG_INCLUSIVE_AMOUNTS];
};

static struct walk start_walk(const struct plog_tally *tally, const struct plog_thread *thread) {
    return (struct walk){tally, thread, plog_read_view_at(thread, tally->reading),
                         plog_recorder.has_extras ? PLOG_INCLUSIVE_AMOUNTS : PLOG_FIRST_EXTRA, 0};
}

_Static_assert(PLOG_TALLIED_METRICS <= 64, "each metric of a share has a bit");

static void put(struct plog_share *share, int metric, double amount) {
    share->amounts[metric] = amount;
    share->metrics |= (uint64_t)(amount != 0) << metric;
}

/* An empty share is not passed on, unless it stands for calls that PLogEventEndWith counted as zero calls. */
static void give(const struct walk *walk, enum plog_table_id table, const struct plog_node *node,
                 const struct plog_share *share, bool even_if_empty) {
    if (share->metrics || even_if_empty)
        walk->tally->add(walk->tally->context, table, node, share);
}

static void give_objects(const struct walk *walk, const struct plog_node *node) {
    bool created = plog_node_type(node) == PLOG_NODE_CREATED;
    struct plog_share share;
    share.metrics = 0;
    put(&share, created ? METRIC_CREATED : METRIC_DESTROYED, (double)plog_read_begins(&walk->view, node));
    put(&share, created ? METRIC_CREATED_BYTES : METRIC_DESTROYED_BYTES,
        plog_read_amount(&walk->view, node, METRIC_QUANTITY));
    give(walk, PLOG_TABLE_OBJECTS, node, &share, false);
}

static double count_of(const struct walk *walk, const struct plog_node *node) {
    double count = (double)plog_read_begins(&walk->view, node) + plog_read_extra_calls(&walk->view, node);
    return count > 0 ? count : 0;
}

static void give_to_tree(const struct walk *walk, const struct plog_node *node, int64_t ticks, int64_t self) {
    struct plog_share share;
    share.metrics = 0;
    put(&share, METRIC_COUNT, count_of(walk, node));
    put(&share, METRIC_TIME, (double)ticks);
    put(&share, METRIC_SELF, (double)self);
    give(walk, PLOG_TABLE_TREE, node, &share, plog_read_begins(&walk->view, node) > 0);
}

/* A stage's time is the sum of the self times of the main thread's nodes in it, so the tables add up by
 * construction. */
static void give_to_stage(const struct walk *walk, const struct plog_node *node, int64_t self) {
    struct plog_share share;
    share.metrics = 0;
    for (int amount = 0; amount < walk->amounts; amount++)
        put(&share, amount, plog_read_amount(&walk->view, node, amount));
    if (walk->thread->is_main)
        put(&share, METRIC_TIME, (double)self);
    const struct plog_node *owner = node->key == PLOG_ANCHOR_KEY ? node->parent : node;
    if (plog_node_type(owner) == PLOG_NODE_STAGE) {
        put(&share, METRIC_COUNT, count_of(walk, node));
        put(&share, METRIC_SELF, (double)self);
        put(&share, METRIC_QUANTITY, plog_read_amount(&walk->view, node, METRIC_QUANTITY));
    }
    give(walk, PLOG_TABLE_STAGES, node, &share, false);
}

/* A collective on one rank fills no counter, so its time is what the call's counters lack. */
static int64_t local_ticks(const struct walk *walk, const struct plog_node *call, int64_t self) {
    int64_t calls = plog_read_begins(&walk->view, call);
    bool has_counter = false;
    for (const struct plog_node *leaf = call->first_child; leaf; leaf = leaf->next_sibling)
        if (plog_node_type(leaf) == PLOG_NODE_COUNTER) {
            has_counter = true;
            calls -= plog_read_begins(&walk->view, leaf);
            self -= plog_read_ticks(&walk->view, leaf);
        }
    return has_counter && calls > 0 ? plog_larger(self, 0) : 0;
}

static void give_to_event(const struct walk *walk, const struct plog_node *node, const struct inclusive *total,
                          int64_t self) {
    struct plog_share share;
    share.metrics = 0;
    put(&share, METRIC_SELF, (double)self);
    if (node->is_mpi_call)
        put(&share, METRIC_LOCAL, (double)local_ticks(walk, node, self));
    if (!plog_read_repeats_quantity(&walk->view, node))
        put(&share, METRIC_QUANTITY, plog_read_amount(&walk->view, node, METRIC_QUANTITY));
    if (node->outermost) {
        const struct plog_overlap *overlap = plog_read_overlap(&walk->view, node);
        put(&share, METRIC_COUNT, count_of(walk, node));
        put(&share, METRIC_TIME, (double)(total->ticks + plog_read_remainder(&walk->view, node)));
        for (int amount = 0; amount < walk->amounts; amount++)
            put(&share, amount, total->work[amount] + (overlap ? PLOG_LOAD(overlap->remainder_work[amount]) : 0));
    }
    give(walk, PLOG_TABLE_EVENTS, node, &share, plog_read_begins(&walk->view, node) > 0);
}

/* A worker's work also counts towards the main thread's events around its anchor. */
static void give_to_hosts(const struct walk *walk, const struct plog_node *anchor, const struct inclusive *total) {
    for (const struct plog_node *host = anchor->parent; host; host = host->parent) {
        if (plog_node_type(host) != PLOG_NODE_EVENT)
            continue;
        struct plog_share share;
        share.metrics = 0;
        for (int amount = 0; host->outermost && amount < walk->amounts; amount++)
            put(&share, amount, total->work[amount]);
        if (host == anchor->parent)
            put(&share, METRIC_QUANTITY, plog_read_amount(&walk->view, anchor, METRIC_QUANTITY));
        give(walk, PLOG_TABLE_EVENTS, host, &share, false);
    }
}

/* This is not inlined, to keep the shares out of the recursion's stack frames. */
static PLOG_NOINLINE void give_shares(struct walk *walk, const struct plog_node *node, const struct inclusive *total,
                                      int64_t self) {
    enum plog_node_type type = plog_node_type(node);
    plog_give_way();
    if (type == PLOG_NODE_CREATED || type == PLOG_NODE_DESTROYED) {
        give_objects(walk, node);
    } else if (type == PLOG_NODE_ANCHOR) {
        give_to_stage(walk, node, 0);
        give_to_hosts(walk, node, total);
    } else {
        walk->begins += plog_read_begins(&walk->view, node);
        if (walk->tally->with_tree)
            give_to_tree(walk, node, total->ticks, self);
        give_to_stage(walk, node, self);
        if (type == PLOG_NODE_EVENT)
            give_to_event(walk, node, total, self);
    }
}

enum reach { NO_SHARES, OWN_SHARES, ALL_SHARES };

/* Adds the node's inclusive metrics to `sum`. */
static void visit(struct walk *walk, const struct plog_node *node, enum reach reach, struct inclusive *sum) {
    struct inclusive total = {0};
    for (const struct plog_node *child = node->first_child; child; child = child->next_sibling)
        if (plog_node_type(child) != PLOG_NODE_COUNTER)
            visit(walk, child, reach == ALL_SHARES ? ALL_SHARES : NO_SHARES, &total);
    /* A running thread's nodes are read at slightly different times, so a parent can seem shorter than its children. */
    int64_t self = plog_larger(plog_read_ticks(&walk->view, node) - total.ticks, 0);
    total.ticks += self;
    sum->ticks += total.ticks;
    for (int amount = 0; amount < walk->amounts; amount++) {
        total.work[amount] += plog_read_amount(&walk->view, node, amount);
        sum->work[amount] += total.work[amount];
    }
    if (reach != NO_SHARES)
        give_shares(walk, node, &total, self);
}

struct plog_tally_totals plog_tally_thread(const struct plog_tally *tally, const struct plog_thread *thread) {
    struct walk walk = start_walk(tally, thread);
    struct inclusive sum = {0};
    for (const struct plog_node *top = plog_thread_first_top(thread); top; top = top->next_sibling)
        visit(&walk, top, ALL_SHARES, &sum);
    /* Main Stage has a count of 1, but was never pushed, so it is not a begin. */
    return (struct plog_tally_totals){sum.ticks, plog_larger(walk.begins - thread->is_main, 0)};
}

void plog_tally_event(const struct plog_tally *tally, const struct plog_thread *thread, PLogEvent event,
                      bool with_work) {
    struct walk walk = start_walk(tally, thread);
    struct inclusive sum = {0};
    if (event < thread->slot_count)
        for (const struct plog_node *node = thread->slots[event].nodes; node; node = node->next_of_event)
            visit(&walk, node, OWN_SHARES, &sum);
    if (with_work && !thread->is_main)
        for (const struct plog_node *anchor = thread->root.first_child; anchor; anchor = anchor->next_sibling)
            visit(&walk, anchor, OWN_SHARES, &sum);
}

static bool is_wanted(const struct plog_node *node, int key, PLogStage stage) {
    return node->key == key && (stage == PLOG_STAGE_ALL || plog_node_id(node->stage) == stage);
}

int64_t plog_tally_open_ticks(int64_t reading, const struct plog_thread *thread, int key, PLogStage stage) {
    const struct plog_node *node = key < thread->slot_count ? thread->slots[key].detached : NULL;
    while (node && !is_wanted(node, key, stage))
        node = PLOG_LOAD(node->overlap)->next_detached;
    if (!node)
        for (node = PLOG_LOAD(thread->current); node && !is_wanted(node, key, stage);)
            node = plog_node_below(node);
    if (!node || !(plog_node_is_open(node) || plog_node_is_detached(node)))
        return 0;
    struct plog_read_view view = plog_read_view_at(thread, reading);
    return plog_larger(view.now - (view.reset_pending ? view.restart : PLOG_LOAD(node->began)), 0);
}
