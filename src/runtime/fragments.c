#include "runtime/fragments.h"

#include "base/kinds.h"
#include "base/lock.h"
#include "base/warnings.h"
#include "comm/comm.h"
#include "comm/gather.h"
#include "device/usage.h"
#include "event/events.h"
#include "event/listeners.h"
#include "event/recorder.h"
#include "event/tree.h"
#include "runtime/counting.h"
#include "runtime/snapshot.h"
#include "variance/alarm.h"
#include "variance/survey.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* The kernel is not asked about stretches shorter than this, which are taken to have had the core. */
static const double shortest_asked = 50e-6;
/* Page faults and switches only explain whole patches, so they are asked for less often. */
static const double between_fault_counts = 4e-3;

struct work {
    double instructions, flops, quantity, bytes;
};

/* A fragment is what a call or a stage does itself, from its begin or its last MPI call to its end or its next. */
struct frame {
    const struct plog_node *node;
    uint64_t from_site;
    double start;
    struct plog_signs signs;
    struct work work;
};

/* The main thread's, like the stage stack. */
struct cutter {
    struct plog_attachment attachment;
    bool running; /* The time since the last edge is recorded. */
    unsigned resets;
    double last_edge, last_fault_count, unasked_seconds;
    int64_t cpu_nanoseconds;
    struct plog_usage usage;
    struct work declared;
    struct plog_alarm alarm;
    int depth;
    struct frame frames[PLOG_DEEPEST + 2];
};

/* Under the recorder's lock. */
static struct {
    struct plog_groups *groups;
    double period;
    int rank;
    int instructions; /* Their figure, or -1. */
} variance;

static struct work declared_by(const struct plog_thread *thread) {
    const double *declared = thread->declared;
    return (struct work){variance.instructions < 0 ? 0 : declared[variance.instructions], declared[PLOG_FIGURE_FLOPS],
                         declared[PLOG_FIGURE_QUANTITY],
                         declared[PLOG_FIGURE_BYTES] + declared[PLOG_FIGURE_RECEIVED_BYTES]};
}

/* Of the stretch since the last edge, which it ends. */
static struct plog_signs read_signs(struct cutter *cutter) {
    double start = cutter->last_edge;
    cutter->last_edge = plog_clock_seconds();
    double seconds = cutter->last_edge - start;
    if (seconds < shortest_asked && cutter->running) {
        cutter->unasked_seconds += seconds;
        return (struct plog_signs){.seconds = seconds, .cpu_seconds = seconds};
    }
    int64_t cpu = plog_usage_cpu_nanoseconds();
    struct plog_usage usage = cutter->usage;
    if (!cutter->running || cutter->last_edge - cutter->last_fault_count >= between_fault_counts) {
        usage = plog_usage_of_thread();
        cutter->last_fault_count = cutter->last_edge;
    }
    /* The kernel may use those calls to take the core, and the wait belongs to the stretch that used up its turn. */
    cutter->last_edge = plog_clock_seconds();
    struct plog_signs signs = {.seconds = cutter->last_edge - start};
    signs.cpu_seconds = fmax((double)(cpu - cutter->cpu_nanoseconds) / 1e9 - cutter->unasked_seconds, 0);
    signs.page_faults = (double)(usage.page_faults - cutter->usage.page_faults);
    signs.yields = (double)((usage.voluntary_switches - cutter->usage.voluntary_switches) -
                            (usage.involuntary_switches - cutter->usage.involuntary_switches));
    cutter->cpu_nanoseconds = cpu;
    cutter->usage = usage;
    cutter->unasked_seconds = 0;
    return signs;
}

static void restart(struct frame *frame, const struct plog_node *node, uint64_t from_site, double now) {
    *frame = (struct frame){.node = node, .from_site = from_site, .start = now};
}

static void apply_reset(struct cutter *cutter, double now) {
    for (int at = 0; at <= cutter->depth; at++)
        restart(&cutter->frames[at], cutter->frames[at].node, 0, now);
    plog_lock(PLOG_LOCK_RECORDER);
    if (variance.groups)
        plog_groups_free(variance.groups);
    plog_unlock(PLOG_LOCK_RECORDER);
}

static void release(struct plog_attachment *attachment) {
    free(attachment);
}

