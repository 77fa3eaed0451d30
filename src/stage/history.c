#include "stage/history.h"

#include "base/hash.h"
#include "stage/paths.h"

#include <stdlib.h>

enum { PAIR_PLACES = 4096, NOT_KEPT = -1 };

struct plog_registry plog_step_value_names = {.noun = "step value", .id_limit = PLOG_STEP_VALUES};

static struct history {
    struct plog_kept_steps kept;
    int largest; /* Once the history is full, the index of the step with the largest hash. */
    int open_place, latest_place;
    int value_columns; /* Those from here on are null. */
    struct plog_kept_step open;
    int16_t pair_at[PAIR_PLACES]; /* An open-addressing hash table of pair indices plus one. */
    struct plog_thread_time {
        int64_t self, total;
    } of_thread[PLOG_KEPT_PAIRS];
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

static struct plog_step_work work_since(struct plog_step_work before) {
    const double *declared = PLOG_LOAD(plog_recorder.main)->declared;
    return (struct plog_step_work){declared[METRIC_FLOPS] - before.flops, declared[METRIC_QUANTITY] - before.quantity};
}

void plog_history_begin_step(int64_t number, bool may_repeat) {
    if (!history && !(history = calloc(1, sizeof *history)))
        return;
    history->open = (struct plog_kept_step){
        .number = number, .hash = hash_of(number), .work = work_since((struct plog_step_work){0})};
    history->open_place = place_for(history->open, may_repeat);
    history->latest_place = NOT_KEPT;
    for (int column = 0; column < history->value_columns; column++)
        if (history->kept.values[column])
            history->kept.values[column][PLOG_KEPT_STEPS].is_set = false;
}

bool plog_history_set_value(int column, double value, bool is_open) {
    if (!history || (is_open ? history->open_place : history->latest_place) == NOT_KEPT)
        return true;
    struct plog_kept_value **values = &history->kept.values[column];
    if (!*values && !(*values = calloc(PLOG_KEPT_STEPS + 1, sizeof **values)))
        return false;
    (*values)[is_open ? PLOG_KEPT_STEPS : history->latest_place] = (struct plog_kept_value){value, true};
    history->value_columns = column < history->value_columns ? history->value_columns : column + 1;
    return true;
}

/* Finds or adds the node's pair, and returns its accumulator. Returns null if there is no room. */
static struct plog_thread_time *time_of(const struct plog_node *node) {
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

/* A path's accumulators are null until it has taken time, or if its pair has no room. */
static void add_path(struct plog_step_path *path, int64_t ticks) {
    const struct plog_node *node = path->node;
    if (PLOG_UNLIKELY(!path->own)) {
        path->outer = node->parent && node->parent->key != PLOG_ANCHOR_KEY ? time_of(node->parent) : NULL;
        path->own = time_of(node);
    }
    struct plog_thread_time *outer = path->outer, *own = path->own;
    if (outer)
        outer->self -= ticks;
    if (own) {
        own->self += ticks;
        own->total += node->outermost ? ticks : 0;
    }
}

static void add_thread(const struct plog_thread *thread, int64_t reading) {
    const struct plog_read_view view = plog_read_view_at(thread, reading);
    const struct plog_step_paths *paths = plog_paths_of(thread);
    struct plog_step_path *path;
    PLOG_EACH_AWAKE (path, paths) {
        int64_t ticks = plog_read_ticks(&view, path->node) - path->ticks;
        if (ticks > 0 && plog_key_is_call(path->node->key))
            add_path(path, ticks);
    }
    for (int pair = 0; pair < history->kept.pair_count; pair++) {
        struct plog_thread_time time = history->of_thread[pair];
        if (time.self == 0 && time.total == 0)
            continue;
        struct plog_kept_time *slowest = &history->kept.pairs[pair].times[history->open_place];
        slowest->self = (float)time.self > slowest->self ? (float)time.self : slowest->self;
        slowest->total = (float)time.total > slowest->total ? (float)time.total : slowest->total;
        history->of_thread[pair] = (struct plog_thread_time){0};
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
    struct plog_kept_steps *kept = &history->kept;
    for (int pair = 0; history->open_place < kept->count && pair < kept->pair_count; pair++)
        kept->pairs[pair].times[history->open_place] = (struct plog_kept_time){0};
    for (const struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));)
        add_thread(thread, reading);
    for (int column = 0; column < history->value_columns; column++)
        if (kept->values[column])
            kept->values[column][history->open_place] = kept->values[column][PLOG_KEPT_STEPS];
    history->latest_place = history->open_place;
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
    for (int column = 0; column < history->value_columns; column++)
        free(history->kept.values[column]);
    free(history);
    history = NULL;
}
