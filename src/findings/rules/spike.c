/* One step, or a few, in which an event took far longer than it does in the others. */
#include "base/numbers.h"
#include "findings/rule.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

struct peak {
    struct plog_step_stat steps;
    double usual; /* This is 0 for an event that ran in no other step. */
    bool stands_alone, is_rare, has_history;
    const struct plog_history_time *times; /* This is null for the whole step. */
    /* Steps of the history above `level` are repeats of the peak. Their number and excess are scaled to all steps. */
    double level, repeats, repeats_excess;
};

/* A shorter delay is the machine's jitter, however short the steps are. */
static const double least_delay = 0.02;

/* Returns true if the step declared enough more work than a usual one to account for its delay. */
static bool does_more(const struct plog_history_step *step, double delay) {
    return step->max * (1 - 1 / fmax(step->load, 1)) >= delay / 2;
}

static double history_time(const struct plog_step_history *history, const struct peak *peak, int at) {
    return peak->times ? peak->times[at].total_max : history->steps[at].max;
}

static int64_t common_divisor(int64_t first, int64_t second) {
    return second ? common_divisor(second, first % second) : first;
}

/* A peak that recurs every so many steps is planned by the program. The history may miss some occurrences. */
static bool is_periodic(const struct plog_step_history *history, const struct peak *peak) {
    enum { MIN_TURNS = 3, MIN_SAMPLED_TURNS = 6 };
    int64_t first = 0, last = 0, period = 0, turns = 0;
    for (int at = 0; at < history->step_count; at++)
        if (history_time(history, peak, at) > peak->level) {
            last = history->steps[at].number;
            first = turns++ ? first : last;
            period = common_divisor(period, last - first);
        }
    return period > 1 && (turns >= MIN_SAMPLED_TURNS || (turns >= MIN_TURNS && (last - first) / period == turns - 1));
}

/* Sets the peak's level, and returns false if more than a tenth of the other steps are above it. */
static bool few_are_above(struct peak *peak, double level, const double *others, int count) {
    int above = 0;
    peak->level = level;
    peak->repeats = peak->repeats_excess = 0;
    for (int at = 0; at < count; at++) {
        bool is_repeat = others[at] > fmax(level, peak->usual + least_delay / 2);
        above += others[at] > level;
        peak->repeats += is_repeat;
        peak->repeats_excess += is_repeat ? others[at] - peak->usual : 0;
    }
    return above * 10 <= count;
}

/* The usual time is the median, over the other steps in which the event ran, of the slowest rank's time. */
static void judge_by_history(const struct plog_step_history *history, struct peak *peak) {
    enum { MIN_OTHERS = 3 };
    double *others = calloc((size_t)history->step_count + 1, sizeof *others);
    int count = 0;
    for (int at = 0; others && at < history->step_count; at++)
        if ((double)history->steps[at].number != peak->steps.max_step && history_time(history, peak, at) > 0 &&
            history->steps[at].load < 1.5)
            others[count++] = history_time(history, peak, at);
    peak->usual = count ? plog_median(others, count) : 0;
    double excess = peak->steps.max - peak->usual;
    double low_level = peak->usual + fmin(fmax(excess / 8, peak->usual), excess / 2);
    peak->has_history = true;
    peak->is_rare = 2 * count < history->step_count;
    peak->stands_alone = (few_are_above(peak, low_level, others, count) ||
                          few_are_above(peak, peak->usual + excess / 2, others, count)) &&
                         count >= MIN_OTHERS && !is_periodic(history, peak);
    peak->repeats *= plog_step_history_scale(history);
    peak->repeats_excess *= plog_step_history_scale(history);
    free(others);
}

/* For an event with no step history, a spike is one step that makes up most of the variance. */
static void judge_by_moments(const struct plog_profile *profile, int row, struct peak *peak) {
    double samples = profile->stepping.steps;
    double calls = plog_profile_stat(profile, PLOG_TABLE_EVENTS, row, METRIC_COUNT).sum;
    double excess = peak->steps.max - peak->steps.mean;
    peak->usual = samples > 1 ? fmax(peak->steps.mean - excess / (samples - 1), 0) : 0;
    peak->stands_alone = samples >= 4.0 * profile->stepping.ranks && 2 * calls >= samples &&
                         2 * excess * excess >= peak->steps.sd * peak->steps.sd * samples;
}