/* Gives the time and work since the last edge to the innermost frame. Gives null for a worker. */
static struct cutter *advance(struct plog_thread *thread) {
    struct cutter *cutter =
        thread->is_main ? plog_thread_attachment(thread, PLOG_ATTACHED_FRAGMENTS, sizeof *cutter, release) : NULL;
    if (!cutter)
        return NULL;
    struct plog_signs signs = read_signs(cutter);
    double now = cutter->last_edge;
    struct work declared = declared_by(thread);
    struct frame *frame = &cutter->frames[cutter->depth];
    if (!frame->node) {
        restart(frame, &thread->root, 0, now);
        cutter->alarm = (struct plog_alarm){.period = variance.period, .rank = variance.rank};
    } else if (cutter->resets != thread->resets) {
        apply_reset(cutter, now);
    } else if (cutter->running) {
        plog_signs_add(&frame->signs, &signs, 1);
        frame->work.instructions += declared.instructions - cutter->declared.instructions;
        frame->work.flops += declared.flops - cutter->declared.flops;
        frame->work.quantity += declared.quantity - cutter->declared.quantity;
        frame->work.bytes += declared.bytes - cutter->declared.bytes;
    }
    cutter->resets = thread->resets;
    cutter->running = !plog_thread_is_frozen(thread);
    cutter->declared = declared;
    return cutter;
}

static uint64_t hash_of(const char *name) {
    return plog_hash_text(name, strlen(name));
}

/* Only the place within its page is the same on every rank, wherever the code was loaded. */
static uint64_t site_of_call(const struct plog_thread *thread, const struct plog_node *node) {
    const uintptr_t page_size = 4096;
    return hash_of(node->name) << 12 | (uintptr_t)thread->mpi_caller % page_size;
}

static void measure(struct plog_fragment *fragment, const struct work *work, PLogKind kind) {
    double declared = work->flops > 0 ? work->flops : work->quantity;
    if (fragment->activity != PLOG_COMPUTING) {
        fragment->measure = fragment->activity == PLOG_DOING_IO ? PLOG_BY_DECLARED_WORK : PLOG_BY_MESSAGE;
        fragment->work = work->bytes > 0 ? work->bytes : work->quantity;
    } else if (work->instructions > 0) {
        fragment->measure = PLOG_BY_INSTRUCTIONS;
        fragment->work = work->instructions;
    } else if (declared > 0) {
        fragment->measure = PLOG_BY_DECLARED_WORK;
        fragment->work = declared;
        /* Iterations are the same on every rank, whatever its share, so they are compared within the rank alone. */
        if (work->flops == 0 && kind == PLOG_KIND_SOLVER)
            fragment->site = plog_hash_pair(fragment->site, (uint32_t)variance.rank);
    } else {
        fragment->measure = PLOG_BY_CPU_TIME;
        fragment->work = fragment->signs.cpu_seconds;
    }
}

static void cut(struct cutter *cutter, uint64_t to_site) {
    const struct frame *frame = &cutter->frames[cutter->depth];
    const struct plog_node *node = frame->node;
    if (frame->signs.seconds <= 0)
        return;
    struct plog_fragment fragment = {.site = plog_hash_pair(hash_of(node->stage->name) << 32 | hash_of(node->name),
                                                            plog_hash_pair(frame->from_site, to_site)),
                                     .owner = node,
                                     .start = frame->start,
                                     .end = cutter->last_edge,
                                     .signs = frame->signs};
    plog_lock(PLOG_LOCK_RECORDER);
    PLogKind kind = plog_node_type(node) == PLOG_NODE_EVENT ? plog_event_locked(node->key).kind : PLOG_KIND_COMPUTE;
    fragment.activity = plog_kind_activity(kind, node->is_mpi_call, node->name);
    measure(&fragment, &frame->work, kind);
    double expected = variance.groups ? plog_groups_add(variance.groups, &fragment) : 0;
    plog_unlock(PLOG_LOCK_RECORDER);
    if (fragment.activity == PLOG_COMPUTING)
        plog_alarm_follow(&cutter->alarm, &fragment, expected);
}

static void opened(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    struct cutter *cutter = advance(thread);
    (void)now;
    if (!cutter || cutter->depth + 1 == PLOG_COUNT_OF(cutter->frames))
        return;
    uint64_t site = node->is_mpi_call ? site_of_call(thread, node) : 0;
    if (node->is_mpi_call)
        cut(cutter, site);
    restart(&cutter->frames[++cutter->depth], node, site, cutter->last_edge);
}

