#include "stage/section_tally.h"

#include "event/events.h"
#include "event/giving_way.h"
#include "schema/kinds.h"
#include "schema/standard_names.h"
#include "stage/device_steps.h"

#include <math.h>

struct walk {
    const struct plog_section_tally *tally;
    const struct plog_thread *thread;
    struct plog_read_view view;
};

/* Describes what is open at a node, including the node itself. */
struct surroundings {
    enum plog_section section; /* This is PLOG_SECTIONS outside the standard stages, where the steps decide. */
    int depth;
    unsigned kinds;                      /* One bit for each kind that is open. */
    unsigned quantified;                 /* The open kinds that already have a quantity. */
    PLogKind gpu_kind;                   /* The innermost open GPU or MPI kind. */
    bool communicating;                  /* An event of an MPI kind is open. */
    const struct plog_node *mpi_counter; /* The innermost event named after one of TRUST's MPI counters. */
    int mpi_counter_depth;
    bool device_timed; /* GPU timers give the time of the GPU kinds here, so host time is not used. */
    bool tabled;       /* An event that has a row in the .TU file's tables is open. */
};

/* Returns true for an event that is reported as a TRUST counter. The counters for whole sections are filled from the
 * stages, so an event with one of those names is not. */
static bool is_counter(const struct plog_node *node) {
    if (plog_node_type(node) != PLOG_NODE_EVENT)
        return false;
    const struct plog_standard_name *standard = plog_standard_named(node->name);
    return !standard || standard >= plog_standard_at(PLOG_STANDARD_FIRST_EVENT);
}

static bool is_leaf(const struct plog_node *node) {
    return !plog_key_is_call(node->key) && node->key != PLOG_ANCHOR_KEY;
}

static bool has_device_time(const struct walk *walk, const struct plog_node *node, bool or_below) {
    bool found = plog_read_amount(&walk->view, node, METRIC_GPU_TIME) > 0;
    for (const struct plog_node *child = node->first_child; or_below && child && !found; child = child->next_sibling)
        found = has_device_time(walk, child, true);
    return found;
}

static struct surroundings enter(const struct walk *walk, struct surroundings around, const struct plog_node *node) {
    if (!is_counter(node)) {
        around.section = plog_section_of(node);
        return around;
    }
    PLogKind kind = plog_event_locked(node->key).kind;
    enum plog_kind_group group = plog_kind_info(kind)->group;
    around.depth++;
    around.device_timed = around.device_timed || has_device_time(walk, node, group == PLOG_GROUP_GPU);
    around.kinds |= 1U << kind;
    if (plog_read_amount(&walk->view, node, METRIC_QUANTITY) > 0)
        around.quantified |= 1U << kind;
    around.communicating |= group == PLOG_GROUP_MPI;
    around.tabled = around.tabled || (plog_is_tabled(node->name) && !node->is_mpi_call);
    if (plog_is_mpi_counter(node->name)) {
        around.mpi_counter = node;
        around.mpi_counter_depth = around.depth;
    }
    if (group == PLOG_GROUP_GPU || group == PLOG_GROUP_MPI)
        around.gpu_kind = kind;
    return around;
}

static void split(const struct walk *walk, const struct plog_node *node, enum plog_section section,
                  double parts[PLOG_SECTIONS][PLOG_MARKS]) {
    plog_give_way();
    if (section == PLOG_SECTIONS) {
        plog_phases_split(walk->thread, &walk->view, node, walk->tally->progress, parts);
        return;
    }
    memset(parts, 0, PLOG_SECTIONS * sizeof *parts);
    plog_phases_read(&walk->view, node, parts[section]);
}

static void give(const struct walk *walk, struct plog_section_row row, enum plog_metric metric, double share) {
    /* A running thread's nodes are read at slightly different times, so a share can come out slightly negative. */
    if (share > 0)
        walk->tally->add(walk->tally->context, &row, metric, share);
}

static void give_to_section(const struct walk *walk, const struct surroundings *around, enum plog_section section,
                            const struct plog_node *node, const double *metrics, double self) {
    struct plog_section_row row = {.table = PLOG_TABLE_SECTIONS, .section = section};
    give(walk, row, METRIC_MESSAGES, metrics[PLOG_MARK_MESSAGES]);
    give(walk, row, METRIC_BYTES, metrics[PLOG_MARK_BYTES]);
    give(walk, row, METRIC_COMMUNICATION, around->communicating ? self : 0);
    if (walk->thread->is_main) {
        give(walk, row, METRIC_TIME, self);
        give(walk, row, METRIC_SELF, is_counter(node) ? 0 : self);
        give(walk, row, METRIC_OTHER, around->tabled ? 0 : self);
    }
    /* The GPU kinds and communication are reported as shares of one total, so a GPU kind gets only the time in which it
     * is the innermost of them. */
    row.table = PLOG_TABLE_SECTION_KINDS;
    const unsigned kinds = around->kinds & ~(1U << PLOG_KIND_COMPUTE);
    for (row.kind = 0; kinds >> row.kind; row.kind++)
        if (kinds >> row.kind & 1U && (plog_kind_info(row.kind)->group != PLOG_GROUP_GPU ||
                                       (row.kind == around->gpu_kind && !around->device_timed)))
            give(walk, row, METRIC_TIME, self);
}