/* Returns an event's peak, or the whole step's for PLOG_ABSENT. A peak too small to matter is all zeros. */
static struct peak peak_of(const struct plog_analysis *analysis, int row) {
    const struct plog_profile *profile = analysis->profile;
    struct peak peak = {0};
    bool whole = row == PLOG_ABSENT;
    if (!plog_profile_steps(profile, whole ? PLOG_TABLE_RUN : PLOG_TABLE_EVENTS, whole ? 0 : row, &peak.steps) ||
        peak.steps.max < fmax(analysis->min_cost / 10, least_delay))
        return (struct peak){0};
    peak.times = whole ? NULL : plog_step_history_find(&profile->history, PLOG_TABLE_EVENTS, row);
    if (whole || peak.times)
        judge_by_history(&profile->history, &peak);
    else
        judge_by_moments(profile, row, &peak);
    return peak;
}

static double excess_of(const struct peak *peak) {
    return peak->steps.max - peak->usual;
}

/* Returns the step's index in the history, or -1 if it is not there. */
static int place_of(const struct plog_step_history *history, double step) {
    for (int at = 0; at < history->step_count; at++)
        if ((double)history->steps[at].number == step)
            return at;
    return -1;
}

static bool is_spike(const struct plog_analysis *analysis, const struct peak *peak) {
    const struct plog_step_history *history = &analysis->profile->history;
    int at = place_of(history, peak->steps.max_step);
    const struct plog_history_step *step = at >= 0 ? &history->steps[at] : &history->longest;
    return peak->stands_alone && excess_of(peak) >= fmax(peak->usual / 2, least_delay) &&
           !plog_may_be_noise(analysis, excess_of(peak) + peak->repeats_excess) &&
           !((double)step->number == peak->steps.max_step && does_more(step, excess_of(peak)));
}

static bool peaks_in(const struct plog_step_history *history, const struct peak *peak, double step) {
    int at = peak->has_history ? place_of(history, step) : -1;
    return step == peak->steps.max_step || (at >= 0 && history_time(history, peak, at) > peak->level);
}

/* Other ranks wait for a delay either in the same step or at the start of the next. */
static bool may_follow(const struct plog_step_history *history, const struct peak *later, const struct peak *earlier) {
    double step = later->steps.max_step;
    return excess_of(earlier) >= excess_of(later) / 2 &&
           (peaks_in(history, earlier, step) || peaks_in(history, earlier, step - 1));
}

/* Returns true if the event `cause` explains the peak of `row` better than `row` itself does, because it is nested
 * inside it, and so is usually shorter. */
static bool explains(const struct plog_profile *profile, const struct peak *peaks, int cause, int row,
                     const struct peak *peak) {
    if (cause == row || !may_follow(&profile->history, peak, &peaks[cause]))
        return false;
    if (row == PLOG_ABSENT)
        return true;
    /* If the step is in the history, the event's self time there has already shown that the delay is its own. */
    if (!peaks_in(&profile->history, &peaks[cause], peak->steps.max_step) ||
        (peak->has_history && place_of(&profile->history, peak->steps.max_step) >= 0) ||
        peak->steps.max_rank != peaks[cause].steps.max_rank)
        return false;
    return peaks[cause].steps.max < peak->steps.max ||
           (peaks[cause].steps.max == peak->steps.max &&
            plog_profile_stat(profile, PLOG_TABLE_EVENTS, cause, METRIC_SELF).sum >
                plog_profile_stat(profile, PLOG_TABLE_EVENTS, row, METRIC_SELF).sum);
}

