#include "stage/history.h"

#include "base/array.h"
#include "base/hash.h"
#include "event/read_view.h"

#include <stdlib.h>

enum { PAIR_PLACES = 4096, NOT_KEPT = -1 };

static struct history {
    struct plog_kept_steps kept;
    int largest; /* Once the history is full, the index of the step with the largest hash. */
    int open_place;
    struct plog_kept_step open;
    int16_t pair_at[PAIR_PLACES]; /* An open-addressing hash table of pair indices plus one. */
    struct thread_time {
        int64_t self, total;
    } of_thread[PLOG_KEPT_PAIRS];
    struct marks {
        /* Indexed by node number. */
        struct mark {
            int64_t ticks;                   /* The node's ticks when the open step began. */
            struct thread_time *own, *outer; /* Null until the node has taken time, or if its pair has no room. */
        } * items;
        int capacity;
    } * marks; /* Indexed by thread number. */
    int mark_capacity;
} * history;

/* The hash is a bijection, so no two step numbers tie. */
static uint64_t hash_of(int64_t number) {
    uint64_t bits = (uint64_t)number * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return bits ^ bits >> 32;
}

static int place_for(struct plog_kept_step step, bool may_repeat) {
    const struct plog_kept_steps *kept = &history->kept;
    if (kept->count == PLOG_KEPT_STEPS && step.hash >= kept->steps[history->largest].hash)
        return NOT_KEPT;
    for (int at = 0; may_repeat && at < kept->count; at++)
        if (kept->steps[at].number == step.number)
            return NOT_KEPT;
    return kept->count < PLOG_KEPT_STEPS ? kept->count : history->largest;
}

/* A node that was created since the last step gets a mark of zero. */
static struct mark *marks_of(const struct plog_thread *thread) {
    if (!PLOG_RESERVE(history->marks, history->mark_capacity, thread->number + 1))
        return NULL;
    struct marks *marks = &history->marks[thread->number];
    return PLOG_RESERVE(marks->items, marks->capacity, thread->node_count) ? marks->items : NULL;
}

static bool mark_thread(const struct plog_thread *thread, int64_t reading) {
    struct mark *marks = marks_of(thread);
    const struct plog_read_view view = plog_read_view_at(thread, reading);
    for (const struct plog_node *node = &thread->root; marks && node; node = node->next_of_thread)
        marks[node->number].ticks = plog_read_ticks(&view, node);
    return marks;
}

static struct plog_step_work work_since(struct plog_step_work before) {
    const double *declared = PLOG_LOAD(plog_recorder.main)->declared;
    return (struct plog_step_work){declared[METRIC_FLOPS] - before.flops, declared[METRIC_QUANTITY] - before.quantity};
}

void plog_history_begin_step(int64_t reading, int64_t number, bool may_repeat) {
    if (!history && !(history = calloc(1, sizeof *history)))
        return;
    history->open = (struct plog_kept_step){
        .number = number, .hash = hash_of(number), .work = work_since((struct plog_step_work){0})};
    history->open_place = place_for(history->open, may_repeat);
    for (const struct plog_thread *thread = NULL;
         history->open_place != NOT_KEPT && (thread = plog_recorder_next(thread));)
        if (!mark_thread(thread, reading))
            history->open_place = NOT_KEPT;
}

/* Finds or adds the node's pair, and returns its accumulator. Returns null if there is no room. */
static struct thread_time *time_of(const struct plog_node *node) {
    struct plog_kept_steps *kept = &history->kept;
    uint32_t at = (uint32_t)plog_hash_pair((uint32_t)node->stage->key, (uint32_t)node->key) % PAIR_PLACES;
    for (; history->pair_at[at]; at = (at + 1) % PAIR_PLACES) {
        const struct plog_node *known = kept->pairs[history->pair_at[at] - 1].node;
        if (known->key == node->key && known->stage->key == node->stage->key)
            return &history->of_thread[history->pair_at[at] - 1];
    }
    /* Once a pair has been refused, no more are admitted: a later pair's zeros in earlier steps might really be
     * refusals. */
    struct plog_kept_time *times =
        kept->pair_count < PLOG_KEPT_PAIRS && !kept->lacks_pairs ? calloc(PLOG_KEPT_STEPS, sizeof *times) : NULL;
    kept->lacks_pairs |= !times;
    if (!times)
        return NULL;
    kept->pairs[kept->pair_count++] = (struct plog_kept_pair){node, times};
    history->pair_at[at] = (int16_t)kept->pair_count;
    return &history->of_thread[kept->pair_count - 1];
}

static void add_node(const struct plog_node *node, struct mark *mark, int64_t ticks) {
    if (PLOG_UNLIKELY(!mark->own)) {
        mark->outer = node->parent && node->parent->key != PLOG_ANCHOR_KEY ? time_of(node->parent) : NULL;
        mark->own = time_of(node);
    }
    struct thread_time *outer = mark->outer;
    struct thread_time *own = mark->own;
    if (outer)
        outer->self -= ticks;
    if (own) {
        own->self += ticks;
        own->total += node->outermost ? ticks : 0;
    }
}

static void add_thread(const struct plog_thread *thread, int64_t reading) {
    const struct plog_read_view view = plog_read_view_at(thread, reading);
    struct mark *marks = history->marks[thread->number].items;
    for (const struct plog_node *node = &thread->root; node; node = node->next_of_thread) {
        int64_t ticks = plog_read_ticks(&view, node) - marks[node->number].ticks;
        if (ticks > 0 && plog_key_is_call(node->key))
            add_node(node, &marks[node->number], ticks);
    }
    for (int pair = 0; pair < history->kept.pair_count; pair++) {
        struct plog_kept_time *slowest = &history->kept.pairs[pair].times[history->open_place];
        struct thread_time time = history->of_thread[pair];
        slowest->self = (float)time.self > slowest->self ? (float)time.self : slowest->self;
        slowest->total = (float)time.total > slowest->total ? (float)time.total : slowest->total;
        history->of_thread[pair] = (struct thread_time){0};
    }
}

void plog_history_end_step(int64_t reading, int64_t ticks) {
    if (!history)
        return;
    history->open.ticks = ticks;
    history->open.work = work_since(history->open.work);
    if (ticks > history->kept.longest.ticks)
        history->kept.longest = history->open;
    if (history->open_place == NOT_KEPT)
        return;
    /* Drop the step if any thread cannot be measured, since that thread would show as zeros. */
    for (const struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));)
        if (!marks_of(thread)) {
            history->open_place = NOT_KEPT;
            return;
        }
    struct plog_kept_steps *kept = &history->kept;
    for (int pair = 0; history->open_place < kept->count && pair < kept->pair_count; pair++)
        kept->pairs[pair].times[history->open_place] = (struct plog_kept_time){0};
    for (const struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));)
        add_thread(thread, reading);
    kept->steps[history->open_place] = history->open;
    kept->count += history->open_place == kept->count;
    history->open_place = NOT_KEPT;
    for (int at = 0; kept->count == PLOG_KEPT_STEPS && at < PLOG_KEPT_STEPS; at++)
        if (kept->steps[at].hash > kept->steps[history->largest].hash)
            history->largest = at;
}

const struct plog_kept_steps *plog_history_kept(void) {
    return history && history->kept.count ? &history->kept : NULL;
}

void plog_history_free(void) {
    if (!history)
        return;
    for (int pair = 0; pair < history->kept.pair_count; pair++)
        free(history->kept.pairs[pair].times);
    for (int thread = 0; thread < history->mark_capacity; thread++)
        free(history->marks[thread].items);
    free(history->marks);
    free(history);
    history = NULL;
}
