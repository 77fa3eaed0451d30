/* Loads the step history. */
#include "profile/json/load.h"

#include <math.h>

static void load_row(struct plog_profile *profile, const struct plog_item *item) {
    struct plog_step_history *history = &profile->history;
    struct plog_item event = plog_item_member(item, "event"), total = {0}, self = {0};
    int row = plog_profile_find(profile, PLOG_TABLE_STAGES, PLOG_ABSENT, plog_member_text(item, "stage"));
    if (event.value)
        row = plog_profile_find(profile, PLOG_TABLE_EVENTS, row, plog_item_text(&event));
    if (row == PLOG_ABSENT) {
        plog_item_fail(item, "is not in the profile");
        return;
    }
    const struct plog_item selves = plog_item_required(item, "self");
    const struct plog_item totals = event.value ? plog_item_required(item, "time") : selves;
    struct plog_history_time *times =
        plog_step_history_add_row(history, event.value ? PLOG_TABLE_EVENTS : PLOG_TABLE_STAGES, row);
    profile->incomplete |= !times;
    for (int at = 0; times && at < history->step_count; at++) {
        plog_item_next(&selves, &self);
        plog_item_next(&totals, &total);
        float mean = (float)fmin(plog_item_number(&self), 1e15);
        times[at] =
            (struct plog_history_time){mean, mean * (float)history->ranks, (float)fmin(plog_item_number(&total), 1e15)};
    }
}

static void load_values(struct plog_profile *profile, const struct plog_item *item) {
    enum { MIN, MEAN, MAX, LISTS };
    const struct plog_item lists[LISTS] = {plog_item_required(item, "min"), plog_item_required(item, "mean"),
                                           plog_item_required(item, "max")};
    struct plog_item items[LISTS] = {{0}};
    struct plog_history_value *values = plog_step_history_add_values(&profile->history, plog_member_text(item, "name"));
    profile->incomplete |= !values;
    for (int at = 0; values && at < profile->history.step_count; at++) {
        for (int list = 0; list < LISTS; list++)
            plog_item_next(&lists[list], &items[list]);
        if (!plog_item_is_null(&items[MEAN]))
            values[at] = (struct plog_history_value){plog_item_signed(&items[MIN]), plog_item_signed(&items[MEAN]),
                                                     plog_item_signed(&items[MAX]), 1};
    }
}

void plog_load_history(struct plog_profile *profile, const struct plog_item *history) {
    enum { NUMBER, MIN, MAX, SUM, LISTS };
    const double largest_step = 9e18;
    const struct plog_item lists[LISTS] = {plog_item_required(history, "step"), plog_item_required(history, "min"),
                                           plog_item_required(history, "max"), plog_item_required(history, "sum")};
    struct plog_item items[LISTS] = {{0}};
    int count = 0;
    for (struct plog_item step = {0}; plog_item_next(&lists[NUMBER], &step);)
        count++;
    profile->incomplete |= !plog_step_history_start(&profile->history, count);
    profile->history.ranks = plog_member_whole(history, "ranks", 1, profile->ranks);
    profile->history.all_steps = profile->stepping.steps;
    profile->history.lacks_rows = true;
    for (int at = 0; at < profile->history.step_count; at++) {
        double values[LISTS];
        for (int list = 0; list < LISTS; list++) {
            plog_item_next(&lists[list], &items[list]);
            values[list] = plog_item_number(&items[list]);
        }
        int64_t number = values[NUMBER] < largest_step ? (int64_t)values[NUMBER] : INT64_MAX;
        profile->history.steps[at] = (struct plog_history_step){number, values[MIN], values[MAX], values[SUM], 1};
    }
    struct plog_item events = plog_item_member(history, "events"), values = plog_item_member(history, "values");
    for (struct plog_item item = {0}; plog_item_next(&events, &item);)
        load_row(profile, &item);
    for (struct plog_item item = {0}; plog_item_next(&values, &item);)
        load_values(profile, &item);
}
