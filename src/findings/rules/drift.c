/* An event whose self time, on the slowest rank, rises through the run. */
#include "base/numbers.h"
#include "findings/rule.h"

#include <math.h>
#include <stdlib.h>

enum { PARTS = PLOG_TREND_PARTS, MIN_STEPS = 2 * PARTS };

/* An event's self times in the steps of the history in which it ran, leaving out those of its spike. */
struct course {
    int count;
    double *steps, *slowest, *mean, *load, *scratch;
};

static double median_of_part(const struct course *course, const double *values, int part) {
    int first = course->count * part / PARTS;
    int count = course->count * (part + 1) / PARTS - first;
    for (int at = 0; at < count; at++)
        course->scratch[at] = values[first + at];
    return plog_median(course->scratch, count);
}

static double usual_jump(const struct course *course) {
    for (int at = 1; at < course->count; at++)
        course->scratch[at - 1] = fabs(course->slowest[at] - course->slowest[at - 1]);
    return plog_median(course->scratch, course->count - 1);
}

static void consider(struct plog_analysis *analysis, int row, const struct course *course) {
    const struct plog_profile *profile = analysis->profile;
    struct plog_trend trend;
    for (int part = 0; part < PARTS; part++) {
        trend.levels[part] = median_of_part(course, course->slowest, part);
        trend.places[part] = median_of_part(course, course->steps, part);
    }
    if (!plog_trend_rises(&trend, 3 * usual_jump(course)))
        return;
    struct plog_candidate drift = plog_candidate_new(analysis, row);
    drift.usual = plog_trend_start(&trend, course->steps[0]);
    drift.found = plog_trend_end(&trend, course->steps[course->count - 1]);
    for (int at = 0; at < course->count; at++)
        drift.cost += course->slowest[at] - drift.usual;
    drift.cost *= plog_step_history_scale(&profile->history);

    double more_work =
        median_of_part(course, course->load, PARTS - 1) / fmax(median_of_part(course, course->load, 0), 1e-9);
    drift.other_count = more_work - 1 > (trend.levels[PARTS - 1] / fmax(trend.levels[0], 1e-9) - 1) / 4;

    /* If the mean rises much less than the maximum, the drift is one rank's. */
    double mean_rise = median_of_part(course, course->mean, PARTS - 1) - median_of_part(course, course->mean, 0);
    double others = 1 - mean_rise / (trend.levels[PARTS - 1] - trend.levels[0]);
    if (others > 0.3) {
        drift.rank = plog_event_stat(analysis, row, METRIC_SELF).max_rank;
        drift.waiting = others * drift.cost;
    }
    if (!plog_may_be_noise(analysis, drift.cost) &&
        plog_event_stat(analysis, row, METRIC_DESCHEDULED).max < drift.cost / 2)
        plog_candidate_add(analysis, &drift);
}

static void follow(struct plog_analysis *analysis, const struct plog_history_row *row, struct course course) {
    const struct plog_step_history *history = &analysis->profile->history;
    const struct plog_candidate *spike = plog_candidate_find(analysis, &plog_rule_spike, row->row);
    for (int at = 0; at < history->step_count; at++) {
        double step = (double)history->steps[at].number;
        if (row->times[at].self_max <= 0 || plog_spike_covers(spike, history, row->times, at))
            continue;
        course.steps[course.count] = step;
        course.slowest[course.count] = row->times[at].self_max;
        course.load[course.count] = history->steps[at].load;
        course.mean[course.count++] = row->times[at].self_sum / (double)history->ranks;
    }
    if (course.count >= MIN_STEPS)
        consider(analysis, row->row, &course);
}

static void detect(struct plog_analysis *analysis) {
    const struct plog_step_history *history = &analysis->profile->history;
    size_t count = (size_t)history->step_count;
    double *room = count >= MIN_STEPS ? calloc(5 * count, sizeof *room) : NULL;
    if (!room)
        return;
    /* A wait that grows says only that something else does, which the rule for the pace may find. */
    for (const struct plog_history_row *row = history->rows; row < history->rows + history->row_count; row++)
        if (row->table == PLOG_TABLE_EVENTS && plog_event_activity(analysis->profile, row->row) == PLOG_COMPUTING)
            follow(analysis, row,
                   (struct course){0, room, room + count, room + 2 * count, room + 3 * count, room + 4 * count});
    free(room);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    plog_buffer_format(sentence->text, "%s%s%s slows as the run goes on, from %s a step to %s", sentence->subject,
                       *sentence->rank ? " on rank " : "", sentence->rank, plog_cell_seconds(candidate->usual).text,
                       plog_cell_seconds(candidate->found).text);
    if (candidate->other_count) {
        plog_buffer_add_text(sentence->text, ", as the steps declare more work");
        plog_buffer_add_text(sentence->advice,
                             "If that growth is not intended, look at the iteration counts and sizes.");
        return "Keeping to its first work";
    }
    plog_buffer_add_text(sentence->advice, PLOG_DRIFT_ADVICE);
    return "Keeping its first speed";
}

const struct plog_rule plog_rule_drift = {.kinds = {"drift"}, .detect = detect, .describe = describe};