/* Infers a kind for GPU time outside any event of a GPU kind. It is a copy if the node copied in just one direction and
 * declared no flops, and a kernel otherwise. */
static PLogKind implied_gpu_kind(const struct walk *walk, const struct plog_node *node) {
    bool to_gpu = plog_read_amount(&walk->view, node, METRIC_TO_GPU_BYTES) > 0;
    bool to_host = plog_read_amount(&walk->view, node, METRIC_TO_HOST_BYTES) > 0;
    if (to_gpu == to_host || plog_read_amount(&walk->view, node, METRIC_FLOPS) > 0)
        return PLOG_KIND_GPU_KERNEL;
    return to_gpu ? PLOG_KIND_GPU_TO_DEVICE : PLOG_KIND_GPU_TO_HOST;
}

static void give_to_gpu(const struct walk *walk, const struct surroundings *around, enum plog_section section,
                        const struct plog_node *node, const double *metrics) {
    bool implied = plog_kind_info(around->gpu_kind)->group != PLOG_GROUP_GPU;
    double seconds = plog_device_part(&walk->view, node, METRIC_GPU_TIME, around->section, section);
    if (!PLOG_LOAD(node->extras) || (implied && seconds == 0))
        return;
    struct plog_section_row row = {.table = PLOG_TABLE_SECTION_KINDS,
                                   .section = section,
                                   .kind = implied ? implied_gpu_kind(walk, node) : around->gpu_kind};
    give(walk, row, METRIC_GPU_TIME, seconds);
    if (implied && is_counter(node))
        give(walk, row, METRIC_COUNT, metrics[PLOG_MARK_BEGINS] + metrics[PLOG_MARK_EXTRA_CALLS]);
    if ((row.kind == PLOG_KIND_GPU_TO_DEVICE || row.kind == PLOG_KIND_GPU_TO_HOST) &&
        !(around->quantified >> row.kind & 1U))
        give(walk, row, METRIC_QUANTITY,
             plog_device_part(&walk->view, node,
                              row.kind == PLOG_KIND_GPU_TO_DEVICE ? METRIC_TO_GPU_BYTES : METRIC_TO_HOST_BYTES,
                              around->section, section));
}

/* What an event adds to its own row. */
struct share {
    double count, time, self, quantity;
};

static void give_share(const struct walk *walk, const struct plog_node *node, enum plog_section section, int depth,
                       struct share share) {
    struct plog_section_row row = {
        .table = PLOG_TABLE_SECTION_EVENTS, .section = section, .event = node, .depth = depth};
    give(walk, row, METRIC_SELF, share.self);
    give(walk, row, METRIC_QUANTITY, share.quantity);
    if (node->outermost_anywhere) {
        give(walk, row, METRIC_COUNT, share.count);
        give(walk, row, METRIC_TIME, share.time);
    }
}

/* A wrapped MPI call passes its share on to the TRUST counters that it fills. Inside an event that the program itself
 * named after such a counter, it adds only to that event's self time. Returns the share that is left. */
static struct share give_to_counters(const struct walk *walk, const struct surroundings *outside,
                                     enum plog_section section, const struct plog_node *node, struct share left) {
    for (const struct plog_node *leaf = node->first_child; leaf; leaf = leaf->next_sibling) {
        if (plog_node_type(leaf) != PLOG_NODE_COUNTER)
            continue;
        double parts[PLOG_SECTIONS][PLOG_MARKS];
        split(walk, leaf, outside->section, parts);
        const double *part = parts[section];
        struct share share = {part[PLOG_MARK_BEGINS], part[PLOG_MARK_TICKS], fmin(part[PLOG_MARK_TICKS], left.self),
                              part[PLOG_MARK_QUANTITY]};
        if (outside->mpi_counter)
            give_share(walk, outside->mpi_counter, section, outside->mpi_counter_depth,
                       (struct share){.self = share.self});
        else
            give_share(walk, leaf, section, outside->depth + 1, share);
        left = (struct share){left.count - share.count, left.time - share.time, left.self - share.self,
                              left.quantity - share.quantity};
    }
    return left;
}

static bool fills_counters(const struct plog_node *node) {
    const struct plog_node *leaf = node->first_child;
    while (leaf && plog_node_type(leaf) != PLOG_NODE_COUNTER)
        leaf = leaf->next_sibling;
    return leaf != NULL;
}

