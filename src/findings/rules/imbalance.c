/* Ranks that wait for one that has more to do. The imbalance is steady if that is always the same rank, and moving if
 * not. A rank that is slower on equal work is noise. */
#include "findings/rule.h"
#include "profile/efficiency.h"
#include "profile/fields.h"
#include "schema/counter_names.h"

#include <math.h>

static const char steady_kind[] = "imbalance", moving_kind[] = "moving_imbalance", noise_kind[] = "noise";
static const double equal_within = 0.02;
/* Equal cores differ in speed by up to this share, and by twice as much for some seconds. */
static const double least_lead = 0.1, some_seconds = 10;
/* Jitter makes ranks take turns in any run, so a moving imbalance must cost this many times the least, unless the steps
 * show an event whose slowest rank exceeds the mean by more than jitter does. */
static const double moving_factor = 3, beyond_jitter = 0.18;

/* Returns true for a row of the events or the stages whose self time is work. */
static bool is_work(const struct plog_profile *profile, enum plog_table_id table, int row) {
    return table == PLOG_TABLE_EVENTS ? !plog_is_communication(profile, row) : plog_sees_mpi(profile);
}

static void blame(struct plog_candidate *candidate, const struct plog_profile *profile, enum plog_table_id table,
                  int row) {
    candidate->event = table == PLOG_TABLE_EVENTS ? row : PLOG_ABSENT;
    candidate->stage = table == PLOG_TABLE_EVENTS ? plog_profile_at(profile, table, row)->owner : row;
}

/* Returns the waiting that earlier candidates have put down to an event. */
static double explained(const struct plog_analysis *analysis, enum plog_table_id table, int row) {
    double waiting = 0;
    for (int at = 0; table == PLOG_TABLE_EVENTS && at < analysis->count; at++)
        waiting += analysis->candidates[at].event == row ? analysis->candidates[at].waiting : 0;
    return waiting;
}

static bool is_equal_on_all(struct plog_stat work) {
    return work.min > 0 && work.max <= work.min * (1 + equal_within);
}

/* Work is counted inclusively, so it can be compared only for an event that is nearly all self time. A solver's
 * quantity is its iteration count, which is the same on every rank whatever its share of the work. */
static bool has_equal_work(const struct plog_analysis *analysis, int row) {
    const struct plog_profile *profile = analysis->profile;
    if (plog_event_stat(analysis, row, METRIC_SELF).sum < 0.8 * plog_event_stat(analysis, row, METRIC_TIME).sum)
        return false;
    int place = plog_profile_counter_place(profile, PLOG_COUNTER_INSTRUCTIONS);
    if (place >= 0)
        return is_equal_on_all(plog_event_stat(analysis, row, (enum plog_metric)(METRIC_COUNTER + place)));
    struct plog_stat flops = plog_event_stat(analysis, row, METRIC_FLOPS);
    if (flops.max > 0)
        return is_equal_on_all(flops);
    return plog_profile_at(profile, PLOG_TABLE_EVENTS, row)->kind != PLOG_KIND_SOLVER &&
           is_equal_on_all(plog_event_stat(analysis, row, METRIC_QUANTITY));
}

/* Returns true if the rank's lead is mostly time off the CPU. That is judged only for an event that keeps its core
 * busy on the best rank. */
static bool is_off_cpu(const struct plog_analysis *analysis, const struct plog_candidate *candidate) {
    struct plog_stat off = plog_event_stat(analysis, candidate->event, METRIC_OFF_CPU);
    double least_time = plog_event_stat(analysis, candidate->event, METRIC_TIME).min;
    return off.max_rank == candidate->rank && off.min < least_time / 4 &&
           off.max - off.mean >= (candidate->found - candidate->usual) / 2 &&
           plog_event_activity(analysis->profile, candidate->event) != PLOG_DOING_IO;
}

/* Names the event and the function in which the rank most exceeds the mean. Each must explain about as much as the
 * other to be named beside it. */
