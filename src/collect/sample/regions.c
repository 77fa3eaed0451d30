#include "collect/sample/regions.h"

#include "collect/sample/region_names.h"
#include "collect/sample/sampler.h"
#include "collect/sample/serial_time.h"
#include "profile/breakdown.h"

#include <math.h>
#include <stdlib.h>

/* With more of the team's time unknown than this, its figures would mislead. */
static const double most_not_sampled = 0.05;

struct work {
    const struct plog_judged_samples *samples;
    struct plog_frame frames[PLOG_MAX_FRAMES];
    struct plog_buffer stays; /* Of struct plog_stay. */
    int numbers[PLOG_SLOTS];  /* Each slot's number in the team, plus one; or 0 for a thread that is not in it. */
    int threads;
    double workers_time; /* Their working time outside MPI. */
    double not_sampled[PLOG_SLOTS];
};

static bool is_code(struct plog_frame frame) {
    return frame.object <= PLOG_NO_OBJECT;
}

static void note_leader(struct work *work, int number) {
    const struct plog_timed_node *timed = &work->samples->nodes[number];
    int count = 0;
    for (struct plog_stored_node node = plog_store_node(number); node.parent; node = plog_store_node(node.parent))
        if (is_code(node.frame) && count < PLOG_MAX_FRAMES)
            work->frames[count++] = node.frame;
    struct plog_team_position position = plog_team_position_of(work->frames, count);
    if (!position.site)
        return;
    const struct plog_stay stay = {*position.site, position.body ? *position.body : PLOG_NO_FRAME, PLOG_MAIN_SLOT,
                                   .is_working = !position.is_waiting && timed->part != PLOG_PART_THREADS_WAIT,
                                   timed->seconds};
    PLOG_PACK(&work->stays, stay);
}

static void note_worker(struct work *work, struct plog_stored_node leaf, double seconds) {
    struct plog_stored_node above = plog_store_node(leaf.parent);
    int slot = (int)leaf.frame.address / PLOG_TEAM_STATES;
    enum plog_team_state state = leaf.frame.address % PLOG_TEAM_STATES;
    if (state == PLOG_TEAM_NOT_SAMPLED) {
        work->not_sampled[slot] += seconds;
        return;
    }
    work->numbers[slot] |= above.parent || state == PLOG_TEAM_WAITING;
    const struct plog_stay stay = {PLOG_NO_FRAME, above.parent ? above.frame : PLOG_NO_FRAME, slot, true,
                                   seconds,       .is_in_mpi = state == PLOG_TEAM_IN_MPI};
    if (state != PLOG_TEAM_WAITING && seconds > 0)
        PLOG_PACK(&work->stays, stay);
}

static void read_stays(struct work *work) {
    for (int number = 1; number <= work->samples->last_node; number++) {
        const struct plog_timed_node *timed = &work->samples->nodes[number];
        struct plog_stored_node node = plog_store_node(number);
        if (node.parent && node.frame.object == PLOG_OBJECT_THREAD)
            note_worker(work, node, timed->team_seconds);
        else if (timed->seconds > 0 && !timed->is_workers)
            note_leader(work, number);
    }
}

/* The runtimes start their workers in the order of their numbers. The initializing thread is in the team, unless the
 * regions belong to another thread. */
static void number_threads(struct work *work, const struct plog_stay *stays, int count) {
    bool has_other_leader = false, has_site = false;
    for (const struct plog_stay *stay = stays; stay < stays + count; stay++) {
        has_other_leader |= stay->slot != PLOG_MAIN_SLOT && plog_is_frame(stay->body);
        has_site |= stay->slot == PLOG_MAIN_SLOT;
    }
    work->numbers[PLOG_MAIN_SLOT] = has_site || !has_other_leader;
    for (int slot = 0; slot < PLOG_SLOTS; slot++)
        work->numbers[slot] = work->numbers[slot] ? ++work->threads : 0;
    for (const struct plog_stay *stay = stays; stay < stays + count; stay++)
        if (stay->slot != PLOG_MAIN_SLOT && work->numbers[stay->slot] && !stay->is_in_mpi)
            work->workers_time += stay->seconds;
}

