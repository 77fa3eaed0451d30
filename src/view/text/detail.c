#include "profile/breakdown.h"
#include "view/formats.h"
#include "view/text/sections.h"

static void write_rank(void *context, const struct plog_profile *profile) {
    struct plog_out *out = context;
    plog_out_text(out, "\n");
    plog_out_repeat(out, '=', PLOG_LINE_WIDTH);
    plog_out_format(out, "\nRank %d\n", profile->first_rank);
    plog_write_field(out, "Host", plog_profile_metadata_text(profile, PLOG_METADATA_HOST));
    if (profile->metadata[PLOG_METADATA_BINDING].known)
        plog_write_field(out, "CPU binding", plog_profile_metadata_text(profile, PLOG_METADATA_BINDING));
    plog_write_gpus(out, profile, true);
    plog_write_run_time(out, profile);
    if (plog_profile_is_sampled(profile))
        plog_write_breakdown(out, profile);
    plog_write_tables(out, profile);
}

void plog_write_detail(struct plog_out *out, const struct plog_view *view) {
    plog_write_title(out, view->profile, "detail");
    plog_write_header(out, view->profile);
    plog_out_needs(out, view->each_rank(view->source, write_rank, out));
    plog_write_thread_note(out, view->profile);
    plog_write_warnings(out, view->profile);
}