static void closed(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    struct cutter *cutter = advance(thread);
    (void)now;
    if (!cutter || cutter->depth == 0 || cutter->frames[cutter->depth].node != node)
        return;
    uint64_t site = cutter->frames[cutter->depth].from_site;
    cut(cutter, node->is_mpi_call ? (uint32_t)thread->mpi_peer : 0);
    struct frame *outer = &cutter->frames[--cutter->depth];
    if (node->is_mpi_call)
        restart(outer, outer->node, site, cutter->last_edge);
}

static void catch_up(struct plog_thread *thread) {
    advance(thread);
}

PLogErr plog_fragments_start(bool wanted, double period, int rank) {
    static const struct plog_listener listener = {opened, closed, catch_up, NULL};
    struct plog_groups *groups = wanted ? malloc(sizeof *groups) : NULL;
    if (groups)
        plog_groups_init(groups);
    plog_lock(PLOG_LOCK_RECORDER);
    variance.groups = groups;
    variance.period = period;
    variance.rank = rank;
    variance.instructions = plog_counting_figure(PLOG_COUNTER_INSTRUCTIONS);
    plog_unlock(PLOG_LOCK_RECORDER);
    plog_listeners_set(PLOG_ATTACHED_FRAGMENTS, groups ? &listener : NULL);
    return wanted && !groups ? plog_warn_no_memory("variance") : PLOG_SUCCESS;
}

void plog_fragments_free(void) {
    plog_lock(PLOG_LOCK_RECORDER);
    if (variance.groups)
        plog_groups_free(variance.groups);
    free(variance.groups);
    variance.groups = NULL;
    plog_unlock(PLOG_LOCK_RECORDER);
}

static void add_loss(void *profile, const void *owner, double lost, double descheduled) {
    const struct plog_node *node = owner;
    enum plog_table_id table = node == node->stage ? PLOG_TABLE_STAGES : PLOG_TABLE_EVENTS;
    int row = plog_snapshot_row_of(profile, node);
    plog_profile_add(profile, table, row, PLOG_FIGURE_LOST, lost);
    plog_profile_add(profile, table, row, PLOG_FIGURE_DESCHEDULED, descheduled);
}

static void copy_survey(struct plog_profile *profile, const struct plog_survey *survey, int bin_exponent, int ranks) {
    struct plog_map *map = &profile->map;
    map->bin_seconds = ldexp(1, bin_exponent);
    map->bins = survey->bins;
    map->ranks_per_band = (ranks + PLOG_MAP_BANDS - 1) / PLOG_MAP_BANDS;
    struct plog_band *band = plog_map_band(map, profile->first_rank / map->ranks_per_band);
    profile->incomplete |= !band;
    if (band)
        memcpy(band->percent, survey->percent, sizeof band->percent);
    for (int at = 0; at < survey->patch_count; at++) {
        struct plog_patch patch = survey->patches[at];
        patch.rank = profile->first_rank;
        plog_map_add_patch(map, &patch);
    }
    plog_profile_set(profile, PLOG_TABLE_RUN, plog_profile_run_row(profile), PLOG_FIGURE_COVERED,
                     survey->covered_seconds);
}

void plog_fragments_map(struct plog_profile *profile, int ranks) {
    struct plog_buffer bests = {0};
    plog_lock(PLOG_LOCK_RECORDER);
    double bin_exponent = variance.groups ? variance.groups->bin_exponent : INT_MIN;
    if (variance.groups)
        plog_bests_list(variance.groups, &bests);
    plog_unlock(PLOG_LOCK_RECORDER);
    plog_comm_maximum(&bin_exponent, 1);
    profile->incomplete |= !plog_gather_everywhere(&bests, plog_bests_merge);

    struct plog_survey *survey = malloc(sizeof *survey);
    profile->incomplete |= !survey;
    plog_lock(PLOG_LOCK_RECORDER);
    /* If another thread is viewing, the main one may have gone on past the agreed bins. */
    if (survey && variance.groups && variance.groups->bin_exponent <= bin_exponent) {
        plog_survey_make(survey, variance.groups, &bests, (int)bin_exponent, add_loss, profile);
        copy_survey(profile, survey, (int)bin_exponent, ranks);
    }
    plog_unlock(PLOG_LOCK_RECORDER);
    free(survey);
    plog_buffer_free(&bests);
}
