#include "runtime/report.h"

#include "base/own_stack.h"
#include "base/warnings.h"
#include "collect/collector.h"
#include "comm/comm.h"
#include "comm/gather.h"
#include "device/machine.h"
#include "profile/pack.h"
#include "runtime/network.h"
#include "runtime/outputs.h"
#include "runtime/petsc.h"
#include "runtime/run.h"
#include "view/deliver.h"

struct request {
    const struct plog_outputs *outputs;
    FILE *stream;
    int64_t reading; /* The clock reading at which the final report is taken. */
    bool final;
    PLogErr result;
};

/* What the ranks agree on before each report. Each member is ORed over the ranks, though most are set only by rank
 * 0. */
struct plan {
    bool some_are_viewing, root_is_final, metrics, ranks, sections, tree, bands;
    bool agrees[PLOG_MAX_COLLECTORS]; /* Indexed like plog_collectors. */
};

static struct plan make_plan(const struct request *request) {
    bool is_root = plog_comm_rank() == 0;
    bool writes = is_root && request->outputs->count > 0 && !plog_run_option("disable")->plain.on;
    struct plog_needs needs = plog_outputs_needs(request->outputs, plog_run_option("per_rank")->plain.on);
    struct plan plan = {.some_are_viewing = !request->final,
                        .root_is_final = is_root && request->final,
                        .metrics = writes,
                        .ranks = writes && needs.ranks,
                        .sections = writes && needs.sections,
                        .tree = writes && needs.tree,
                        .bands = writes && needs.bands};
    for (int at = 0; plog_collectors[at]; at++)
        plan.agrees[at] = plog_collectors[at]->wants_to_agree && plog_collectors[at]->wants_to_agree();
    bool awaits = request->final && plog_comm_joined();
    if (awaits)
        plog_run.awaits_ranks = plog_machine_thread_id();
    plog_comm_any(&plan, sizeof plan);
    if (awaits)
        plog_run.awaits_ranks = 0;
    return plan;
}

static void print_unprinted_warnings(const struct plog_profile *profile) {
    for (int row = 0; row < profile->tables[PLOG_TABLE_WARNINGS].count; row++) {
        const struct plog_row *warning = plog_profile_at(profile, PLOG_TABLE_WARNINGS, row);
        /* When ranks report alone they all have the same late-finalize warning, so only rank 0 prints it. An abort is
         * the exception, because rank 0 may be killed before it can. */
        bool is_rank_0s_to_say =
            profile->first_rank != 0 && warning->owner == PLOG_ERR_LATE_FINALIZE && plog_run.ending != PLOG_BY_ABORT;
        if (!(warning->flags & PLOG_ROW_PRINTED) && !is_rank_0s_to_say)
            plog_warning_print(warning->owner, plog_profile_text(profile, warning->name),
                               plog_profile_text(profile, warning->detail), warning->first_rank);
    }
}

static bool each_rank(const void *own_packed, plog_rank_visitor *visit, void *context) {
    return plog_gather_each(own_packed, visit, context);
}

static PLogErr write_outputs(const struct request *request, struct plog_profile *profile,
                             const struct plog_buffer *own_packed) {
    struct plog_path_codes codes = plog_outputs_codes();
    plog_identity_describe_run(&plog_run.identity, profile, plog_run.ending != PLOG_IN_ORDER);
    plog_identity_describe_machine(profile);
    if (codes.lone_rank >= 0)
        plog_profile_set_number(profile, PLOG_METADATA_LONE_RANK, codes.lone_rank);
    struct plog_view view = {profile, each_rank, own_packed, .per_rank = plog_run_option("per_rank")->plain.on,
                             .threshold = plog_run_option("threshold")->plain.number};
    PLogErr error = plog_outputs_write(request->outputs, request->stream, &view, &codes);
    plog_petsc_forget_older_files();
    return error;
}

static PLogErr report(const struct request *request, struct plan plan) {
    struct plog_profile profile;
    struct plog_buffer own_packed = {0}, own_times = {0};
    plog_capture(&profile, &(struct plog_capture){.rank = plog_run.rank,
                                                  .reading = request->reading,
                                                  .reads_clock = !request->final,
                                                  .with_metrics = plan.metrics,
                                                  .with_sections = plan.sections,
                                                  .with_tree = plan.tree,
                                                  .may_use_devices = plog_run_may_use_devices()});
    profile.unfinished = plog_run.ending != PLOG_IN_ORDER && plog_run.ending != PLOG_WITH_PROCESS;
    if (plan.sections)
        plog_network_judge_waiting(&profile);
    for (int at = 0; plan.metrics && plog_collectors[at]; at++)
        if (plan.agrees[at])
            plog_collectors[at]->agree(&profile);
    if (plan.metrics)
        plog_findings_prepare(&profile);
    struct plog_whereabouts own_place = plog_profile_whereabouts(&profile);
    if (plan.ranks)
        plog_profile_pack(&profile, &own_packed);
    bool has_bands = plan.bands && plog_comm_size() > 1;
    if (has_bands)
        plog_bands_list_times(&profile, &own_times);
    profile.incomplete |= own_times.failed;
    plog_gather_merged(&profile);
    if (has_bands)
        plog_gather_bands(&profile, &own_times);
    plog_buffer_free(&own_times);

    PLogErr error = PLOG_SUCCESS;
    if (plog_comm_rank() == 0) {
        if (plan.root_is_final)
            print_unprinted_warnings(&profile);
        if (plan.metrics) {
            plog_findings_make(&profile, plog_gather_whereabouts, &own_place);
            error = write_outputs(request, &profile, &own_packed);
        }
        if (profile.incomplete)
            error = plog_first_error(error, plog_warn(PLOG_ERR_LIMIT, "the report", "is incomplete: memory ran out"));
    }
    plog_profile_free(&profile);
    error = plog_gather_finish(&own_packed, own_place, error);
    plog_buffer_free(&own_packed);
    return error;
}

/* Ranks that are finalizing keep taking part in the reports of ranks that are still in PLogView. Calling PLogView on
 * only some ranks is a mistake, but it thus cannot leave the final report waiting for ranks that have exited. */
static PLogErr take_part(const struct request *request) {
    for (;;) {
        struct plan plan = make_plan(request);
        bool nothing_to_write = plan.some_are_viewing && (plan.root_is_final || !plan.metrics);
        /* Only now is every rank known to have reached its end. A failure in these hooks still appears in the
         * report. */
        if (!plan.some_are_viewing) {
            PLOG_TELL_COLLECTORS(finish, ());
        }
        PLogErr error = nothing_to_write ? PLOG_SUCCESS : report(request, plan);
        if (!request->final || !plan.some_are_viewing)
            return error;
    }
}

static void view_now(void *context) {
    struct request *request = context;
    if (plog_run_prepare_to_report("PLogView"))
        request->result = take_part(request);
}

PLogErr plog_report_now(const struct plog_outputs *outputs, FILE *stream) {
    struct request request = {.outputs = outputs, .stream = stream};
    plog_on_large_stack(view_now, &request);
    return request.result;
}

PLogErr plog_report_final(int64_t reading) {
    return take_part(&(struct request){.outputs = &plog_run.options.views, .reading = reading, .final = true});
}
