/* A run that spends much of its time moving data, beyond the waiting that earlier rules explain. */
#include "findings/rule.h"
#include "profile/efficiency.h"

#include <math.h>

/* Every parallel program communicates. The limit is higher where that time may include waiting. */
static const double max_transfer = 0.2, max_with_waiting = 0.3;
/* A call with fewer bytes than this pays mostly for latency. */
static const double small_bytes = 8192;

static double transfer_of(const struct plog_profile *profile, int site) {
    return plog_site_mean(profile, site, PLOG_SITE_TIME) -
           (plog_site_is_brief(profile, site) ? 0 : plog_site_mean(profile, site, PLOG_SITE_WAIT));
}

static void detect(struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    int largest;
    plog_communication_time(profile, false, &largest);
    struct plog_candidate candidate = plog_candidate_new(analysis, largest);
    for (int site = 0; site < profile->tables[PLOG_TABLE_SITES].count; site++)
        if (transfer_of(profile, site) > transfer_of(profile, candidate.site))
            candidate.site = site;
    if (candidate.site != PLOG_ABSENT)
        candidate.event = candidate.stage = PLOG_ABSENT;
    candidate.part = PLOG_PART_MPI_TRANSFER;
    candidate.cost = candidate.waiting = plog_unexplained_transfer(analysis);
    if (candidate.cost > (plog_profile_has_mpi_time(profile) ? max_transfer : max_with_waiting) * analysis->run_time)
        plog_candidate_add(analysis, &candidate);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    const struct plog_profile *profile = sentence->analysis->profile;
    double calls = plog_site_mean(profile, candidate->site, PLOG_SITE_COUNT);
    double each = plog_site_mean(profile, candidate->site, PLOG_SITE_TIME) / fmax(calls, 1);
    double bytes = plog_site_mean(profile, candidate->site, PLOG_SITE_BYTES) / fmax(calls, 1);
    const char *advice = "Use fewer ranks or larger messages, or overlap messages with work.";
    plog_buffer_format(sentence->text, "Communication takes %s of the run, most of all in %s",
                       plog_cell_share(candidate->cost, sentence->analysis->run_time).text, sentence->subject);
    if (candidate->site != PLOG_ABSENT) {
        plog_add_site_name(sentence->text, profile, candidate->site);
        plog_buffer_format(sentence->text, ", whose %s calls take %s each", plog_cell_number(round(calls)).text,
                           plog_cell_seconds(each).text);
        if (bytes > 0)
            plog_buffer_format(sentence->text, " for %s", plog_cell_prefixed(round(bytes), "B").text);
        advice = bytes < small_bytes && each < 50e-6
                     ? "Combine the calls into fewer and larger ones, or use fewer ranks."
                     : "Send less, or less often, or overlap the transfer with work.";
    } else if (profile->ranks > 1 && profile->history.row_count == 0) {
        advice = "This may be waiting for ranks that take turns to be slow. -log_sites or plogperf run would tell.";
    }
    plog_buffer_add_text(sentence->advice, advice);
    return "At best, avoiding it";
}

const struct plog_rule plog_rule_communication = {.kinds = {"communication"}, .detect = detect, .describe = describe};