static bool is_team_seen(const struct work *work, const struct plog_profile *profile) {
    double not_sampled = 0;
    for (int slot = 0; slot < PLOG_SLOTS; slot++)
        not_sampled += work->numbers[slot] ? work->not_sampled[slot] : 0;
    return not_sampled <=
           most_not_sampled * work->threads * plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).sum;
}

static void fill_region(const struct work *work, struct plog_profile *whole, int row, double *working, bool with_team) {
    const struct plog_stay *stays = (const void *)work->stays.bytes;
    struct plog_team team = {0};
    double elapsed = 0;
    memset(working, 0, (size_t)work->threads * sizeof *working);
    for (const struct plog_stay *stay = stays; stay < stays + work->stays.size / sizeof *stays; stay++) {
        if (stay->row != row)
            continue;
        elapsed += stay->slot == PLOG_MAIN_SLOT ? stay->seconds : 0;
        working[work->numbers[stay->slot] - 1] += stay->is_working ? stay->seconds : 0;
    }
    /* Samples do not support more digits than whole microseconds. */
    for (int thread = 0; thread < work->threads; thread++) {
        struct plog_team one = plog_team_of(thread, round(working[thread] * 1e6));
        plog_team_pool(&team, &one);
    }
    team.elapsed = fmax(team.max, round(elapsed * 1e6));
    plog_profile_set(whole, PLOG_TABLE_REGIONS, row, (enum plog_metric)PLOG_SAMPLED_SECONDS, team.elapsed / 1e6);
    plog_team_finish(&team, whole->first_rank, 1e6);
    struct plog_team *column = plog_profile_team_column(whole, PLOG_TABLE_REGIONS);
    if (column && with_team)
        column[row] = team;
}

static void fill_use(const struct work *work, struct plog_profile *profile, double serial) {
    double outside = 0, own = 0;
    for (enum plog_time_part part = 0; part < PLOG_PARTS; part++) {
        double seconds = plog_breakdown_part(profile, part).sum;
        seconds = part == PLOG_PART_MPI_TRANSFER || part == PLOG_PART_MPI_WAIT ? 0 : seconds;
        outside += seconds;
        own += part == PLOG_PART_THREADS_WAIT || part == PLOG_PART_DESCHEDULED ? 0 : seconds;
    }
    double available = work->threads * outside;
    double working = fmin(work->workers_time + (work->numbers[PLOG_MAIN_SLOT] ? own : 0), available);
    double descheduled = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_ALL_CPU_WAITS).sum;
    const double values[PLOG_OPENMP_COLUMNS] = {[PLOG_OPENMP_THREADS] = work->threads,
                                                [PLOG_OPENMP_AVAILABLE] = available,
                                                [PLOG_OPENMP_WORKING] = working,
                                                [PLOG_OPENMP_WAITING] = fmax(available - working - descheduled, 0),
                                                [PLOG_OPENMP_SERIAL] = fmin(serial, own)};
    const struct plog_table_info *table = plog_table_info(PLOG_TABLE_OPENMP);
    plog_profile_record(profile, table, PLOG_ABSENT, table->key, values);
}

static void fill(struct work *work, struct plog_profile *profile, struct plog_profile *whole) {
    read_stays(work);
    struct plog_stay *stays = (void *)work->stays.bytes;
    int count = (int)(work->stays.size / sizeof *stays);
    number_threads(work, stays, count);
    bool is_seen = is_team_seen(work, profile);
    plog_name_regions(whole, work->samples->folder, stays, count);
    double *working = calloc((size_t)work->threads + 1, sizeof *working);
    whole->incomplete |= !working || work->stays.failed;
    for (int row = 0; working && row < whole->tables[PLOG_TABLE_REGIONS].count; row++)
        fill_region(work, whole, row, working, is_seen);
    free(working);
    if (work->threads > 1 && is_seen)
        fill_use(work, profile, work->numbers[PLOG_MAIN_SLOT] ? plog_serial_time_fill(whole, work->samples) : 0);
}

void plog_regions_fill(struct plog_profile *profile, struct plog_profile *whole,
                       const struct plog_judged_samples *samples) {
    if (!plog_objects_have_openmp() || samples->folder->has_failed)
        return;
    struct work *work = calloc(1, sizeof *work);
    whole->incomplete |= !work;
    if (!work)
        return;
    work->samples = samples;
    fill(work, profile, whole);
    plog_buffer_free(&work->stays);
    free(work);
}
