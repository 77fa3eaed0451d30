/* Time that goes to files, or to turning numbers into text and back. */
#include "findings/rule.h"
#include "profile/breakdown.h"
#include "profile/fields.h"

#include <math.h>

static const char io_kind[] = "io", text_kind[] = "text";
static const double least_share_apart = 0.3;

static int longest_file_event(const struct plog_analysis *analysis) {
    int found = PLOG_ABSENT;
    for (int row = 0; row < analysis->profile->tables[PLOG_TABLE_EVENTS].count; row++)
        if (plog_event_stat(analysis, row, METRIC_SELF).mean > plog_event_stat(analysis, found, METRIC_SELF).mean &&
            plog_event_activity(analysis->profile, row) == PLOG_DOING_IO)
            found = row;
    return found;
}

static struct plog_candidate candidate_for(const struct plog_analysis *analysis, enum plog_time_part part,
                                           struct plog_stat time) {
    const struct plog_profile *profile = analysis->profile;
    struct plog_culprit function = plog_find_function(profile, (struct plog_search){.part = part});
    int event = part == PLOG_PART_IO ? longest_file_event(analysis) : PLOG_ABSENT;
    bool is_event = plog_event_stat(analysis, event, METRIC_SELF).mean > fmax(function.mean, time.mean / 4);
    struct plog_candidate candidate = plog_candidate_new(analysis, is_event ? event : PLOG_ABSENT);
    candidate.kind = part == PLOG_PART_IO ? io_kind : text_kind;
    candidate.part = part;
    candidate.function = !is_event || function.mean > time.mean / 2 ? function.row : PLOG_ABSENT;
    candidate.rank = time.max > 1.5 * time.mean ? time.max_rank : PLOG_ABSENT;
    candidate.found = candidate.rank == PLOG_ABSENT ? time.mean : time.max;
    int file = plog_largest_row(profile, PLOG_TABLE_FILES, PLOG_SAMPLED_SECONDS);
    if (part == PLOG_PART_IO &&
        plog_profile_stat(profile, PLOG_TABLE_FILES, file, (enum plog_metric)PLOG_SAMPLED_SECONDS).max > time.max / 3)
        candidate.file = file;
    return candidate;
}

/* Without them the run would be as long as the most other work on any rank, so a rank that writes in time which it has
 * to spare costs nothing. Writing text in binary also saves the writing of those bytes, so the lesser part goes with
 * the greater unless it is a large share of the two. */
static void detect(struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    struct plog_stat files = plog_run_stat(analysis, METRIC_FILE_TIME),
                     text = plog_breakdown_part(profile, PLOG_PART_TEXT);
    struct plog_stat rest = plog_run_stat(analysis, METRIC_WORK_LESS_OUTPUT);
    double saved = analysis->work.max - rest.max;
    double least =
        analysis->min_cost + (plog_profile_is_sampled(profile) ? plog_profile_sampling_error(profile, saved) : 0);
    if (saved < least)
        return;
    bool is_text = text.max > files.max;
    struct plog_candidate greater =
        candidate_for(analysis, is_text ? PLOG_PART_TEXT : PLOG_PART_IO, is_text ? text : files);
    struct plog_candidate lesser =
        candidate_for(analysis, is_text ? PLOG_PART_IO : PLOG_PART_TEXT, is_text ? files : text);
    double waiting = fmax(saved - files.mean - text.mean, 0),
           share = fmin(files.max, text.max) / (files.max + text.max);
    share = share >= least_share_apart && share * saved >= least ? share : 0;
    greater.cost = (1 - share) * saved;
    greater.waiting = (1 - share) * waiting;
    lesser.cost = share * saved;
    lesser.waiting = share * waiting;
    plog_candidate_add(analysis, &greater);
    plog_candidate_add(analysis, &lesser);
    analysis->work = rest;
    analysis->lead = fmin(rest.max - rest.mean, analysis->waiting);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    const struct plog_profile *profile = sentence->analysis->profile;
    bool is_one_rank = candidate->rank != PLOG_ABSENT;
    plog_buffer_format(sentence->text, "%s%s spends %s %s",
                       is_one_rank          ? "Rank "
                       : profile->ranks > 1 ? "The mean rank"
                                            : "The program",
                       sentence->rank, plog_cell_roughly(candidate->found).text,
                       candidate->kind == text_kind ? "formatting or parsing numbers" : "in file calls");
    if (*sentence->subject)
        plog_buffer_format(sentence->text, ", most of all in %s", sentence->subject);
    if (candidate->file != PLOG_ABSENT)
        plog_buffer_format(sentence->text, ", on %s",
                           plog_profile_row_name(profile, PLOG_TABLE_FILES, candidate->file));
    plog_buffer_add_text(sentence->advice,
                         candidate->kind == text_kind
                             ? "Use a binary format, or write less often."
                             : "Read and write less, or in fewer and larger calls, and flush or sync less often.");
    if (is_one_rank)
        plog_buffer_add_text(sentence->advice, " Or let every rank handle its own part.");
    return candidate->kind == text_kind ? "Doing without text" : "Doing without them";
}

const struct plog_rule plog_rule_output = {.kinds = {io_kind, text_kind}, .detect = detect, .describe = describe};
