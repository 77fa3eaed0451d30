#include "view/formats.h"
#include "view/text/sections.h"

void plog_write_notes(struct plog_out *out, const struct plog_profile *profile) {
    plog_write_paragraph(out, "Share is of the run time. An event's time includes what runs inside it; self time does "
                              "not. A stage's time leaves out the stages pushed above it; untimed is its time under "
                              "no event.");
    if (profile->ranks > 1)
        plog_out_text(out, "Calls, times and iterations are means over ranks. Other work is summed; Flop/s is over the "
                           "slowest rank's time.\n");
    if (profile->ranks > 1 && plog_profile_has_counters(profile))
        plog_out_text(out, "Counters are summed over threads and ranks.\n");
    plog_write_thread_note(out, profile);
    plog_write_sampling_note(out, profile);
    plog_write_sites_note(out, profile);
}

void plog_write_summary(struct plog_out *out, const struct plog_view *view) {
    const struct plog_profile *profile = view->profile;
    plog_write_title(out, profile, "summary");
    plog_write_verdict(out, profile);
    plog_write_findings(out, profile);
    plog_out_text(out, "\n");
    plog_write_header(out, profile);
    plog_out_text(out, "\n");
    plog_write_run_time(out, profile);
    plog_write_tables(out, profile);
    plog_write_map(out, profile);
    plog_write_notes(out, profile);
    plog_write_warnings(out, profile);
}
