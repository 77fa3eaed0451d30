#include "collect/sites/tables.h"

#include "collect/pruning.h"
#include "collect/sites/beats.h"
#include "collect/sites/waiting.h"
#include "comm/comm.h"
#include "event/recorder.h"
#include "profile/fields.h"
#include "runtime/run.h"
#include "schema/sampled.h"
#include "schema/sites.h"
#include "schema/standard_names.h"

#include <math.h>

enum { KEPT_SITES = 256 };

struct path {
    struct plog_buffer callers;
    struct plog_fields innermost;
};

static void add_caller(void *context, const char *joined, struct plog_frame frame) {
    struct path *path = context;
    struct plog_fields fields = plog_fields_split(joined);
    (void)frame;
    plog_list_add(&path->callers, fields.text[PLOG_FIELD_NAME]);
    path->callers.failed |= fields.storage.failed;
    if (path->innermost.text[0])
        plog_buffer_free(&fields.storage);
    else
        path->innermost = fields;
}

static int row_of(struct plog_profile *whole, const struct plog_naming *naming, const struct plog_site_key *key) {
    struct path path = {.callers = {0}};
    struct plog_buffer name = {0};
    plog_visit_callers(naming, key->callers, key->depth, add_caller, &path);
    plog_fields_join(&name,
                     (const char *[]){key->call, key->is_other ? PLOG_OTHER_SITES : plog_buffer_text(&path.callers),
                                      path.innermost.text[PLOG_FIELD_FILE], path.innermost.text[PLOG_FIELD_LINE]});
    int row =
        plog_profile_row(whole, PLOG_TABLE_SITES, PLOG_ABSENT, plog_profile_name(whole, plog_buffer_text(&name)), 0);
    whole->incomplete |= name.failed || path.callers.failed;
    plog_buffer_free(&name);
    plog_buffer_free(&path.callers);
    plog_buffer_free(&path.innermost.storage);
    return row;
}

static void name_other_sites(struct plog_buffer *rest, const char *name) {
    struct plog_fields fields = plog_fields_split(name);
    plog_fields_join(rest, (const char *[PLOG_MAX_FIELDS]){fields.text[PLOG_SITE_CALL], PLOG_OTHER_SITES});
    rest->failed |= fields.storage.failed;
    plog_buffer_free(&fields.storage);
}

static void add_sites(struct plog_profile *whole, struct plog_survey *survey) {
    PLOG_EACH (struct plog_seen_site, site, survey->sites) {
        const double values[PLOG_SITE_COLUMNS] = {[PLOG_SITE_TIME] = site->seconds,
                                                  [PLOG_SITE_COUNT] = site->count,
                                                  [PLOG_SITE_WAIT] = site->wait,
                                                  [PLOG_SITE_BYTES] = site->bytes,
                                                  [PLOG_SITE_UPPER_WAIT] = site->upper_wait,
                                                  [PLOG_SITE_POLLS] = site->polls,
                                                  [PLOG_SITE_AFTER_POLLS] = site->after_polls};
        site->row = row_of(whole, &survey->naming, &site->key);
        for (int column = 0; column < PLOG_SITE_COLUMNS; column++)
            plog_profile_add(whole, PLOG_TABLE_SITES, site->row, (enum plog_metric)column, values[column]);
    }
}

/* Returns the stage's seconds in waits for other ranks that have no site: at MPI_Finalize, and under -log_sync. */
static double unwrapped_waiting(const struct plog_profile *profile, int stage, int64_t reading) {
    double seconds = 0;
    for (int row = 0; plog_run.sync && row < profile->tables[PLOG_TABLE_EVENTS].count; row++)
        if (plog_profile_at(profile, PLOG_TABLE_EVENTS, row)->owner == stage &&
            plog_is_sync_name(plog_profile_row_name(profile, PLOG_TABLE_EVENTS, row)))
            seconds += plog_profile_stat(profile, PLOG_TABLE_EVENTS, row, METRIC_TIME).sum;
    const struct plog_thread *thread = plog_recorder.main;
    if (thread && strcmp(PLOG_ACQUIRE(thread->current)->stage->name,
                         plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage)) == 0)
        seconds += plog_run_seconds_in_mpi_finalize(reading);
    return seconds;
}

