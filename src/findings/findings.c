/* Runs the rules, ranks their candidates by cost, and puts the costliest into words. */
#include "findings/rule.h"
#include "profile/fields.h"

#include <math.h>
#include <string.h>

/* No finding costs less than this share of the run. */
static const double min_share = 0.02;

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
    profile->findings[0] =
        (struct plog_finding){.kind = hang,
                              .cost = fmin(seconds, plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean),
                              .text = plog_profile_repaired_name(profile, plog_buffer_text(text)),
                              .stage = PLOG_ABSENT,
                              .event = PLOG_ABSENT,
                              .function = function ? plog_profile_name(profile, function) : PLOG_ABSENT,
                              .host = PLOG_ABSENT,
                              .rank = rank,
                              .thread = PLOG_ABSENT,
                              .step = PLOG_ABSENT};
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

struct plog_whereabouts plog_profile_whereabouts(const struct plog_profile *profile) {
    struct plog_whereabouts place = {"", "", ""};
    (void)snprintf(place.host, sizeof place.host, "%s", plog_profile_metadata_text(profile, PLOG_METADATA_HOST));
    (void)snprintf(place.binding, sizeof place.binding, "%s",
                   plog_profile_metadata_text(profile, PLOG_METADATA_BINDING));
    if (profile->tables[PLOG_TABLE_PLACEMENTS].count > 0)
        (void)snprintf(place.placement, sizeof place.placement, "%s",
                       plog_profile_row_name(profile, PLOG_TABLE_PLACEMENTS, 0));
    return place;
}

/* An event's stage is named only if the event also ran in another stage. */
static void name_subject(const struct plog_profile *profile, const struct plog_candidate *candidate,
                         struct plog_buffer *subject) {
    if (candidate->stage == PLOG_ABSENT)
        return;
    const char *stage = plog_profile_row_name(profile, PLOG_TABLE_STAGES, candidate->stage);
    if (candidate->event == PLOG_ABSENT) {
        plog_buffer_format(subject, "\"%s\" outside MPI and events", stage);
        return;
    }
    const struct plog_table *events = &profile->tables[PLOG_TABLE_EVENTS];
    int stages = 0;
    for (int row = 0; row < events->count; row++)
        stages += events->rows[row].name == events->rows[candidate->event].name;
    plog_buffer_format(subject, "\"%s\"", plog_profile_row_name(profile, PLOG_TABLE_EVENTS, candidate->event));
    if (stages > 1)
        plog_buffer_format(subject, " (%s)", stage);
}

static void write_sentence(const struct plog_analysis *analysis, const struct plog_candidate *candidate,
                           const struct plog_whereabouts *place, struct plog_buffer *text) {
    const struct plog_rule *rule = candidate->rule;
    struct plog_buffer subject = {0}, rank = {0};
    name_subject(analysis->profile, candidate, &subject);
    if (candidate->rank != PLOG_ABSENT)
        plog_buffer_format(&rank, *place->host ? "%d (%s)" : "%d%s", candidate->rank, place->host);
    rule->describe(candidate, &(struct plog_sentence){analysis, plog_buffer_text(&subject), plog_buffer_text(&rank),
                                                      place->binding, place->placement, text});
    if (candidate->waiting != PLOG_ABSENT)
        plog_buffer_format(text, ", while the other ranks wait in \"%s\"",
                           plog_profile_row_name(analysis->profile, PLOG_TABLE_EVENTS, candidate->waiting));
    plog_buffer_format(text, "; %s %s.", rule->cost_phrase ? rule->cost_phrase : "this costs",
                       plog_cell_seconds(candidate->cost).text);
    text->failed |= subject.failed || rank.failed;
    plog_buffer_free(&subject);
    plog_buffer_free(&rank);
}

static int name_of(const struct plog_profile *profile, enum plog_table_id table, int row) {
    return row == PLOG_ABSENT ? PLOG_ABSENT : plog_profile_at(profile, table, row)->name;
}

static int function_name(struct plog_profile *profile, const struct plog_candidate *candidate) {
    if (candidate->function == PLOG_ABSENT)
        return PLOG_ABSENT;
    struct plog_fields fields = plog_profile_fields(profile, candidate->function_table, candidate->function);
    int name = plog_profile_name(profile, fields.text[0]);
    profile->incomplete |= fields.storage.failed;
    plog_buffer_free(&fields.storage);
    return name;
}

static void publish(struct plog_profile *profile, const struct plog_analysis *analysis,
                    const struct plog_candidate *candidate, const struct plog_whereabouts *place) {
    struct plog_buffer text = {0};
    write_sentence(analysis, candidate, place, &text);
    profile->incomplete |= text.failed;
    profile->findings[profile->finding_count++] =
        (struct plog_finding){.kind = candidate->kind,
                              .cost = candidate->cost,
                              .text = plog_profile_repaired_name(profile, plog_buffer_text(&text)),
                              .stage = name_of(profile, PLOG_TABLE_STAGES, candidate->stage),
                              .event = name_of(profile, PLOG_TABLE_EVENTS, candidate->event),
                              .function = function_name(profile, candidate),
                              .thread = candidate->thread,
                              .host = *place->host ? plog_profile_repaired_name(profile, place->host) : PLOG_ABSENT,
                              .rank = candidate->rank,
                              .step = candidate->step};
    plog_buffer_free(&text);
}

void plog_findings_make(struct plog_profile *profile, plog_rank_locator *locate, void *context) {
    double run_time = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean;
    struct plog_analysis analysis = {.profile = profile, .run_time = run_time, .min_cost = min_share * run_time};
    if (run_time <= 0 || profile->incomplete || profile->finding_count > 0)
        return;
    for (int at = 0; at < PLOG_COUNT_OF(rules); at++) {
        analysis.rule = rules[at];
        analysis.rule->detect(&analysis);
    }
    while (analysis.count > 0 && profile->finding_count < PLOG_MAX_FINDINGS) {
        struct plog_candidate *costliest = analysis.candidates;
        for (int at = 1; at < analysis.count; at++)
            if (analysis.candidates[at].cost > costliest->cost)
                costliest = &analysis.candidates[at];
        if (costliest->cost < analysis.min_cost)
            return;
        struct plog_whereabouts place = {"", "", ""};
        if (costliest->rank != PLOG_ABSENT)
            place = locate(context, costliest->rank);
        publish(profile, &analysis, costliest, &place);
        costliest->cost = 0;
    }
}
