/* Drift and slow periods in a program that marks no steps, from the course of its busiest rank. Its progress is its
 * calls of one MPI call site or, without those, the time that it gives to its other functions. */
#include "base/numbers.h"
#include "findings/rule.h"
#include "profile/breakdown.h"

#include <math.h>

static const char drift_kind[] = "drift", period_kind[] = "spike";
/* A slow period is under this share of the usual pace, and a steady bin is within the second of it. */
static const double slow_pace = 0.55, steady_within = 0.3;

/* A stretch of the course's bins. */
struct stretch {
    int first, end;
};

struct pace {
    struct plog_analysis *analysis;
    const struct plog_course *course;
    struct stretch loop;
    double width; /* Of a bin. */
};

static double sum_of(const float *bins, struct stretch stretch) {
    double sum = 0;
    for (int bin = stretch.first; bin < stretch.end; bin++)
        sum += bins[bin];
    return sum;
}

static struct stretch fifth_of(struct stretch whole, int part) {
    int bins = whole.end - whole.first;
    return (struct stretch){whole.first + bins * part / PLOG_TREND_PARTS,
                            whole.first + bins * (part + 1) / PLOG_TREND_PARTS};
}

/* A function that runs only at times belongs to a phase of the program, and comparing across phases means nothing. */
static bool runs_throughout(const struct pace *pace, const struct plog_course_function *function) {
    for (int part = 0; part < PLOG_TREND_PARTS; part++)
        if (sum_of(function->seconds, fifth_of(pace->loop, part)) <= sum_of(function->seconds, pace->loop) / 40)
            return false;
    return true;
}

/* Returns the function that takes most longer in the stretch than the progress made there would lead one to expect. */
static const struct plog_course_function *slowest_in(const struct pace *pace, const float *progress,
                                                     struct stretch stretch, bool is_period) {
    const struct plog_course_function *found = NULL;
    double most = 0, share = sum_of(progress, stretch) / sum_of(progress, pace->loop);
    for (const struct plog_course_function *function = pace->course->functions;
         function < pace->course->functions + PLOG_COURSE_FUNCTIONS; function++) {
        double excess = sum_of(function->seconds, stretch) - share * sum_of(function->seconds, pace->loop);
        found = excess > most ? function : found;
        most = fmax(most, excess);
    }
    /* A phase is common to the ranks. */
    return found && (runs_throughout(pace, found) || (is_period && pace->analysis->lead > most / 4)) ? found : NULL;
}

static bool add(const struct pace *pace, struct plog_candidate *candidate,
                const struct plog_course_function *function) {
    struct plog_analysis *analysis = pace->analysis;
    if (!function || plog_may_be_noise(analysis, candidate->cost) ||
        candidate->cost < 2 * fmax(analysis->min_cost, plog_claimed(analysis, NULL)))
        return false;
    candidate->function =
        plog_find_function(analysis->profile, (struct plog_search){PLOG_PARTS, .name = function->name}).row;
    if (analysis->lead > candidate->cost / 4) {
        candidate->rank = analysis->work.max_rank;
        candidate->waiting = fmin(analysis->lead, plog_waiting_for_one(analysis, candidate->cost));
    }
    return plog_candidate_add(analysis, candidate);
}

/* `seconds` is what each bin's progress took. `is_sampled` says that both rest on samples. */
static bool find_drift(const struct pace *pace, const float *seconds, const float *progress, bool is_sampled) {
    struct plog_trend trend;
    double done = 0, variance = 0;
    for (int part = 0; part < PLOG_TREND_PARTS; part++) {
        double time = sum_of(seconds, fifth_of(pace->loop, part)), made = sum_of(progress, fifth_of(pace->loop, part));
        if (time <= 0 || made <= 0)
            return false;
        trend.levels[part] = time / made;
        trend.places[part] = done + made / 2;
        done += made;
        double error = plog_profile_sampling_error(pace->analysis->profile, 1 / time + 1 / made);
        variance += part % (PLOG_TREND_PARTS - 1) == 0 ? error * error * pace->analysis->profile->ranks : 0;
    }
    struct plog_candidate drift = plog_candidate_new(pace->analysis, PLOG_ABSENT);
    drift.usual = plog_trend_start(&trend, 0);
    drift.found = plog_trend_end(&trend, done);
    drift.cost = sum_of(seconds, pace->loop) - drift.usual * done;
    return plog_trend_rises(&trend, trend.levels[0] * (is_sampled ? expm1(3 * sqrt(variance)) : 0.5)) &&
           add(pace, &drift, slowest_in(pace, progress, fifth_of(pace->loop, PLOG_TREND_PARTS - 1), false));
}