/* An event that merely encloses the delay has too little self time, on any rank, to account for it. */
static bool could_hold(const struct plog_analysis *analysis, int row, const struct peak *peak) {
    int at = peak->times ? place_of(&analysis->profile->history, peak->steps.max_step) : -1;
    if (at >= 0)
        return peak->times[at].self_max >= excess_of(peak) / 2;
    return plog_event_stat(analysis, row, METRIC_SELF).max >= excess_of(peak) / 2;
}

static int event_around(const struct plog_profile *profile, const struct peak *peaks, const struct peak *whole) {
    int around = PLOG_ABSENT;
    for (int row = 0; row < profile->tables[PLOG_TABLE_EVENTS].count; row++)
        if (excess_of(&peaks[row]) >= 0.8 * excess_of(whole) && !plog_is_communication(profile, row) &&
            peaks_in(&profile->history, &peaks[row], whole->steps.max_step) &&
            (around == PLOG_ABSENT || peaks[row].steps.max < peaks[around].steps.max))
            around = row;
    return around;
}

/* A wait is never the cause of a delay, an estimate is too rough for one step, and the rule for output has already
 * judged the time in files. */
static bool is_culprit(const struct plog_analysis *analysis, int row) {
    return !plog_is_communication(analysis->profile, row) &&
           !(plog_profile_at(analysis->profile, PLOG_TABLE_EVENTS, row)->flags & PLOG_ROW_ESTIMATED) &&
           (plog_event_activity(analysis->profile, row) != PLOG_DOING_IO ||
            plog_claimed(analysis, &plog_rule_output) == 0);
}

/* Every rank's step is as long as the slowest's, so the rank to blame is known only from where its time went. */
static void place_whole_step(struct plog_analysis *analysis, struct plog_candidate *spike) {
    const struct plog_profile *profile = analysis->profile;
    double delay = spike->found - spike->usual;
    /* The delay may be a write that the rule for output has found. */
    if (plog_claimed(analysis, &plog_rule_output) > spike->cost / 2)
        spike->cost = 0;
    if (spike->wait_event != PLOG_ABSENT)
        spike->rank =
            analysis->lead > plog_waiting_for_one(analysis, delay) / 2 ? analysis->work.max_rank : PLOG_ABSENT;
    if (spike->wait_event == PLOG_ABSENT || spike->rank == PLOG_ABSENT || spike->cost < analysis->min_cost)
        return;
    struct plog_culprit function =
        plog_find_function(profile, (struct plog_search){PLOG_PARTS, .place = plog_locate(analysis, spike->rank)});
    spike->function = function.weight > delay / 4 ? function.row : PLOG_ABSENT;
}

/* Returns true if another event accounts for the spike. Otherwise it finds the one in which other ranks wait for it. */
static bool is_explained(const struct plog_analysis *analysis, const struct peak *peaks, const struct peak *peak,
                         struct plog_candidate *spike) {
    const struct plog_profile *profile = analysis->profile;
    int row = spike->event;
    for (int other = 0; other < profile->tables[PLOG_TABLE_EVENTS].count; other++) {
        /* A step is expected to be long if it runs an event that most steps do not. */
        if (row == PLOG_ABSENT && peaks[other].is_rare && peaks[other].steps.max >= excess_of(peak) / 2)
            return true;
        if (excess_of(&peaks[other]) <= 0 || !could_hold(analysis, other, &peaks[other]))
            continue;
        if (!plog_is_communication(profile, other) && explains(profile, peaks, other, row, peak))
            return true;
        if (other != row && plog_is_communication(profile, other) &&
            may_follow(&profile->history, &peaks[other], peak) && excess_of(&peaks[other]) >= excess_of(peak) / 2)
            spike->wait_event = other;
    }
    return false;
}

