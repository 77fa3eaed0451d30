#include "collect/sites/survey.h"

#include "profile/fields.h"
#include "schema/sampled.h"
#include "symbols/roles.h"

#include <math.h>

static void copy_site(struct plog_survey *survey, const struct plog_mpi_record *record, const struct plog_site *site,
                      int64_t reading) {
    int64_t polling = site->polling_ticks, prompt = site->prompt_ticks, ticks = site->ticks;
    int64_t untimed = site->untimed_polls;
    bool is_open = site == record->open_site;
    double open = is_open ? (double)plog_record_open_ticks(record, reading) / survey->rate : 0;
    double wait = (double)polling / survey->rate + (record->intent.waiting == PLOG_NEVER_WAITS ? 0 : open);
    struct plog_seen_site seen = {site->key,
                                  record->thread->is_main,
                                  (double)(site->count + untimed) + is_open,
                                  (double)ticks / survey->rate + open,
                                  site->bytes,
                                  (double)(site->polls + untimed),
                                  fmax((double)site->after_polls, 0) / survey->rate,
                                  .undivided = (double)(ticks - polling - prompt) / survey->rate,
                                  .wait = wait,
                                  .upper_wait = wait};
    PLOG_PACK(&survey->sites, seen);
}

static void copy_calls(struct plog_survey *survey, const struct plog_selection *selection, struct plog_seen_site *sites,
                       int site_count) {
    for (const struct plog_kept_call *kept = selection->calls, *end = kept + selection->count; kept < end; kept++) {
        struct plog_seen_call call = {*kept, sites + kept->site, (double)kept->ticks / survey->rate,
                                      .chance =
                                          (double)kept->interval / fmax((double)selection->ticks_per_call, 0x1p-64)};
        if (kept->site >= site_count)
            continue;
        call.site->kept_calls++;
        PLOG_PACK(&survey->calls, call);
    }
}

/* The sites come first, since calls point into their array. */
void plog_survey_take(struct plog_survey *survey, int64_t reading) {
    struct plog_buffer counted = {0};
    struct counted {
        const struct plog_mpi_record *record;
        int sites;
    };
    survey->rate = plog_clock_rate();
    plog_lock(&plog_sites_lock);
    for (const struct plog_mpi_record *record = NULL; (record = plog_record_next(record));) {
        struct counted each = {record, record->site_count};
        PLOG_PACK(&counted, each);
        for (int at = 0; at < each.sites; at++)
            copy_site(survey, record, &record->sites[at], reading);
    }
    survey->sites.failed |= counted.failed;
    if (survey->sites.failed)
        survey->sites.size = counted.size = 0;
    struct plog_seen_site *sites = (void *)survey->sites.bytes;
    PLOG_EACH (struct counted, each, counted) {
        for (int at = 0; at < PLOG_SELECTIONS && each->sites > 0; at++)
            copy_calls(survey, &each->record->selections[at], sites, each->sites);
        sites = each->sites > 0 ? sites + each->sites : sites;
    }
    plog_unlock(&plog_sites_lock);
    plog_buffer_free(&counted);
}

void plog_survey_free(struct plog_survey *survey) {
    plog_buffer_free(&survey->sites);
    plog_buffer_free(&survey->calls);
    plog_naming_free(&survey->naming);
}

static bool is_programs_own(const char *joined, bool is_outermost) {
    struct plog_fields fields = plog_fields_split(joined);
    const char *name = fields.text[PLOG_FIELD_NAME], *module = fields.text[PLOG_FIELD_MODULE];
    enum plog_role role = plog_role_of(name, module);
    bool is_plumbing = role == PLOG_ROLE_START || role == PLOG_ROLE_WRAPPER || role == PLOG_ROLE_PLOG ||
                       role == PLOG_ROLE_MPI || role == PLOG_ROLE_OPENMP;
    /* The entry point of a stripped program has no symbol. */
    bool is_own = !is_plumbing && !plog_is_c_library(module) && !(is_outermost && strstr(name, "+0x"));
    plog_buffer_free(&fields.storage);
    return is_own;
}

void plog_visit_callers(const struct plog_naming *naming, const struct plog_frame *frames, int count,
                        plog_caller_visitor *visit, void *context) {
    const char *callee = "";
    for (int at = 0; at < count; at++) {
        const int *functions;
        for (int left = plog_naming_find(naming, frames[at], &functions); left > 0; left--) {
            const char *joined = plog_names_text(&naming->descriptions.functions, functions[left - 1]);
            if (!plog_fields_start_alike(joined, callee) && is_programs_own(joined, at > 0 && at == count - 1))
                visit(context, joined, frames[at]);
            callee = joined;
        }
    }
}

struct plog_sample_context plog_context_of_sample(int node) {
    while (plog_store_node(node).parent)
        node = plog_store_node(node).parent;
    return plog_store_node(node).context;
}

int plog_frames_of_sample(int node, struct plog_frame frames[PLOG_MAX_CALLERS]) {
    int count = 0;
    for (struct plog_stored_node stored; node != PLOG_NO_NODE && count < PLOG_MAX_CALLERS; node = stored.parent)
        if ((stored = plog_store_node(node)).parent && stored.frame.object < PLOG_NO_OBJECT)
            frames[count++] = stored.frame;
    return count;
}
