#include "runtime/report.h"

#include "base/warnings.h"
#include "comm/comm.h"
#include "comm/gather.h"
#include "profile/pack.h"
#include "runtime/notes.h"
#include "runtime/run.h"
#include "runtime/snapshot.h"
#include "view/deliver.h"

struct request {
    const struct plog_outputs *outputs;
    FILE *stream;
    int64_t reading;
    bool final;
};

/* What the ranks agree on before each report. All but the first are rank 0's alone. */
enum { SOME_ARE_VIEWING, ROOT_IS_FINAL, FIGURES_WANTED, RANKS_WANTED, PLAN_SIZE };

static void make_plan(const struct request *request, int plan[PLAN_SIZE]) {
    const struct plog_plain_options *options = &plog_run.options.plain;
    bool is_root = plog_comm_rank() == 0;
    plan[SOME_ARE_VIEWING] = !request->final;
    plan[ROOT_IS_FINAL] = is_root && request->final;
    plan[FIGURES_WANTED] = is_root && request->outputs->count > 0 && !options->disable;
    plan[RANKS_WANTED] = plan[FIGURES_WANTED] && plog_outputs_need_ranks(request->outputs, options->per_rank);
    plog_comm_maximum(plan, PLAN_SIZE);
}

static void print_unprinted_warnings(const struct plog_profile *profile) {
    for (int row = 0; row < profile->tables[PLOG_TABLE_WARNINGS].count; row++) {
        const struct plog_row *warning = plog_profile_at(profile, PLOG_TABLE_WARNINGS, row);
        /* Ranks that report alone are all late, and rank 0 says so for them. */
        bool is_rank_0s_to_say = profile->first_rank != 0 && warning->owner == PLOG_ERR_LATE_FINALIZE;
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
    const struct plog_plain_options *options = &plog_run.options.plain;
    struct plog_path_codes codes = plog_run_path_codes();
    plog_identity_describe_run(&plog_run.identity, profile, plog_run.exiting);
    if (codes.lone_rank >= 0)
        plog_profile_set_number(profile, PLOG_FACT_LONE_RANK, codes.lone_rank);
    struct plog_view view = {profile, each_rank, own_packed, options->per_rank, options->threshold, false};
    return plog_outputs_write(request->outputs, request->stream, &view, &codes);
}

static PLogErr report(const struct request *request, const int plan[PLAN_SIZE]) {
    struct plog_profile profile;
    struct plog_buffer own_packed = {0};
    plog_profile_init(&profile, plog_run.rank);
    if (plan[FIGURES_WANTED]) {
        plog_snapshot_figures(&profile, request->reading);
        plog_notes_copy(&profile);
        plog_identity_describe_rank(&plog_run.identity, &profile);
    }
    plog_snapshot_warnings(&profile);
    if (plan[RANKS_WANTED])
        plog_profile_pack(&profile, &own_packed);
    plog_gather_merged(&profile);

    PLogErr error = PLOG_SUCCESS;
    if (plog_comm_rank() == 0) {
        if (plan[ROOT_IS_FINAL])
            print_unprinted_warnings(&profile);
        if (plan[FIGURES_WANTED])
            error = write_outputs(request, &profile, &own_packed);
        if (profile.incomplete)
            error = plog_first_error(error, plog_warn(PLOG_ERR_LIMIT, "the report", "is incomplete: memory ran out"));
    }
    plog_profile_free(&profile);
    error = plog_gather_finish(&own_packed, error);
    plog_buffer_free(&own_packed);
    return error;
}

/* Ranks that are finalizing stay to answer those that are still viewing. So a PLogView on some ranks alone, though a
 * mistake, cannot leave the final report waiting for ranks that have gone. */
static PLogErr take_part(const struct request *request) {
    for (;;) {
        int plan[PLAN_SIZE];
        make_plan(request, plan);
        bool nothing_to_write = plan[SOME_ARE_VIEWING] && (plan[ROOT_IS_FINAL] || !plan[FIGURES_WANTED]);
        PLogErr error = nothing_to_write ? PLOG_SUCCESS : report(request, plan);
        if (!request->final || !plan[SOME_ARE_VIEWING])
            return error;
    }
}

PLogErr plog_report_now(const struct plog_outputs *outputs, FILE *stream, int64_t reading) {
    return take_part(&(struct request){outputs, stream, reading, false});
}

PLogErr plog_report_final(int64_t reading) {
    return take_part(&(struct request){&plog_run.options.views, NULL, reading, true});
}