static void consider(struct plog_analysis *analysis, const struct peak *peaks, int row, const struct peak *peak) {
    const struct plog_profile *profile = analysis->profile;
    if (!is_spike(analysis, peak) ||
        (row != PLOG_ABSENT && (!could_hold(analysis, row, peak) || !is_culprit(analysis, row))))
        return;
    struct plog_candidate spike = plog_candidate_new(analysis, row);
    if (is_explained(analysis, peaks, peak, &spike))
        return;
    spike.cost = excess_of(peak) + peak->repeats_excess;
    spike.other_count = (int)fmin(round(peak->repeats), INT_MAX);
    spike.level = peak->has_history ? peak->level : INFINITY;
    spike.around = row == PLOG_ABSENT ? event_around(profile, peaks, peak) : PLOG_ABSENT;
    /* The whole step is judged last, and its cost leaves out the spikes already found in its events. */
    for (int at = 0; row == PLOG_ABSENT && at < analysis->count; at++)
        if (peaks_in(&profile->history, peak, analysis->candidates[at].step))
            spike.cost = fmax(spike.cost - analysis->candidates[at].cost, 0);
    spike.rank = peak->steps.max_rank;
    spike.step = peak->steps.max_step;
    spike.found = peak->steps.max;
    spike.usual = peak->usual;
    if (row == PLOG_ABSENT)
        place_whole_step(analysis, &spike);
    spike.waiting = spike.wait_event == PLOG_ABSENT ? 0
                    : spike.rank == PLOG_ABSENT     ? spike.cost
                                                    : plog_waiting_for_one(analysis, spike.cost);
    /* Without a communication event, the wait is somewhere unseen. */
    if (spike.waiting == 0 && spike.rank == analysis->work.max_rank)
        spike.waiting = fmin(analysis->lead, plog_waiting_for_one(analysis, spike.cost));
    plog_candidate_add(analysis, &spike);
}

static void detect(struct plog_analysis *analysis) {
    int count = analysis->profile->tables[PLOG_TABLE_EVENTS].count;
    struct peak *peaks = analysis->profile->stepping.ranks ? calloc((size_t)count + 1, sizeof *peaks) : NULL;
    if (!peaks)
        return;
    for (int row = 0; row < count; row++)
        peaks[row] = peak_of(analysis, row);
    for (int row = 0; row < count; row++)
        consider(analysis, peaks, row, &peaks[row]);
    const struct peak whole = peak_of(analysis, PLOG_ABSENT);
    consider(analysis, peaks, PLOG_ABSENT, &whole);
    free(peaks);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    struct plog_buffer *text = sentence->text;
    struct plog_cell found = plog_cell_seconds(candidate->found), usual = plog_cell_seconds(candidate->usual);
    if (candidate->event != PLOG_ABSENT)
        plog_buffer_format(text, "In step %.0f, %s took", candidate->step, sentence->subject);
    else
        plog_buffer_format(text, "Step %.0f took", candidate->step);
    plog_buffer_format(text, " %s%s%s, against a usual %s", found.text, *sentence->rank ? " on rank " : "",
                       sentence->rank, usual.text);
    if (candidate->rank == PLOG_ABSENT)
        plog_buffer_add_text(text, ", for a cause that PLog did not see");
    else if (candidate->function != PLOG_ABSENT)
        plog_buffer_format(text, ", probably in %s", sentence->subject);
    else if (candidate->around != PLOG_ABSENT)
        plog_buffer_format(text, ", spread over the events inside \"%s\"",
                           plog_profile_row_name(sentence->analysis->profile, PLOG_TABLE_EVENTS, candidate->around));
    else if (candidate->event == PLOG_ABSENT)
        plog_buffer_add_text(text, ", in no one event");
    if (candidate->other_count > 0)
        plog_buffer_format(text, ", and was slow in %d other step%s too", candidate->other_count,
                           plog_plural(candidate->other_count));
    plog_buffer_add_text(sentence->advice,
                         candidate->rank == PLOG_ABSENT
                             ? "-log_timeline would show whether a rank came late or the network stalled."
                         : candidate->step <= sentence->analysis->profile->stepping.first_step
                             ? "If this is set-up work, -log_skip_steps leaves it out of the steps."
                             : "Look at what that rank did then: output, remeshing, or a first touch of memory.");
    return "Avoiding the delay";
}

const struct plog_rule plog_rule_spike = {.kinds = {"spike"}, .detect = detect, .describe = describe};