static void find_drift_in_shares(const struct pace *pace) {
    const struct plog_course_function *functions = pace->course->functions;
    for (int at = 0; at < PLOG_COURSE_FUNCTIONS / 2; at++) {
        float others[PLOG_COURSE_BINS] = {0};
        for (int other = 0; other < PLOG_COURSE_FUNCTIONS; other++)
            for (int bin = 0; other != at && bin < PLOG_COURSE_BINS && runs_throughout(pace, &functions[other]); bin++)
                others[bin] += functions[other].seconds[bin];
        if (find_drift(pace, functions[at].seconds, others, true))
            return;
    }
}

/* Finds the one stretch in which an otherwise steady loop is slow. Several such stretches are the program's rhythm. */
static void find_slow_period(const struct pace *pace) {
    const float *beats = pace->course->beats;
    double sorted[PLOG_COURSE_BINS], all_lost = 0;
    int count = 0, steady = 0, slow = 0;
    for (int bin = pace->loop.first; bin < pace->loop.end; bin++)
        sorted[count++] = beats[bin];
    plog_median(sorted, count);
    double usual = sorted[count * 2 / 3];
    struct plog_candidate period = plog_candidate_new(pace->analysis, PLOG_ABSENT);
    struct stretch worst = {0};
    for (struct stretch run = {pace->loop.first, pace->loop.first}; run.end < pace->loop.end;) {
        double speed = beats[run.end++] / usual;
        steady += fabs(speed - 1) <= steady_within;
        if (speed >= slow_pace) {
            run.first = run.end;
            continue;
        }
        slow++;
        all_lost += (1 - speed) * pace->width;
        double lost = (run.end - run.first - sum_of(beats, run) / usual) * pace->width;
        worst = lost > period.cost ? run : worst;
        period.cost = fmax(period.cost, lost);
    }
    if (period.cost <= 0.7 * all_lost || steady < 0.8 * (count - slow))
        return;
    period.kind = period_kind;
    period.start = worst.first * pace->width;
    period.end = worst.end * pace->width;
    period.found = 1 - period.cost / (period.end - period.start);
    add(pace, &period, slowest_in(pace, beats, worst, true));
}

/* Where steps declare more work, or the run was paused, time is no measure of speed. */
static bool is_comparable(const struct plog_analysis *analysis) {
    const struct plog_step_history *history = &analysis->profile->history;
    for (int at = 0; at < history->step_count; at++)
        if (history->steps[at].load > 1.5)
            return false;
    return plog_profile_is_sampled(analysis->profile) &&
           plog_run_stat(analysis, METRIC_PAUSED).max < analysis->min_cost &&
           plog_claimed(analysis, &plog_rule_spike) + plog_claimed(analysis, &plog_rule_drift) == 0;
}

static void detect(struct plog_analysis *analysis) {
    if (!is_comparable(analysis))
        return;
    struct pace pace = {analysis,
                        &plog_locate(analysis, analysis->work.max_rank)->course,
                        {0, PLOG_COURSE_BINS},
                        analysis->run_time / PLOG_COURSE_BINS};
    float widths[PLOG_COURSE_BINS];
    struct stretch beating = pace.loop;
    while (beating.first < beating.end && pace.course->beats[beating.first] == 0)
        beating.first++;
    while (beating.first < beating.end && pace.course->beats[beating.end - 1] == 0)
        beating.end--;
    if (beating.end - beating.first < PLOG_COURSE_BINS / 2) {
        find_drift_in_shares(&pace);
        return;
    }
    pace.loop = beating;
    for (int bin = 0; bin < PLOG_COURSE_BINS; bin++)
        widths[bin] = (float)pace.width;
    if (!find_drift(&pace, widths, pace.course->beats, false))
        find_slow_period(&pace);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    const char *on_rank = *sentence->rank ? " on rank " : "";
    if (candidate->kind == drift_kind) {
        plog_buffer_format(sentence->text, "%s%s%s slows as the run goes on", sentence->subject, on_rank,
                           sentence->rank);
        if (candidate->found < 100 * candidate->usual)
            plog_buffer_format(sentence->text, ", until the same progress takes %.1f times as long",
                               candidate->found / candidate->usual);
        plog_buffer_add_text(sentence->advice, PLOG_DRIFT_ADVICE);
        return "Keeping its first speed";
    }
    plog_buffer_format(
        sentence->text,
        "From %s to %s into the run, the program goes at %.0f%% of its usual pace, as %s takes longer%s%s",
        plog_cell_roughly(candidate->start).text, plog_cell_roughly(candidate->end).text, 100 * candidate->found,
        sentence->subject, on_rank, sentence->rank);
    plog_buffer_add_text(sentence->advice, "Look at what is different then: more iterations, subnormal numbers, or a "
                                           "host that throttles. PLogStepBegin and PLogFlops would tell them apart.");
    return "Its usual pace";
}

const struct plog_rule plog_rule_pace = {.kinds = {drift_kind, period_kind}, .detect = detect, .describe = describe};