static void find_steady_cause(struct plog_analysis *analysis, struct plog_candidate *candidate) {
    const struct plog_profile *profile = analysis->profile;
    const struct plog_whereabouts *place = plog_locate(analysis, candidate->rank);
    struct plog_culprit function = plog_find_function(profile, (struct plog_search){PLOG_PARTS, .place = place});
    double most = 0;
    for (enum plog_table_id table = PLOG_TABLE_STAGES; table <= PLOG_TABLE_EVENTS; table++)
        for (int row = 0; row < profile->tables[table].count; row++) {
            struct plog_stat self = plog_profile_stat(profile, table, row, METRIC_SELF);
            if (self.max - self.mean < candidate->cost / 100 || !is_work(profile, table, row))
                continue;
            double own = plog_time_on_rank(profile, place, table, row);
            double excess = own - self.mean - explained(analysis, table, row);
            candidate->other_count += excess > candidate->cost / 10;
            if (excess > most) {
                most = excess;
                blame(candidate, profile, table, row);
                candidate->found = own;
                candidate->usual = self.mean;
            }
        }
    candidate->other_count -= candidate->other_count > 0;
    if (function.row != PLOG_ABSENT && (candidate->event == PLOG_ABSENT || most < function.weight / 2)) {
        candidate->event = PLOG_ABSENT;
        candidate->other_count = function.weight < 0.7 * candidate->cost;
        candidate->found = function.mean + function.weight;
        candidate->usual = function.mean;
    }
    if (candidate->event == PLOG_ABSENT || function.weight > most / 2)
        candidate->function = function.row;
}

static void add_steady(struct plog_analysis *analysis) {
    struct plog_candidate candidate = plog_candidate_new(analysis, PLOG_ABSENT);
    candidate.part = PLOG_PART_MPI_WAIT;
    candidate.rank = analysis->work.max_rank;
    candidate.cost = candidate.waiting = analysis->lead;
    candidate.found = analysis->work.max;
    candidate.usual = analysis->work.mean;
    /* Where a rank lacked a CPU, its work is only an estimate. */
    if (candidate.cost < analysis->min_cost / 2 || plog_may_be_noise(analysis, 4 * candidate.cost))
        return;
    find_steady_cause(analysis, &candidate);
    if (candidate.found - candidate.usual <
        least_lead * fmax(2 - analysis->run_time / some_seconds, 1) * candidate.usual)
        return;
    candidate.off_cpu = candidate.event != PLOG_ABSENT && is_off_cpu(analysis, &candidate);
    if (candidate.off_cpu || (candidate.event != PLOG_ABSENT && has_equal_work(analysis, candidate.event))) {
        /* Curing noise moves no work to other ranks, so the rank's whole excess is the cost. */
        int ranks = analysis->profile->ranks;
        candidate.kind = noise_kind;
        candidate.part = PLOG_PARTS;
        candidate.usual = (candidate.usual * ranks - candidate.found) / (ranks - 1);
        candidate.cost *= (double)ranks / (ranks - 1);
    }
    plog_candidate_add(analysis, &candidate);
}

/* Returns the sum over steps of the slowest rank's self time less the mean, from the step history. */
static double gap_in_steps(struct plog_analysis *analysis, const struct plog_history_row *row) {
    const struct plog_step_history *history = &analysis->profile->history;
    double gap = 0;
    for (int at = 0; at < history->step_count; at++)
        gap += row->times[at].self_max - row->times[at].self_sum / (double)history->ranks;
    return gap * plog_step_history_scale(history) - explained(analysis, row->table, row->row);
}

/* Names the event whose slowest rank changes most. Returns the waiting that such changes in all events explain. */
static double find_moving_event(struct plog_analysis *analysis, struct plog_candidate *candidate) {
    const struct plog_profile *profile = analysis->profile;
    const struct plog_step_history *history = &profile->history;
    double all = 0, most = 0;
    for (const struct plog_history_row *row = history->rows; row && row < history->rows + history->row_count; row++) {
        struct plog_stat self = plog_profile_stat(profile, row->table, row->row, METRIC_SELF);
        double mean = self.sum / history->ranks;
        double gap = is_work(profile, row->table, row->row) ? gap_in_steps(analysis, row) - (self.max - mean) : 0;
        if (gap <= least_lead * mean)
            continue;
        all += gap;
        if (gap > most) {
            most = gap;
            blame(candidate, profile, row->table, row->row);
            candidate->found = self.max + gap;
            candidate->usual = mean;
        }
    }
    return all;
}

/* A collective knows what its last rank ran beyond the others. For messages, the busiest function is the best guess. */
static void find_moving_function(const struct plog_analysis *analysis, struct plog_candidate *candidate) {
    const struct plog_profile *profile = analysis->profile;
    plog_find_waiting(analysis, candidate);
    int detail = candidate->site == PLOG_ABSENT ? PLOG_ABSENT
                                                : plog_profile_at(profile, PLOG_TABLE_SITES, candidate->site)->detail;
    struct plog_fields last = plog_fields_split(plog_profile_text(profile, detail));
    const char *name = plog_list_take(&last.text[PLOG_LAST_FUNCTIONS]);
    struct plog_search search = {PLOG_PARTS, .name = name ? plog_first_field_hash(name) : 0};
    candidate->function = name ? plog_find_function(profile, search).row : PLOG_ABSENT;
    if (candidate->function == PLOG_ABSENT && candidate->event == PLOG_ABSENT) {
        candidate->function = plog_find_function(profile, (struct plog_search){.part = PLOG_PARTS}).row;
        candidate->other_count = 1;
    }
    plog_buffer_free(&last.storage);
}

