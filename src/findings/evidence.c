/* Divides one rank's time in the same way whether samples, call sites or only events have seen it:
 *
 *   own work          is outside communication and polling, and has a CPU if it wants one. The rest is idle time.
 *   moving data       is the idle time that is known not to be waiting for another rank to come.
 *   without CPU       is the longest time for which a busy thread could run, but had no CPU.
 *   file time         is the part of the own work that goes to files, through MPI too.
 *   work and polls    is the own work, and the time in polls that delay it.
 *   work less output  is the own work without the file time and the formatting of text.
 */
#include "base/hash.h"
#include "findings/rule.h"
#include "profile/breakdown.h"
#include "profile/efficiency.h"
#include "profile/fields.h"
#include "schema/kinds.h"

#include <math.h>
#include <stdio.h>

/* A wait that is shorter than this on average is latency. A pause between polls that is longer is a sleep. */
static const double brief_wait = 5e-6, least_sleep = 20e-6;
/* A loop that only polls takes less than this many begin/end pairs between its polls, and ends when one succeeds. */
static const double spinning_pairs = 2.5;

static double mean_of(const struct plog_profile *profile, enum plog_table_id table, int row, int column) {
    return plog_profile_stat(profile, table, row, (enum plog_metric)column).mean;
}

enum plog_activity plog_event_activity(const struct plog_profile *profile, int event) {
    const struct plog_row *row = plog_profile_at(profile, PLOG_TABLE_EVENTS, event);
    return plog_kind_activity(row->kind, row->flags & PLOG_ROW_WRAPPED, plog_profile_text(profile, row->name));
}

/* A collective on a communicator of one rank talks to nobody. */
static double time_with_others(const struct plog_profile *profile, int event) {
    return mean_of(profile, PLOG_TABLE_EVENTS, event, METRIC_SELF) -
           mean_of(profile, PLOG_TABLE_EVENTS, event, METRIC_LOCAL);
}

bool plog_is_communication(const struct plog_profile *profile, int event) {
    const struct plog_row *row = plog_profile_at(profile, PLOG_TABLE_EVENTS, event);
    if (plog_event_activity(profile, event) != PLOG_COMMUNICATING)
        return false;
    /* If a wrapped reduction counted no reductions, it ran only on communicators of one rank. */
    if (row->kind == PLOG_KIND_REDUCTION && (row->flags & PLOG_ROW_WRAPPED) &&
        mean_of(profile, PLOG_TABLE_EVENTS, event, METRIC_REDUCTIONS) == 0)
        return false;
    return mean_of(profile, PLOG_TABLE_EVENTS, event, METRIC_LOCAL) == 0 || time_with_others(profile, event) > 0;
}

double plog_communication_time(const struct plog_profile *profile, bool in_reductions, int *largest) {
    double time = 0;
    *largest = PLOG_ABSENT;
    for (int row = 0; row < profile->tables[PLOG_TABLE_EVENTS].count; row++) {
        if ((in_reductions && plog_profile_at(profile, PLOG_TABLE_EVENTS, row)->kind != PLOG_KIND_REDUCTION) ||
            !plog_is_communication(profile, row))
            continue;
        time += time_with_others(profile, row);
        if (*largest == PLOG_ABSENT || time_with_others(profile, row) > time_with_others(profile, *largest))
            *largest = row;
    }
    return time;
}

bool plog_sees_mpi(const struct plog_profile *profile) {
    return profile->metadata[PLOG_METADATA_MPI_WRAPPERS].known || plog_profile_is_sampled(profile);
}

double plog_site_mean(const struct plog_profile *profile, int site, enum plog_site_column column) {
    return mean_of(profile, PLOG_TABLE_SITES, site, (int)column);
}

bool plog_site_is_brief(const struct plog_profile *profile, int site) {
    double calls = plog_site_mean(profile, site, PLOG_SITE_COUNT) - plog_site_mean(profile, site, PLOG_SITE_POLLS);
    return plog_site_mean(profile, site, PLOG_SITE_WAIT) < brief_wait * calls;
}

struct polling {
    double idle;  /* Between the polls, in which the rank spins or sleeps. */
    double delay; /* What polling less often, or not sleeping, would save. */
};

