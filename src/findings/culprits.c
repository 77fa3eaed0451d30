/* Finds and names the function that causes a loss, and the place in which other ranks wait for it. */
#include "findings/rule.h"
#include "profile/efficiency.h"
#include "profile/fields.h"

#include <math.h>

static double mean_of(const struct plog_profile *profile, int row) {
    return plog_profile_stat(profile, PLOG_TABLE_OWN_TIME, row, (enum plog_metric)PLOG_SAMPLED_SECONDS).mean;
}

static const char *name_of(const struct plog_profile *profile, int row) {
    return plog_profile_row_name(profile, PLOG_TABLE_OWN_TIME, row);
}

static struct plog_culprit weigh_function(const struct plog_profile *profile, struct plog_search search, int first) {
    struct plog_culprit culprit = {.row = PLOG_ABSENT};
    double heaviest = 0;
    for (int row = 0; row < profile->tables[PLOG_TABLE_OWN_TIME].count; row++) {
        if (!plog_fields_start_alike(name_of(profile, row), name_of(profile, first)))
            continue;
        if (row < first)
            break;
        if (search.part != PLOG_PARTS && !plog_own_time_is(profile, row, search.part))
            continue;
        double mean = mean_of(profile, row);
        double weight = search.place ? plog_time_on_rank(profile, search.place, PLOG_TABLE_OWN_TIME, row) - mean : mean;
        /* The rows in which the rank spends less are other callers' work. */
        if (weight <= 0)
            continue;
        culprit.row = weight > heaviest ? row : culprit.row;
        heaviest = fmax(heaviest, weight);
        culprit.weight += weight;
        culprit.mean += mean;
    }
    return culprit;
}

struct plog_culprit plog_find_function(const struct plog_profile *profile, struct plog_search search) {
    struct plog_culprit found = {.row = PLOG_ABSENT};
    for (int row = 0; row < profile->tables[PLOG_TABLE_OWN_TIME].count; row++) {
        uint64_t name = plog_first_field_hash(name_of(profile, row));
        if (search.name ? name != search.name : name == plog_first_field_hash(PLOG_OTHER_FUNCTIONS))
            continue;
        struct plog_culprit culprit = weigh_function(profile, search, row);
        found = culprit.weight > found.weight ? culprit : found;
    }
    return found;
}

int plog_largest_row(const struct plog_profile *profile, enum plog_table_id table, int column) {
    int found = PLOG_ABSENT;
    for (int row = 0; row < profile->tables[table].count; row++)
        if (plog_profile_stat(profile, table, row, (enum plog_metric)column).mean >
            plog_profile_stat(profile, table, found, (enum plog_metric)column).mean)
            found = row;
    return found;
}

/* The rank at fault waits least. If there is none, all wait alike. */
static double waiting_for(const struct plog_candidate *candidate, struct plog_stat time) {
    if (candidate->rank == PLOG_ABSENT)
        return time.mean;
    return time.max_rank == candidate->rank ? 0 : time.mean - time.min;
}

void plog_find_waiting(const struct plog_analysis *analysis, struct plog_candidate *candidate) {
    const struct plog_profile *profile = analysis->profile;
    bool has_sites = profile->tables[PLOG_TABLE_SITES].count > 0;
    enum plog_table_id table = has_sites ? PLOG_TABLE_SITES : PLOG_TABLE_EVENTS;
    double longest = candidate->waiting / 10;
    int *found = has_sites ? &candidate->site : &candidate->wait_event;
    if (candidate->site != PLOG_ABSENT || candidate->wait_event != PLOG_ABSENT)
        return;
    for (int row = 0; row < profile->tables[table].count; row++) {
        double wait =
            waiting_for(candidate, plog_profile_stat(profile, table, row,
                                                     has_sites ? (enum plog_metric)PLOG_SITE_WAIT : METRIC_SELF));
        if (wait > longest && (has_sites || plog_is_communication(profile, row))) {
            longest = wait;
            *found = row;
        }
    }
}

/* Returns true if the row has most of its function's time in its part of the breakdown. */
static bool is_main_row(const struct plog_profile *profile, int row) {
    struct plog_search search = {0, .name = plog_first_field_hash(name_of(profile, row))};
    while (search.part < PLOG_PARTS && !plog_own_time_is(profile, row, search.part))
        search.part++;
    return 2 * mean_of(profile, row) > plog_find_function(profile, search).mean;
}

void plog_add_function_name(struct plog_buffer *text, const struct plog_profile *profile, enum plog_table_id table,
                            int row) {
    struct plog_fields fields = plog_profile_fields(profile, table, row);
    const char *caller = fields.text[PLOG_OWN_CALLER], *routine = fields.text[PLOG_OWN_ROUTINE];
    bool has_caller = table == PLOG_TABLE_OWN_TIME && *caller && strcmp(caller, "main") != 0 && !strstr(caller, "+0x");
    bool has_routine = table == PLOG_TABLE_OWN_TIME && *routine && !strstr(routine, "+0x");
    plog_buffer_add_text(text, fields.text[0]);
    if (has_caller)
        plog_buffer_format(text, " (from %s", caller);
    if (has_routine)
        plog_buffer_format(text, "%s%s in %s", has_caller ? "; " : " (",
                           is_main_row(profile, row) ? "mostly" : "partly", routine);
    plog_buffer_add_text(text, has_caller || has_routine ? ")" : "");
    text->failed |= fields.storage.failed;
    plog_buffer_free(&fields.storage);
}

void plog_add_site_name(struct plog_buffer *text, const struct plog_profile *profile, int site) {
    struct plog_fields fields = plog_profile_fields(profile, PLOG_TABLE_SITES, site);
    const char *caller = plog_list_take(&fields.text[PLOG_SITE_CALLERS]);
    plog_buffer_add_text(text, fields.text[PLOG_SITE_CALL]);
    if (caller && strcmp(caller, PLOG_OTHER_SITES) != 0)
        plog_buffer_format(text, " from %s", caller);
    text->failed |= fields.storage.failed;
    plog_buffer_free(&fields.storage);
}