static void add_mpi_time(struct plog_profile *profile, const struct plog_survey *survey, int64_t reading) {
    const struct plog_table_info *run = plog_table_info(PLOG_TABLE_MPI_TIME);
    for (int stage = 0; stage < profile->tables[PLOG_TABLE_STAGES].count; stage++) {
        const char *name = plog_profile_row_name(profile, PLOG_TABLE_STAGES, stage);
        double seconds = unwrapped_waiting(profile, stage, reading);
        double values[PLOG_MPI_COLUMNS] = {[PLOG_MPI_WAIT] = seconds};
        PLOG_EACH (struct plog_seen_site, site, survey->sites)
            if (site->is_main && strcmp(site->key.stage->name, name) == 0) {
                seconds += site->seconds;
                values[PLOG_MPI_WAIT] += site->wait;
                values[PLOG_MPI_UPPER_WAIT] += site->upper_wait;
            }
        values[PLOG_MPI_TRANSFER] = fmax(seconds - values[PLOG_MPI_WAIT], 0);
        values[PLOG_MPI_USEFUL] =
            fmax(plog_profile_stat(profile, PLOG_TABLE_STAGES, stage, METRIC_TIME).sum - seconds, 0);
        plog_profile_record(profile, plog_table_info(PLOG_TABLE_STAGE_MPI_TIME), PLOG_ABSENT, name, values);
        plog_profile_record(profile, run, PLOG_ABSENT, run->key, values);
    }
}

static struct plog_flow read_flow(const struct plog_counted_flow *flow) {
    return (struct plog_flow){(double)PLOG_LOAD(flow->messages), (double)PLOG_LOAD(flow->bytes)};
}

static void add_neighbour(void *context, int world_rank) {
    struct plog_traffic_map *map = context;
    plog_lock(&plog_sites_lock);
    for (const struct plog_mpi_record *record = NULL; (record = plog_record_next(record));)
        plog_flow_add(&map->inside_hosts, read_flow(&record->peers[world_rank].flow));
    plog_unlock(&plog_sites_lock);
}

static void add_traffic(struct plog_profile *profile, const struct plog_mpi_world *world) {
    struct plog_traffic_map *map = &profile->traffic;
    map->world_ranks = world->ranks;
    int ranks_per_band = plog_traffic_ranks_per_band(map);
    struct plog_flow *row = plog_traffic_row(map, world->rank / ranks_per_band);
    profile->incomplete |= !row;
    plog_lock(&plog_sites_lock);
    for (const struct plog_mpi_record *record = NULL; row && (record = plog_record_next(record));) {
        for (int peer = 0; peer < world->ranks; peer++)
            plog_flow_add(&row[peer / ranks_per_band], read_flow(&record->peers[peer].flow));
        for (int at = 0; at < PLOG_SIZE_CLASSES; at++)
            plog_flow_add(&map->sizes[at], read_flow(&record->sizes[at]));
    }
    plog_unlock(&plog_sites_lock);
}

static void add_waiting(struct plog_profile *profile, struct plog_survey *survey, bool is_alone) {
    static const struct plog_kept_table kept = {PLOG_TABLE_SITES, PLOG_SITE_TIME, KEPT_SITES, name_other_sites};
    struct plog_matching matching = {.matches = {0}};
    struct plog_profile whole;
    plog_profile_init(&whole, profile->first_rank);
    profile->incomplete |= !is_alone && !plog_match_collectives(&matching, survey, profile->first_rank);
    plog_estimate_waiting(survey, is_alone);
    add_sites(&whole, survey);
    plog_copy_costliest_rows(profile, &whole, &kept, is_alone);
    if (!is_alone)
        plog_name_late_ranks(profile, &whole, survey, &matching);
    profile->incomplete |= whole.incomplete;
    plog_profile_free(&whole);
    plog_matching_free(&matching);
}

void plog_site_tables_fill(struct plog_profile *profile, struct plog_sites_request request) {
    struct plog_survey survey = {.rate = 0};
    if (request.is_on)
        plog_survey_take(&survey, request.reading);
    PLOG_EACH (struct plog_seen_site, site, survey.sites)
        for (int at = 0; at < site->key.depth; at++)
            plog_naming_add(&survey.naming, site->key.callers[at]);
    if (!request.is_alone)
        plog_matching_want_names(&survey);
    bool is_named = plog_naming_make(&survey.naming, request.is_alone ? PLOG_NAMES_ONLY : PLOG_RUNNING_LINES);
    profile->incomplete |= !is_named || survey.sites.failed || survey.calls.failed;
    plog_count_beats(profile, &survey);
    add_waiting(profile, &survey, request.is_alone);
    /* Ranks outside PLog's communicator may be on any host. */
    profile->traffic.knows_hosts =
        !request.is_alone && !plog_comm_is_part_of_world() && plog_comm_each_on_host(add_neighbour, &profile->traffic);
    if (request.is_on) {
        add_mpi_time(profile, &survey, request.reading);
        add_traffic(profile, plog_wrapped_world);
    }
    plog_survey_free(&survey);
}