static struct polling polling_of(const struct plog_profile *profile, int site) {
    double polls = plog_site_mean(profile, site, PLOG_SITE_POLLS),
           between = plog_site_mean(profile, site, PLOG_SITE_AFTER_POLLS);
    double waits = plog_site_mean(profile, site, PLOG_SITE_COUNT) - polls;
    double pair = profile->metadata[PLOG_METADATA_CALL_COST].number;
    double blocked = plog_breakdown_part(profile, PLOG_PART_BLOCKED).mean;
    if (waits > 0 && between <= spinning_pairs * pair * polls)
        return (struct polling){between, 0};
    if (between < least_sleep * polls || blocked < between / 2)
        return (struct polling){0, plog_site_mean(profile, site, PLOG_SITE_TIME) * polls / (polls + waits)};
    /* A wait ends in the middle of a sleep, and the rank that is then kept waiting oversleeps in its turn. */
    return (struct polling){fmin(between, blocked), fmin(between, blocked) * fmin(2 * waits / polls, 1)};
}

double plog_site_polling(const struct plog_profile *profile, int site) {
    return polling_of(profile, site).delay;
}

bool plog_own_time_is(const struct plog_profile *profile, int row, enum plog_time_part part) {
    struct plog_fields fields = plog_profile_fields(profile, PLOG_TABLE_OWN_TIME, row);
    bool is_same =
        !strcmp(fields.text[PLOG_OWN_PART], plog_column_info(PLOG_TABLE_BREAKDOWN, (enum plog_metric)part)->key);
    plog_buffer_free(&fields.storage);
    return is_same;
}

struct event_times {
    double all, files, mpi_files;
};

static struct event_times event_times(const struct plog_profile *profile) {
    struct event_times times = {0};
    for (int row = 0; row < profile->tables[PLOG_TABLE_EVENTS].count; row++) {
        double self = mean_of(profile, PLOG_TABLE_EVENTS, row, METRIC_SELF);
        times.all += self;
        if (self > 0 && plog_event_activity(profile, row) == PLOG_DOING_IO)
            *(plog_profile_at(profile, PLOG_TABLE_EVENTS, row)->flags & PLOG_ROW_WRAPPED ? &times.mpi_files
                                                                                         : &times.files) += self;
    }
    return times;
}

static double of_run(const struct plog_profile *profile, enum plog_metric metric) {
    return mean_of(profile, PLOG_TABLE_RUN, 0, (int)metric);
}

/* Only on a crowded host do the clocks say how much of the time without a CPU was inside MPI. Elsewhere the samples do.
 * A thread that waits for one of its team that has no CPU is as good as without one itself. */
static double work_in(const struct plog_profile *profile, double busy, double recorded, double without_cpu) {
    double in_mpi = of_run(profile, METRIC_OFF_CPU_IN_MPI);
    if (in_mpi > 0 && of_run(profile, METRIC_BUSY_THREADS) <= 1)
        return fmax(busy - fmax(of_run(profile, METRIC_LONGEST_CPU_WAIT) - in_mpi, 0),
                    busy * fmin(of_run(profile, METRIC_HOST_CPUS) / fmax(of_run(profile, METRIC_HOST_THREADS), 1), 1));
    if (!plog_profile_is_sampled(profile))
        return fmin(busy, recorded - without_cpu);
    double sampled = 0, in_team = 0;
    for (int row = 0; row < profile->tables[PLOG_TABLE_OWN_TIME].count; row++)
        *(plog_own_time_is(profile, row, PLOG_PART_THREADS_WAIT) ? &in_team : &sampled) +=
            mean_of(profile, PLOG_TABLE_OWN_TIME, row, PLOG_SAMPLED_SECONDS);
    return fmax(fmin(sampled + (of_run(profile, METRIC_BUSY_THREADS) > 1 ? 0 : in_team), busy), busy - without_cpu);
}

static void set(struct plog_profile *profile, enum plog_metric metric, double seconds) {
    plog_profile_set(profile, PLOG_TABLE_RUN, plog_profile_run_row(profile), metric, fmax(seconds, 0));
}

