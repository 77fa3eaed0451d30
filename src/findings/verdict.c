/* The verdict: what bounds the run, or else that PLog could not see it. */
#include "findings/rule.h"
#include "profile/breakdown.h"
#include "profile/efficiency.h"
#include "profile/fields.h"

#include <math.h>
#include <string.h>

/* A finding that costs this share of the run is what bounds it. */
static const double bounding_share = 0.15;
/* A run is not called healthy if less of it than this is work. */
static const double healthy_share = 0.75;

static const struct wording {
    const char *bound, *time; /* They follow "bound by", and "of the run is". */
} wordings[PLOG_PARTS] = {[PLOG_PART_COMPUTE] = {"computing", "computing"},
                          [PLOG_PART_TEXT] = {"text conversion", "formatting or parsing numbers"},
                          [PLOG_PART_IO] = {"file I/O", "file calls"},
                          [PLOG_PART_MPI_WAIT] = {"load imbalance", "waiting in MPI"},
                          [PLOG_PART_MPI_TRANSFER] = {"communication", "communication"},
                          [PLOG_PART_THREADS_WAIT] = {"its threads", "its first thread's wait for the others"},
                          [PLOG_PART_GPU_WAIT] = {"the GPU", "waiting for the GPU"},
                          [PLOG_PART_BLOCKED] = {"sleeping", "sleep"},
                          [PLOG_PART_DESCHEDULED] = {"a lack of CPUs", "waiting for a CPU"}};

static double percent(const struct plog_analysis *analysis, double seconds) {
    return fmin(100 * seconds / analysis->run_time, 100);
}

static enum plog_time_part largest_part(const struct plog_analysis *analysis, double *seconds) {
    const struct plog_profile *profile = analysis->profile;
    double parts[PLOG_PARTS] = {0};
    enum plog_time_part largest = 0;
    parts[PLOG_PART_IO] = plog_run_stat(analysis, METRIC_FILE_TIME).mean;
    parts[PLOG_PART_MPI_TRANSFER] = plog_communication_time(profile, false, &(int){0});
    parts[PLOG_PART_DESCHEDULED] = plog_run_stat(analysis, METRIC_WITHOUT_CPU).mean;
    parts[PLOG_PART_COMPUTE] = plog_run_stat(analysis, METRIC_WORK_LESS_OUTPUT).mean;
    for (enum plog_time_part part = 0; part < PLOG_PARTS; part++) {
        parts[part] = plog_profile_is_sampled(profile) ? plog_breakdown_part(profile, part).mean : parts[part];
        largest = parts[part] > parts[largest] ? part : largest;
    }
    *seconds = parts[largest];
    return largest;
}

/* Returns false if PLog saw enough. Otherwise it says what is missing, and what would show it. */
static bool add_blindness(struct plog_buffer *text, const struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    double seen = 0;
    for (int row = 0; row < profile->tables[PLOG_TABLE_EVENTS].count; row++)
        seen += plog_event_stat(analysis, row, METRIC_SELF).mean;
    double unseen = analysis->run_time - seen;
    struct plog_search unsampled = {PLOG_PARTS, .name = plog_first_field_hash(PLOG_NOT_SAMPLED)};
    if (plog_profile_is_sampled(profile))
        unseen = fmin(unseen, plog_find_function(profile, unsampled).mean);
    if (analysis->min_cost > analysis->run_time / 3)
        plog_buffer_add_text(text, "The run is too short to judge. Give it a second or more of work.");
    else if (unseen > analysis->run_time / 2)
        plog_buffer_format(text, "PLog could not see what %.0f%% of the run is spent on. %s", percent(analysis, unseen),
                           plog_profile_is_sampled(profile)
                               ? "The program blocks the sampler's signal, so mark that code with events."
                               : "Sampling would show it: use -log_sample, or plogperf run without --basic.");
    else if (profile->ranks > 1 && !plog_sees_mpi(profile) && plog_communication_time(profile, false, &(int){0}) == 0)
        plog_buffer_add_text(text, "PLog could not see whether ranks wait for each other. Start the program with "
                                   "plogperf run, or link plogperf-mpi.");
    return text->size > 0;
}

static int longest_event(const struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    int found = PLOG_ABSENT;
    for (int row = 0; row < profile->tables[PLOG_TABLE_EVENTS].count; row++)
        if (plog_event_stat(analysis, row, METRIC_SELF).mean > plog_event_stat(analysis, found, METRIC_SELF).mean &&
            plog_event_activity(profile, row) == PLOG_COMPUTING &&
            plog_profile_stage_is_visible(profile, plog_profile_at(profile, PLOG_TABLE_EVENTS, row)->owner))
            found = row;
    return found;
}

static void add_largest_place(struct plog_buffer *text, const struct plog_analysis *analysis, enum plog_time_part part,
                              double whole) {
    const struct plog_profile *profile = analysis->profile;
    struct plog_culprit function = plog_find_function(profile, (struct plog_search){.part = part});
    int event = part == PLOG_PART_COMPUTE ? longest_event(analysis) : PLOG_ABSENT;
    if (function.row != PLOG_ABSENT) {
        plog_buffer_format(text, ", and %.0f%% is in ", percent(analysis, fmin(function.mean, whole)));
        plog_add_function_name(text, profile, PLOG_TABLE_OWN_TIME, function.row);
    } else if (event != PLOG_ABSENT) {
        plog_buffer_format(text, ", and %.0f%% is in \"%s\"",
                           percent(analysis, fmin(plog_event_stat(analysis, event, METRIC_SELF).mean, whole)),
                           plog_profile_row_name(profile, PLOG_TABLE_EVENTS, event));
    }
}

