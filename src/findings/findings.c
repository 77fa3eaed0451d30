/* Runs the rules, ranks their candidates by cost, and puts the costliest into words. */
#include "findings/rule.h"
#include "profile/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No finding costs less than this share of the run. */
static const double min_share = 0.05;
/* Chance delays add up to about the square root of this times the run's time, which matters in runs under 2 s. */
static const double chance_seconds = 0.005;

static const struct plog_rule *const rules[] = {
#define PLOG_RULE(name) &plog_rule_##name,
#include "findings/rules/list.def"
#undef PLOG_RULE
};

static const char hang[] = "hang";

void plog_findings_declare_hang(struct plog_profile *profile, const struct plog_buffer *text, double seconds, int rank,
                                const char *function) {
    profile->incomplete |= text->failed;
    profile->finding_count = 1;
    profile->findings[0] = (struct plog_finding){
        .kind = hang,
        .cost = fmin(seconds, plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean),
        .text = plog_profile_repaired_name(profile, plog_buffer_text(text)),
        .advice = plog_profile_name(
            profile, "Make the calls that it names match, or find what holds up the rank that the others wait for."),
        .site = PLOG_ABSENT,
        .file = PLOG_ABSENT,
        .stage = PLOG_ABSENT,
        .event = PLOG_ABSENT,
        .function = function ? plog_profile_name(profile, function) : PLOG_ABSENT,
        .host = PLOG_ABSENT,
        .rank = rank,
        .thread = PLOG_ABSENT,
        .step = PLOG_ABSENT};
    plog_verdict_make(profile, NULL, NULL, 0);
}

const char *plog_finding_kind_named(const char *name) {
    if (strcmp(name, hang) == 0)
        return hang;
    for (int rule = 0; rule < PLOG_COUNT_OF(rules); rule++)
        for (int at = 0; at < PLOG_MAX_RULE_KINDS && rules[rule]->kinds[at]; at++)
            if (strcmp(rules[rule]->kinds[at], name) == 0)
                return rules[rule]->kinds[at];
    return NULL;
}

bool plog_finding_is_visible(const struct plog_profile *profile, const struct plog_finding *finding) {
    int stage = plog_profile_find(profile, PLOG_TABLE_STAGES, PLOG_ABSENT, plog_profile_text(profile, finding->stage));
    return stage == PLOG_ABSENT || plog_profile_stage_is_visible(profile, stage);
}

/* An event's stage is named only if the event also ran in another stage. */
static void add_event_name(struct plog_buffer *subject, const struct plog_profile *profile, int event) {
    const struct plog_table *events = &profile->tables[PLOG_TABLE_EVENTS];
    int stages = 0;
    for (int row = 0; row < events->count; row++)
        stages += events->rows[row].name == events->rows[event].name;
    plog_buffer_format(subject, "\"%s\"", plog_profile_row_name(profile, PLOG_TABLE_EVENTS, event));
    if (stages > 1)
        plog_buffer_format(subject, " (%s)",
                           plog_profile_row_name(profile, PLOG_TABLE_STAGES, events->rows[event].owner));
}

static void name_subject(struct plog_buffer *subject, const struct plog_profile *profile,
                         const struct plog_candidate *candidate) {
    if (candidate->event != PLOG_ABSENT)
        add_event_name(subject, profile, candidate->event);
    if (candidate->function != PLOG_ABSENT) {
        plog_buffer_add_text(subject, candidate->event != PLOG_ABSENT ? ", mostly in " : "");
        plog_add_function_name(subject, profile, candidate->function_table, candidate->function);
    }
    if (subject->size == 0 && candidate->stage != PLOG_ABSENT)
        plog_buffer_format(subject, "\"%s\" outside MPI and events",
                           plog_profile_row_name(profile, PLOG_TABLE_STAGES, candidate->stage));
}

static void add_waiting(struct plog_buffer *text, const struct plog_profile *profile,
                        const struct plog_candidate *candidate) {
    if (candidate->site == PLOG_ABSENT && candidate->wait_event == PLOG_ABSENT)
        return;
    struct plog_stat wait =
        candidate->site != PLOG_ABSENT
            ? plog_profile_stat(profile, PLOG_TABLE_SITES, candidate->site, (enum plog_metric)PLOG_SITE_WAIT)
            : plog_profile_stat(profile, PLOG_TABLE_EVENTS, candidate->wait_event, METRIC_SELF);
    if (candidate->rank == PLOG_ABSENT || wait.max_rank == candidate->rank || wait.max < 0.7 * wait.sum)
        plog_buffer_format(text, ", while the other rank%s in ", profile->ranks == 2 ? " waits" : "s wait");
    else
        plog_buffer_format(text, ", while rank %d waits in ", wait.max_rank);
    if (candidate->site != PLOG_ABSENT)
        plog_add_site_name(text, profile, candidate->site);
    else
        add_event_name(text, profile, candidate->wait_event);
}

/* Frees the text. */
static int kept_name(struct plog_profile *profile, struct plog_buffer *text) {
    int name = text->size > 0 ? plog_profile_repaired_name(profile, plog_buffer_text(text)) : PLOG_ABSENT;
    profile->incomplete |= text->failed;
    plog_buffer_free(text);
    return name;
}