void plog_findings_prepare(struct plog_profile *profile) {
    double recorded = of_run(profile, METRIC_TIME) - of_run(profile, METRIC_PAUSED);
    struct event_times events = event_times(profile);
    struct polling polling = {0};
    double brief = 0;
    for (int site = 0; site < profile->tables[PLOG_TABLE_SITES].count; site++) {
        polling.idle += polling_of(profile, site).idle;
        polling.delay += polling_of(profile, site).delay;
        brief += plog_site_is_brief(profile, site) ? plog_site_mean(profile, site, PLOG_SITE_WAIT) : 0;
    }
    double transfer = plog_mpi_time(profile, PLOG_MPI_TRANSFER).mean;
    double sampled_mpi = plog_breakdown_part(profile, PLOG_PART_MPI_WAIT).mean +
                         plog_breakdown_part(profile, PLOG_PART_MPI_TRANSFER).mean;
    double timed_mpi = plog_profile_has_mpi_time(profile)
                           ? plog_mpi_time(profile, PLOG_MPI_WAIT).mean + transfer
                           : plog_communication_time(profile, false, &(int){0}) + events.mpi_files;
    double seen = plog_sees_mpi(profile) || !profile->metadata[PLOG_METADATA_MPI].known ? recorded : events.all;
    double busy = fmin(seen - fmax(timed_mpi + polling.idle, sampled_mpi) + events.mpi_files, recorded);
    double without_cpu =
        fmax(of_run(profile, METRIC_LONGEST_CPU_WAIT), plog_breakdown_part(profile, PLOG_PART_DESCHEDULED).mean);
    double work = fmax(work_in(profile, busy, recorded, without_cpu), 0);
    double files = events.mpi_files +
                   (plog_profile_is_sampled(profile) ? plog_breakdown_part(profile, PLOG_PART_IO).mean : events.files);
    set(profile, METRIC_OWN_WORK, work);
    set(profile, METRIC_MOVING_DATA, transfer - events.mpi_files + brief);
    set(profile, METRIC_WITHOUT_CPU, without_cpu);
    set(profile, METRIC_FILE_TIME, files);
    set(profile, METRIC_WORK_AND_POLLS, fmin(work + polling.delay, recorded));
    set(profile, METRIC_WORK_LESS_OUTPUT, work - files - plog_breakdown_part(profile, PLOG_PART_TEXT).mean);
}

/* A row's key is the same in every profile. */
static uint64_t key_of(const struct plog_profile *profile, enum plog_table_id table, int row) {
    const char *name = plog_profile_row_name(profile, table, row);
    uint64_t stage = table == PLOG_TABLE_EVENTS
                         ? key_of(profile, PLOG_TABLE_STAGES, plog_profile_at(profile, table, row)->owner)
                         : 0;
    return plog_hash_pair(stage, plog_hash_bytes(name, strlen(name))) | 1;
}

static void keep_costliest(struct plog_costly_row *kept, const struct plog_profile *profile, enum plog_table_id table) {
    for (int row = 0; row < profile->tables[table].count; row++) {
        double seconds =
            mean_of(profile, table, row, table == PLOG_TABLE_OWN_TIME ? PLOG_SAMPLED_SECONDS : METRIC_SELF);
        int at = PLOG_COSTLIEST_ROWS - 1;
        if (seconds <= kept[at].seconds)
            continue;
        for (; at > 0 && kept[at - 1].seconds < seconds; at--)
            kept[at] = kept[at - 1];
        kept[at] = (struct plog_costly_row){key_of(profile, table, row), seconds};
    }
}

double plog_time_on_rank(const struct plog_profile *profile, const struct plog_whereabouts *place,
                         enum plog_table_id table, int row) {
    const struct plog_costly_row *kept = table == PLOG_TABLE_OWN_TIME ? place->functions : place->events;
    uint64_t key = key_of(profile, table, row);
    for (int at = 0; at < PLOG_COSTLIEST_ROWS; at++)
        if (kept[at].key == key)
            return kept[at].seconds;
    return 0;
}

struct plog_whereabouts plog_profile_whereabouts(const struct plog_profile *profile) {
    struct plog_whereabouts place = {.host_cpus = of_run(profile, METRIC_HOST_CPUS),
                                     .host_ranks = of_run(profile, METRIC_HOST_RANKS),
                                     .host_threads = of_run(profile, METRIC_HOST_THREADS),
                                     .course = profile->course};
    (void)snprintf(place.host, sizeof place.host, "%s", plog_profile_metadata_text(profile, PLOG_METADATA_HOST));
    (void)snprintf(place.binding, sizeof place.binding, "%s",
                   plog_profile_metadata_text(profile, PLOG_METADATA_BINDING));
    if (profile->tables[PLOG_TABLE_PLACEMENTS].count > 0)
        (void)snprintf(place.placement, sizeof place.placement, "%s",
                       plog_profile_row_name(profile, PLOG_TABLE_PLACEMENTS, 0));
    keep_costliest(place.events, profile, PLOG_TABLE_STAGES);
    keep_costliest(place.events, profile, PLOG_TABLE_EVENTS);
    keep_costliest(place.functions, profile, PLOG_TABLE_OWN_TIME);
    return place;
}