/* Returns the part of `self` spent in collectives on a single rank. Those fill no counter, and do not count towards
 * their event's kind. */
static double give_to_event(const struct walk *walk, const struct surroundings *outside, enum plog_section section,
                            const struct plog_node *node, const double *metrics, double self, double total) {
    double count = metrics[PLOG_MARK_BEGINS] + metrics[PLOG_MARK_EXTRA_CALLS];
    struct share share = {count, total + metrics[PLOG_MARK_REMAINDER], self,
                          plog_read_repeats_quantity(&walk->view, node) ? 0 : metrics[PLOG_MARK_QUANTITY]};
    struct share left = give_to_counters(walk, outside, section, node, share);
    struct share local = left.count > 0 && fills_counters(node) ? left : (struct share){0};
    give_share(walk, node, section, outside->depth + 1, left);

    struct plog_section_row row = {
        .table = PLOG_TABLE_SECTION_KINDS, .section = section, .kind = plog_event_locked(node->key).kind};
    if (row.kind == PLOG_KIND_COMPUTE)
        return 0;
    /* An event nested in another of the same kind is the same work, so it is not counted again. Its quantity does count
     * if the outer event has none. */
    if (!(outside->quantified >> row.kind & 1U))
        give(walk, row, METRIC_QUANTITY, metrics[PLOG_MARK_QUANTITY] - local.quantity);
    if (!(outside->kinds >> row.kind & 1U)) {
        give(walk, row, METRIC_COUNT, count - local.count);
        give(walk, row, METRIC_TIME, metrics[PLOG_MARK_REMAINDER]);
    }
    return local.self;
}

/* A quantity that a worker declares outside any call belongs to the main thread's open event. */
static void give_to_host(const struct walk *walk, enum plog_section section, const struct plog_node *host,
                         double quantity) {
    struct surroundings outside = {0};
    for (const struct plog_node *outer = host->parent; outer; outer = outer->parent)
        outside = enter(walk, outside, outer);
    const double metrics[PLOG_MARKS] = {[PLOG_MARK_QUANTITY] = quantity};
    give_to_event(walk, &outside, section, host, metrics, 0, 0);
}

/* Adds the node's self time to `total`, which holds its children's time. It is not inlined, to keep the recursion's
 * stack frames small. */
static PLOG_NOINLINE void give_shares(const struct walk *walk, const struct plog_node *node,
                                      const struct surroundings *outside, const struct surroundings *inside,
                                      double total[PLOG_SECTIONS]) {
    double own[PLOG_SECTIONS][PLOG_MARKS];
    double of_child[PLOG_SECTIONS][PLOG_MARKS];
    split(walk, node, inside->section, own);
    for (const struct plog_node *child = node->first_child; child; child = child->next_sibling) {
        if (is_leaf(child))
            continue;
        split(walk, child, inside->section, of_child);
        for (int section = 0; section < PLOG_SECTIONS; section++)
            own[section][PLOG_MARK_TICKS] -= of_child[section][PLOG_MARK_TICKS];
    }
    for (enum plog_section section = 0; section < PLOG_SECTIONS; section++) {
        if (inside->section != PLOG_SECTIONS && section != inside->section && total[section] == 0)
            continue;
        double self = own[section][PLOG_MARK_TICKS] > 0 ? own[section][PLOG_MARK_TICKS] : 0;
        total[section] += self;
        double local = 0;
        give_to_gpu(walk, inside, section, node, own[section]);
        if (is_counter(node))
            local = give_to_event(walk, outside, section, node, own[section], self, total[section]);
        else if (node->key == PLOG_ANCHOR_KEY && is_counter(node->parent))
            give_to_host(walk, section, node->parent, own[section][PLOG_MARK_QUANTITY]);
        give_to_section(walk, inside, section, node, own[section], self - local);
        if (local > 0)
            give_to_section(walk, outside, section, node, (const double[PLOG_MARKS]){0}, local);
    }
}

static void visit(const struct walk *walk, const struct plog_node *node, const struct surroundings *outside,
                  double sum[PLOG_SECTIONS]) {
    if (is_leaf(node))
        return;
    struct surroundings inside = enter(walk, *outside, node);
    double total[PLOG_SECTIONS] = {0};
    for (const struct plog_node *child = node->first_child; child; child = child->next_sibling)
        visit(walk, child, &inside, total);
    give_shares(walk, node, outside, &inside, total);
    for (int section = 0; section < PLOG_SECTIONS; section++)
        sum[section] += total[section];
}

void plog_tally_sections(const struct plog_section_tally *tally, const struct plog_thread *thread) {
    const struct walk walk = {tally, thread, plog_read_view_at(thread, tally->reading)};
    double sum[PLOG_SECTIONS] = {0};
    for (const struct plog_node *top = plog_thread_first_top(thread); top; top = top->next_sibling)
        visit(&walk, top, &(struct surroundings){0}, sum);
}