static int name_of(struct plog_profile *profile, enum plog_table_id table, int row) {
    struct plog_buffer name = {0};
    if (row == PLOG_ABSENT)
        return PLOG_ABSENT;
    struct plog_fields fields = plog_profile_fields(profile, table, row);
    if (table == PLOG_TABLE_SITES)
        plog_add_site_name(&name, profile, row);
    else
        plog_buffer_add_text(&name, fields.text[0]);
    name.failed |= fields.storage.failed;
    plog_buffer_free(&fields.storage);
    return kept_name(profile, &name);
}

/* Returns what the cure would save. */
static double publish(struct plog_profile *profile, struct plog_analysis *analysis, struct plog_candidate *candidate) {
    static struct plog_whereabouts nowhere; /* If it were const, its zeros would be in the file. */
    const struct plog_whereabouts *place =
        candidate->rank == PLOG_ABSENT ? &nowhere : plog_locate(analysis, candidate->rank);
    struct plog_buffer subject = {0}, rank = {0}, text = {0}, advice = {0};
    bool others_wait = profile->ranks > 1 && candidate->waiting > candidate->cost / 5 &&
                       candidate->part != PLOG_PART_MPI_TRANSFER && candidate->rule != &plog_rule_polling;
    if (others_wait)
        plog_find_waiting(analysis, candidate);
    name_subject(&subject, profile, candidate);
    if (candidate->rank != PLOG_ABSENT)
        plog_buffer_format(&rank, *place->host ? "%d (%s)" : "%d%s", candidate->rank, place->host);
    const char *cure =
        candidate->rule->describe(candidate, &(struct plog_sentence){analysis, plog_buffer_text(&subject),
                                                                     plog_buffer_text(&rank), place, &text, &advice});
    if (others_wait)
        add_waiting(&text, profile, candidate);
    plog_buffer_add_text(&text, ".");
    if (cure)
        plog_buffer_format(&text, " %s would save about %s (%.0f%%).", cure, plog_cell_roughly(candidate->cost).text,
                           100 * candidate->cost / analysis->run_time);
    text.failed |= subject.failed || rank.failed;
    plog_buffer_free(&subject);
    plog_buffer_free(&rank);
    struct plog_finding *finding = &profile->findings[profile->finding_count++];
    *finding = (struct plog_finding){candidate->kind, candidate->cost, .rank = candidate->rank,
                                     .thread = candidate->thread, .step = candidate->step};
    finding->text = kept_name(profile, &text);
    finding->advice = kept_name(profile, &advice);
    finding->stage = name_of(profile, PLOG_TABLE_STAGES, candidate->stage);
    finding->event = name_of(profile, PLOG_TABLE_EVENTS, candidate->event);
    finding->function = name_of(profile, candidate->function_table, candidate->function);
    finding->site = name_of(profile, PLOG_TABLE_SITES, candidate->site);
    finding->file = name_of(profile, PLOG_TABLE_FILES, candidate->file);
    finding->host = *place->host ? plog_profile_repaired_name(profile, place->host) : PLOG_ABSENT;
    return cure ? candidate->cost : 0;
}

static int compare_costs(const void *first, const void *second) {
    double one = ((const struct plog_candidate *)first)->cost, other = ((const struct plog_candidate *)second)->cost;
    return (one < other) - (one > other);
}

/* Whatever the rules have overlooked, the costs never add up to more than the run. */
static void publish_costliest(struct plog_profile *profile, struct plog_analysis *analysis) {
    const struct plog_candidate *first = NULL;
    double left = analysis->run_time, saving = 0;
    qsort(analysis->candidates, (size_t)analysis->count, sizeof *analysis->candidates, compare_costs);
    for (int at = 0; at < analysis->count && at < PLOG_MAX_FINDINGS; at++) {
        struct plog_candidate *candidate = &analysis->candidates[at];
        candidate->cost = fmin(candidate->cost, left);
        left -= candidate->cost;
        if (candidate->cost < analysis->min_cost)
            break;
        double saved = publish(profile, analysis, candidate);
        if (!plog_finding_is_visible(profile, &profile->findings[at]))
            continue;
        first = first ? first : candidate;
        saving += saved;
    }
    plog_verdict_make(profile, analysis, first, saving);
}

void plog_findings_make(struct plog_profile *profile, plog_rank_locator *locate, void *context) {
    struct plog_analysis analysis = {
        .profile = profile, .locate = locate, .context = context, .located_rank = PLOG_ABSENT};
    analysis.run_time = plog_run_stat(&analysis, METRIC_TIME).max - plog_run_stat(&analysis, METRIC_PAUSED).min;
    if (analysis.run_time <= 0 || profile->incomplete || profile->finding_count > 0)
        return;
    analysis.min_cost = fmax(min_share * analysis.run_time, sqrt(chance_seconds * analysis.run_time));
    analysis.work = plog_run_stat(&analysis, METRIC_OWN_WORK);
    analysis.lead = analysis.work.max - analysis.work.mean;
    double idle = analysis.run_time - analysis.work.mean;
    analysis.waiting = fmax(idle - plog_run_stat(&analysis, METRIC_MOVING_DATA).mean, analysis.lead);
    analysis.communication = fmin(plog_communication_time(profile, false, &(int){0}), idle);
    for (int at = 0; at < PLOG_COUNT_OF(rules); at++) {
        analysis.rule = rules[at];
        analysis.rule->detect(&analysis);
    }
    publish_costliest(profile, &analysis);
}