/* Ranks that write one after the other wait for that output, and would not without it. */
static bool joins_output(struct plog_analysis *analysis, const struct plog_candidate *moving) {
    for (struct plog_candidate *output = analysis->candidates; output < analysis->candidates + analysis->count;
         output++)
        if (output->rule == &plog_rule_output && output->function != PLOG_ABSENT && moving->function != PLOG_ABSENT &&
            plog_fields_start_alike(plog_profile_row_name(analysis->profile, PLOG_TABLE_OWN_TIME, output->function),
                                    plog_profile_row_name(analysis->profile, PLOG_TABLE_OWN_TIME, moving->function))) {
            double waiting = fmin(moving->cost, output->cost * (analysis->profile->ranks - 1));
            if (waiting < moving->cost / 2)
                return false;
            output->cost += waiting;
            output->waiting += waiting;
            analysis->waiting -= waiting;
            return true;
        }
    return false;
}

static void detect(struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    if (profile->ranks == 1)
        return;
    struct plog_candidate moving = plog_candidate_new(analysis, PLOG_ABSENT);
    double in_steps = find_moving_event(analysis, &moving), lead = analysis->lead;
    moving.kind = moving_kind;
    moving.part = PLOG_PART_MPI_WAIT;
    moving.cost = fmin(analysis->waiting - lead, plog_profile_has_mpi_time(profile) ? INFINITY : in_steps);
    if (in_steps < moving.cost / 3) {
        moving.event = moving.stage = PLOG_ABSENT;
        moving.usual = 0;
    }
    bool is_evident = moving.usual > 0 && moving.found > (1 + beyond_jitter) * moving.usual;
    double least = (is_evident ? 1 : moving_factor) * analysis->min_cost;
    if (lead >= moving.cost || lead + moving.cost < least)
        add_steady(analysis);
    else
        moving.cost += lead;
    moving.waiting = moving.cost;
    if (moving.cost < least)
        return;
    find_moving_function(analysis, &moving);
    if (!joins_output(analysis, &moving))
        plog_candidate_add(analysis, &moving);
}

static const char *describe_moving(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    plog_buffer_add_text(sentence->text, "The ranks take turns to be slow");
    if (*sentence->subject)
        plog_buffer_format(sentence->text, "%s in %s", candidate->other_count ? ", perhaps" : "", sentence->subject);
    if (candidate->usual > 0)
        plog_buffer_format(sentence->text, ", and a step's slowest takes %s times the mean",
                           plog_cell_ratio(candidate->found, candidate->usual).text);
    plog_buffer_add_text(sentence->advice, "Share out each step's work evenly, or synchronize less often so that it "
                                           "averages out. If one rank waits for another's result, send that earlier.");
    return "Balancing it";
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    struct plog_buffer *text = sentence->text;
    if (candidate->kind == moving_kind)
        return describe_moving(candidate, sentence);
    plog_buffer_format(text, "Rank %s spends %s in %s, ", sentence->rank, plog_cell_roughly(candidate->found).text,
                       *sentence->subject ? sentence->subject : "its work");
    if (candidate->kind == steady_kind &&
        candidate->usual * sentence->analysis->profile->ranks < 1.001 * candidate->found)
        plog_buffer_add_text(text, "which no other rank runs");
    else if (candidate->kind == steady_kind)
        plog_buffer_format(text, "against a mean of %s", plog_cell_roughly(candidate->usual).text);
    else
        plog_buffer_format(text, "where the others take %s, %s", plog_cell_roughly(candidate->usual).text,
                           candidate->off_cpu ? "as it was descheduled or blocked" : "on the same work");
    if (candidate->other_count > 0)
        plog_buffer_add_text(text, ", and is slower elsewhere too");
    if (candidate->kind == steady_kind) {
        plog_buffer_format(sentence->advice, "Give rank %d less of this work, or weight the partition by it.",
                           candidate->rank);
        return "Balancing it";
    }
    plog_buffer_add_text(sentence->advice, PLOG_SLOW_HOST_ADVICE);
    return "The others' speed";
}

const struct plog_rule plog_rule_imbalance = {
    .kinds = {steady_kind, moving_kind, noise_kind}, .detect = detect, .describe = describe};
