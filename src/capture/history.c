/* Copies the step history from the recorder into a profile. */
#include "stage/history.h"
#include "base/numbers.h"
#include "capture/capture.h"

#include <math.h>
#include <stdlib.h>

struct placed_step {
    int64_t number;
    int place;
};

static int compare_numbers(const void *first, const void *second) {
    int64_t first_number = ((const struct placed_step *)first)->number;
    int64_t second_number = ((const struct placed_step *)second)->number;
    return (first_number > second_number) - (first_number < second_number);
}

/* A (stage, event) pair that never reaches a thousandth of the mean step time cannot cause a finding. It is dropped to
 * keep the messages between ranks small. */
static bool matters(const struct plog_kept_pair *pair, int count, double mean_step) {
    bool large = false;
    for (int at = 0; at < count; at++)
        large |= pair->times[at].self >= mean_step / 1000 || pair->times[at].total >= mean_step / 1000;
    return large;
}

static void copy_pair(struct plog_profile *profile, const struct plog_kept_pair *pair, const struct placed_step *order,
                      double rate) {
    const struct plog_node *node = pair->node;
    enum plog_table_id table = node == node->stage ? PLOG_TABLE_STAGES : PLOG_TABLE_EVENTS;
    int row = plog_capture_row_of(profile, node);
    struct plog_history_time *times =
        row == PLOG_ABSENT ? NULL : plog_step_history_add_row(&profile->history, table, row);
    profile->incomplete |= row != PLOG_ABSENT && !times;
    for (int at = 0; times && at < profile->history.step_count; at++) {
        struct plog_kept_time time = pair->times[order[at].place];
        times[at] = (struct plog_history_time){(float)(time.self / rate), (float)(time.self / rate),
                                               (float)(time.total / rate)};
    }
}

static void copy_values(struct plog_profile *profile, const struct plog_kept_value *kept, const char *name,
                        const struct placed_step *order) {
    struct plog_history_value *values = plog_step_history_add_values(&profile->history, name);
    profile->incomplete |= !values;
    for (int at = 0; values && at < profile->history.step_count; at++) {
        double value = kept[order[at].place].value;
        if (kept[order[at].place].is_set)
            values[at] = (struct plog_history_value){value, value, value, 1};
    }
}

static struct plog_step_work usual_work(const struct plog_kept_steps *kept) {
    double values[PLOG_KEPT_STEPS];
    for (int at = 0; at < kept->count; at++)
        values[at] = kept->steps[at].work.flops;
    double flops = plog_median(values, kept->count);
    for (int at = 0; at < kept->count; at++)
        values[at] = kept->steps[at].work.quantity;
    return (struct plog_step_work){flops, plog_median(values, kept->count)};
}

/* Work that a usual step does not declare at all counts as any amount more. */
static double times_usual(double work, double usual) {
    return work > 0 ? work / fmax(usual, work / 1e9) : 0;
}

static struct plog_history_step step_of(const struct plog_kept_step *step, struct plog_step_work usual, double rate) {
    double seconds = (double)step->ticks / rate;
    return (struct plog_history_step){
        step->number, seconds, seconds, seconds,
        fmax(times_usual(step->work.flops, usual.flops), times_usual(step->work.quantity, usual.quantity))};
}

void plog_capture_history(struct plog_profile *profile, double rate, bool with_events) {
    const struct plog_kept_steps *kept = plog_history_kept();
    struct placed_step order[PLOG_KEPT_STEPS];
    double mean_step = 0;
    if (!kept)
        return;
    if (!plog_step_history_start(&profile->history, kept->count)) {
        profile->incomplete = true;
        return;
    }
    for (int at = 0; at < kept->count; at++) {
        order[at] = (struct placed_step){kept->steps[at].number, at};
        mean_step += (double)kept->steps[at].ticks / kept->count;
    }
    qsort(order, (size_t)kept->count, sizeof *order, compare_numbers);
    profile->history.ranks = 1;
    profile->history.all_steps = profile->stepping.steps;
    profile->history.lacks_rows = kept->lacks_pairs;
    struct plog_step_work usual = usual_work(kept);
    profile->history.longest = step_of(&kept->longest, usual, rate);
    for (int at = 0; at < kept->count; at++)
        profile->history.steps[at] = step_of(&kept->steps[order[at].place], usual, rate);
    for (int column = 0; column < PLOG_STEP_VALUES; column++)
        if (kept->values[column])
            copy_values(profile, kept->values[column], plog_registry_name_locked(&plog_step_value_names, column),
                        order);
    for (int at = 0; with_events && at < kept->pair_count; at++)
        if (matters(&kept->pairs[at], kept->count, mean_step))
            copy_pair(profile, &kept->pairs[at], order, rate);
}