/* The parallel efficiency takes a rank that sleeps between polls for a busy one, and would contradict the verdict. */
static void add_efficiencies(struct plog_buffer *text, const struct plog_analysis *analysis,
                             const struct plog_candidate *first) {
    const struct plog_profile *profile = analysis->profile;
    double values[PLOG_EFFICIENCIES], waiting = first && first->part == PLOG_PART_MPI_WAIT ? first->cost : 0;
    if (profile->ranks > 1 && plog_profile_efficiencies(profile, PLOG_ABSENT, values) &&
        1 - values[PLOG_PARALLEL] >= waiting / analysis->run_time / 2)
        plog_buffer_format(text, " Parallel efficiency %.0f%%.", 100 * values[PLOG_PARALLEL]);
    if (plog_openmp_stat(profile, PLOG_OPENMP_AVAILABLE).sum > 0)
        plog_buffer_format(text, " Thread efficiency %.0f%%.", 100 * plog_thread_efficiency(profile));
}

static void add_main_cause(struct plog_buffer *text, const struct plog_analysis *analysis,
                           const struct plog_candidate *first) {
    double seconds = plog_breakdown_part(analysis->profile, first->part).mean;
    const char *cause = first->rule == &plog_rule_polling ? "polling" : wordings[first->part].bound;
    /* The breakdown has a cause that is one rank's, or one thread's, partly under other names. */
    if (seconds >= 0.8 * first->cost && first->rule != &plog_rule_polling)
        plog_buffer_format(text, "Bound by %s: %.0f%% of the run is %s.", cause, percent(analysis, seconds),
                           wordings[first->part].time);
    else
        plog_buffer_format(text, "Bound by %s, at a cost of %.0f%% of the run.", cause, percent(analysis, first->cost));
}

/* Returns PLOG_PARTS if the bound is unknown. */
static enum plog_time_part add_bound(struct plog_buffer *text, const struct plog_analysis *analysis,
                                     const struct plog_candidate *first, double saving) {
    if (first && first->part != PLOG_PARTS && first->cost >= bounding_share * analysis->run_time) {
        add_main_cause(text, analysis, first);
        return first->part;
    }
    if (add_blindness(text, analysis))
        return PLOG_PARTS;
    double seconds;
    enum plog_time_part part = largest_part(analysis, &seconds);
    bool is_healthy = !first && analysis->work.mean >= healthy_share * analysis->run_time && part != PLOG_PART_BLOCKED;
    plog_buffer_format(text, "%sBound by %s: %.0f%% of the run is %s", is_healthy ? "Healthy. " : "",
                       part == PLOG_PART_MPI_WAIT ? "other ranks" : wordings[part].bound, percent(analysis, seconds),
                       part == PLOG_PART_COMPUTE ? "the program's own work" : wordings[part].time);
    add_largest_place(text, analysis, part, seconds);
    plog_buffer_add_text(text, ".");
    struct plog_stat ranks = plog_run_stat(analysis, METRIC_HOST_RANKS),
                     cpus = plog_run_stat(analysis, METRIC_HOST_CPUS);
    /* The ranks may share so well that it is no finding, but every time in the report is stretched. */
    if (!first && ranks.max > cpus.max && plog_run_stat(analysis, METRIC_CORE_WAIT).max >= analysis->min_cost)
        plog_buffer_format(text, " %.0f ranks share %.0f CPU%s, and %.0f rank%s would be no slower.", ranks.max,
                           cpus.max, plog_plural(cpus.max), cpus.max, plog_plural(cpus.max));
    else if (saving > 0)
        plog_buffer_format(text, " The advice below would save about %.0f%%.", percent(analysis, saving));
    else if (!first && part == PLOG_PART_BLOCKED)
        plog_buffer_add_text(text, " See whether the program needs to wait there.");
    else if (!first && !is_healthy)
        plog_buffer_add_text(text, " PLog found no one cause that is worth curing.");
    return part;
}

void plog_verdict_make(struct plog_profile *profile, const struct plog_analysis *analysis,
                       const struct plog_candidate *first, double saving) {
    struct plog_buffer text = {0};
    enum plog_time_part part = PLOG_PART_MPI_WAIT;
    if (analysis) {
        part = add_bound(&text, analysis, first, saving);
        add_efficiencies(&text, analysis, first);
    } else {
        plog_buffer_add_text(&text, "The job hangs in MPI.");
    }
    profile->verdict = (struct plog_verdict){
        true,
        plog_profile_name(profile, part == PLOG_PARTS
                                       ? "unknown"
                                       : plog_column_info(PLOG_TABLE_BREAKDOWN, (enum plog_metric)part)->key),
        plog_profile_repaired_name(profile, plog_buffer_text(&text))};
    profile->incomplete |= text.failed;
    plog_buffer_free(&text);
}
