#include "event/tally.h"

#include "event/recorder.h"

struct walk {
    const struct plog_tally *tally;
    const struct plog_thread *thread;
    int64_t now;
    /* The thread has made no call since a reset, so its nodes are read as that reset will leave them. */
    bool reset_pending;
    int64_t restart;
    int64_t begins;
};

struct inclusive {
    int64_t ticks;
    double work[PLOG_INCLUSIVE_AMOUNTS];
};

static int64_t larger(int64_t first, int64_t second) {
    return first > second ? first : second;
}

int64_t plog_tally_reading(const struct plog_thread *thread, int64_t reading) {
    return larger(larger(reading, plog_recorder.reset_reading), PLOG_LOAD(thread->latest_reading));
}

static struct walk start_walk(const struct plog_tally *tally, int64_t reading, const struct plog_thread *thread) {
    return (struct walk){.tally = tally,
                         .thread = thread,
                         .now = plog_thread_time_at(thread, plog_tally_reading(thread, reading)),
                         .reset_pending = thread->resets != plog_recorder.resets,
                         .restart = plog_thread_time_at(thread, plog_recorder.reset_reading)};
}

static int64_t ticks_of(const struct walk *walk, const struct plog_node *node) {
    int64_t ticks = PLOG_LOAD(node->ticks);
    if (walk->reset_pending)
        return ticks < 0 ? walk->now - walk->restart : 0;
    return ticks < 0 ? ticks + walk->now : ticks;
}

static int64_t calls_of(const struct walk *walk, const struct plog_node *node) {
    return walk->reset_pending ? plog_node_calls_in_progress(node) : PLOG_LOAD(node->calls);
}

static double unless_reset(const struct walk *walk, double figure) {
    return walk->reset_pending ? 0 : figure;
}

static double amount_of(const struct walk *walk, const struct plog_node *node, int amount) {
    return unless_reset(walk, PLOG_LOAD(node->amounts[amount]));
}

/* An empty share is kept back, unless it stands for calls that PLogEventEndWith counted as none. */
static void give(const struct walk *walk, enum plog_table_id table, const struct plog_node *node, const double *share,
                 bool even_if_empty) {
    bool empty = true;
    for (int figure = 0; figure < PLOG_FIGURES; figure++)
        empty &= share[figure] == 0;
    if (!empty || even_if_empty)
        walk->tally->add(walk->tally->context, table, node, share);
}

static void give_objects(const struct walk *walk, const struct plog_node *node) {
    bool created = plog_node_type(node) == PLOG_NODE_CREATED;
    double share[PLOG_FIGURES] = {0};
    share[created ? PLOG_FIGURE_CREATED : PLOG_FIGURE_DESTROYED] = (double)calls_of(walk, node);
    share[created ? PLOG_FIGURE_CREATED_BYTES : PLOG_FIGURE_DESTROYED_BYTES] =
        amount_of(walk, node, PLOG_FIGURE_QUANTITY);
    give(walk, PLOG_TABLE_OBJECTS, node, share, false);
}

static double count_of(const struct walk *walk, const struct plog_node *node) {
    double count = (double)calls_of(walk, node) + unless_reset(walk, PLOG_LOAD(node->extra_calls));
    return count > 0 ? count : 0;
}

static void give_to_tree(const struct walk *walk, const struct plog_node *node, int64_t ticks, int64_t self) {
    double share[PLOG_FIGURES] = {0};
    share[PLOG_FIGURE_COUNT] = count_of(walk, node);
    share[PLOG_FIGURE_TIME] = (double)ticks;
    share[PLOG_FIGURE_SELF] = (double)self;
    give(walk, PLOG_TABLE_TREE, node, share, calls_of(walk, node) > 0);
}

/* A stage's time is the self time of the main thread's nodes in it, so the sums hold by construction. */
static void give_to_stage(const struct walk *walk, const struct plog_node *node, int64_t self) {
    double share[PLOG_FIGURES] = {0};
    for (int amount = 0; amount < PLOG_INCLUSIVE_AMOUNTS; amount++)
        share[amount] = amount_of(walk, node, amount);
    if (walk->thread->is_main)
        share[PLOG_FIGURE_TIME] = (double)self;
    const struct plog_node *owner = node->key == PLOG_ANCHOR_KEY ? node->parent : node;
    if (plog_node_type(owner) == PLOG_NODE_STAGE) {
        share[PLOG_FIGURE_COUNT] = count_of(walk, node);
        share[PLOG_FIGURE_SELF] = (double)self;
        share[PLOG_FIGURE_QUANTITY] = amount_of(walk, node, PLOG_FIGURE_QUANTITY);
    }
    give(walk, PLOG_TABLE_STAGES, node, share, false);
}

