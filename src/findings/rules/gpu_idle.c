/* A GPU that is used, but is idle for most of the time loop, or of the run if there are no steps. */
#include "findings/rule.h"
#include "profile/derive.h"
#include "schema/kinds.h"

static const double max_idle_share = 0.5;

static bool is_gpu_work(PLogKind kind) {
    return plog_kind_info(kind)->group == PLOG_GROUP_GPU && kind != PLOG_KIND_GPU_ALLOC;
}

static double gpu_time_without_steps(const struct plog_analysis *analysis) {
    double time = plog_run_stat(analysis, METRIC_GPU_TIME).max;
    double on_host = 0;
    for (int row = 0; row < analysis->profile->tables[PLOG_TABLE_EVENTS].count; row++)
        if (is_gpu_work(plog_profile_at(analysis->profile, PLOG_TABLE_EVENTS, row)->kind))
            on_host += plog_event_stat(analysis, row, METRIC_SELF).max;
    return time > 0 ? time : on_host;
}

/* Judges the busiest rank's GPU, since any further idle time on the others is an imbalance. */
static void detect(struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    struct plog_candidate candidate = plog_candidate_new(analysis, PLOG_ABSENT);
    candidate.found = gpu_time_without_steps(analysis);
    candidate.usual = analysis->run_time;
    if (candidate.found == 0)
        return;
    if (profile->stepping.ranks > 0) {
        candidate.found = 0;
        candidate.usual = plog_profile_stat(profile, PLOG_TABLE_SECTIONS, PLOG_SECTION_LOOP, METRIC_TIME).max;
        for (PLogKind kind = 0; plog_kind_info(kind); kind++)
            if (is_gpu_work(kind))
                candidate.found += plog_profile_kind_stat(profile, PLOG_SECTION_LOOP, kind, METRIC_TIME).max +
                                   plog_profile_kind_stat(profile, PLOG_SECTION_LOOP, kind, METRIC_GPU_TIME).max;
    }
    candidate.cost = candidate.usual - candidate.found - plog_claimed(analysis, NULL);
    if (candidate.cost > max_idle_share * candidate.usual)
        plog_candidate_add(analysis, &candidate);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    plog_buffer_format(sentence->text, "The GPU is busy for only %s of the %s",
                       plog_cell_share(candidate->found, candidate->usual).text,
                       sentence->analysis->profile->stepping.ranks ? "time loop" : "run");
    plog_buffer_add_text(sentence->advice, "Port the costliest work on the host, or overlap it with kernels.");
    return "At best, keeping it busy";
}

const struct plog_rule plog_rule_gpu_idle = {.kinds = {"gpu_idle"}, .detect = detect, .describe = describe};
