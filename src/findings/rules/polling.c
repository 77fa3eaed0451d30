/* Tests and probes that find nothing and hold up the work between them, or sleeps between them that outlast the wait. A
 * loop that only spins is waiting, and other rules say for what. */
#include "findings/rule.h"
#include "profile/fields.h"

#include <math.h>

static bool sleeps(const struct plog_profile *profile, int site) {
    return plog_site_polling(profile, site) > plog_site_mean(profile, site, PLOG_SITE_TIME);
}

static void detect(struct plog_analysis *analysis) {
    const struct plog_profile *profile = analysis->profile;
    struct plog_candidate polling = plog_candidate_new(analysis, PLOG_ABSENT);
    struct plog_stat with = plog_run_stat(analysis, METRIC_WORK_AND_POLLS),
                     without = plog_run_stat(analysis, METRIC_OWN_WORK);
    for (int site = 0; site < profile->tables[PLOG_TABLE_SITES].count; site++)
        if (plog_site_polling(profile, site) > plog_site_polling(profile, polling.site))
            polling.site = site;
    if (polling.site == PLOG_ABSENT)
        return;
    struct plog_fields fields = plog_profile_fields(profile, PLOG_TABLE_SITES, polling.site);
    const char *caller = plog_list_take(&fields.text[PLOG_SITE_CALLERS]);
    if (caller)
        polling.function =
            plog_find_function(profile, (struct plog_search){PLOG_PARTS, .name = plog_first_field_hash(caller)}).row;
    plog_buffer_free(&fields.storage);
    polling.part = PLOG_PART_MPI_WAIT;
    /* Ranks oversleep at different times, and each time the others wait. */
    double in_turn = sleeps(profile, polling.site) ? fmin(profile->ranks, 2) * (with.mean - without.mean) : 0;
    polling.cost = polling.waiting =
        fmin(fmax(with.max - without.max, fmin(in_turn, analysis->waiting - analysis->lead)), analysis->waiting);
    polling.rank = with.mean - without.mean < (with.max - without.max) / 1.5 ? with.max_rank : PLOG_ABSENT;
    plog_candidate_add(analysis, &polling);
}

static const char *describe(const struct plog_candidate *candidate, const struct plog_sentence *sentence) {
    const struct plog_profile *profile = sentence->analysis->profile;
    double polls = plog_site_mean(profile, candidate->site, PLOG_SITE_POLLS);
    bool is_sleep = sleeps(profile, candidate->site);
    plog_add_site_name(sentence->text, profile, candidate->site);
    plog_buffer_format(sentence->text, " finds nothing %s times%s, with %s of %s between them",
                       plog_cell_number(round(polls)).text, profile->ranks > 1 ? " a rank" : "",
                       plog_cell_seconds(plog_site_mean(profile, candidate->site, PLOG_SITE_AFTER_POLLS) / polls).text,
                       is_sleep ? "sleep" : "work");
    plog_buffer_add_text(sentence->advice, is_sleep ? "Use a blocking call, such as MPI_Wait, or sleep for less long."
                                                    : "Poll after a larger batch of work.");
    return is_sleep ? "Not oversleeping" : "Polling rarely";
}

const struct plog_rule plog_rule_polling = {.kinds = {"polling"}, .detect = detect, .describe = describe};