static void give_to_event(const struct walk *walk, const struct plog_node *node, const struct inclusive *total,
                          int64_t self) {
    double share[PLOG_FIGURES] = {0};
    share[PLOG_FIGURE_SELF] = (double)self;
    share[PLOG_FIGURE_QUANTITY] = amount_of(walk, node, PLOG_FIGURE_QUANTITY);
    if (node->outermost) {
        const struct plog_overlap *overlap = walk->reset_pending ? NULL : PLOG_ACQUIRE(node->overlap);
        share[PLOG_FIGURE_COUNT] = count_of(walk, node);
        share[PLOG_FIGURE_TIME] = (double)(total->ticks + (overlap ? PLOG_LOAD(overlap->remainder_ticks) : 0));
        for (int amount = 0; amount < PLOG_INCLUSIVE_AMOUNTS; amount++)
            share[amount] = total->work[amount] + (overlap ? PLOG_LOAD(overlap->remainder_work[amount]) : 0);
    }
    give(walk, PLOG_TABLE_EVENTS, node, share, calls_of(walk, node) > 0);
}

/* A worker's work is also that of the main thread's events around its anchor. */
static void give_to_hosts(const struct walk *walk, const struct plog_node *anchor, const struct inclusive *total) {
    for (const struct plog_node *host = anchor->parent; host; host = host->parent) {
        if (plog_node_type(host) != PLOG_NODE_EVENT)
            continue;
        double share[PLOG_FIGURES] = {0};
        for (int amount = 0; host->outermost && amount < PLOG_INCLUSIVE_AMOUNTS; amount++)
            share[amount] = total->work[amount];
        if (host == anchor->parent)
            share[PLOG_FIGURE_QUANTITY] = amount_of(walk, anchor, PLOG_FIGURE_QUANTITY);
        give(walk, PLOG_TABLE_EVENTS, host, share, false);
    }
}

/* Not inlined, to keep the shares out of the recursion's frames. */
static PLOG_NOINLINE void give_shares(struct walk *walk, const struct plog_node *node, const struct inclusive *total,
                                      int64_t self) {
    enum plog_node_type type = plog_node_type(node);
    if (type == PLOG_NODE_CREATED || type == PLOG_NODE_DESTROYED) {
        give_objects(walk, node);
    } else if (type == PLOG_NODE_ANCHOR) {
        give_to_stage(walk, node, 0);
        give_to_hosts(walk, node, total);
    } else {
        walk->begins += calls_of(walk, node);
        give_to_tree(walk, node, total->ticks, self);
        give_to_stage(walk, node, self);
        if (type == PLOG_NODE_EVENT)
            give_to_event(walk, node, total, self);
    }
}

enum reach { NO_SHARES, OWN_SHARES, ALL_SHARES };

/* Adds the node's inclusive figures to `sum`. */
static void visit(struct walk *walk, const struct plog_node *node, enum reach reach, struct inclusive *sum) {
    struct inclusive total = {0};
    for (const struct plog_node *child = node->first_child; child; child = child->next_sibling)
        visit(walk, child, reach == ALL_SHARES ? ALL_SHARES : NO_SHARES, &total);
    /* A running thread's nodes are read at slightly different times, and a parent may seem the shorter. */
    int64_t self = larger(ticks_of(walk, node) - total.ticks, 0);
    total.ticks += self;
    sum->ticks += total.ticks;
    for (int amount = 0; amount < PLOG_INCLUSIVE_AMOUNTS; amount++) {
        total.work[amount] += amount_of(walk, node, amount);
        sum->work[amount] += total.work[amount];
    }
    if (reach != NO_SHARES)
        give_shares(walk, node, &total, self);
}

struct plog_tally_totals plog_tally_thread(const struct plog_tally *tally, const struct plog_thread *thread) {
    struct walk walk = start_walk(tally, tally->reading, thread);
    struct inclusive sum = {0};
    for (const struct plog_node *top = thread->is_main ? &thread->root : thread->root.first_child; top;
         top = top->next_sibling)
        visit(&walk, top, ALL_SHARES, &sum);
    /* Main Stage is counted, but nobody pushed it. */
    return (struct plog_tally_totals){sum.ticks, larger(walk.begins - thread->is_main, 0)};
}

void plog_tally_event(const struct plog_tally *tally, const struct plog_thread *thread, PLogEvent event,
                      bool with_work) {
    struct walk walk = start_walk(tally, tally->reading, thread);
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
    if (!node)
        return 0;
    struct walk walk = start_walk(NULL, reading, thread);
    return larger(walk.now - (walk.reset_pending ? walk.restart : PLOG_LOAD(node->began)), 0);
}
