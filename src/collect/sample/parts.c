#include "collect/sample/parts.h"

#include "collect/sample/sampler.h"
#include "comm/comm.h"
#include "profile/breakdown.h"
#include "profile/efficiency.h"

#include <math.h>
#include <stdlib.h>

void plog_timed_node_judge(struct plog_timed_node *node, const struct plog_path *path) {
    node->part = path->part;
    node->is_workers = path->kind == PLOG_SAMPLE_WORKER;
    node->is_in_wrapped_call = path->is_in_wrapped_call;
    node->is_off_cpu = path->kind != PLOG_SAMPLE_RUNNING;
    node->fortran_caller = path->part == PLOG_PART_IO || path->part == PLOG_PART_TEXT ? path->fortran_caller : 0;
}

/* The same functions of a Fortran runtime serve formatted and unformatted statements. Formatted ones spend much of
 * their time converting real numbers in the C library. */
void plog_judge_fortran_io(struct plog_timed_node *nodes, int last_node, int functions) {
    const double least_share = 0.1;
    double *surplus = calloc((size_t)functions + 1, sizeof *surplus);
    for (const struct plog_timed_node *node = nodes + 1; surplus && node <= nodes + last_node; node++)
        surplus[node->fortran_caller] += node->seconds * ((node->part == PLOG_PART_TEXT) - least_share);
    for (struct plog_timed_node *node = nodes + 1; surplus && node <= nodes + last_node; node++)
        if (node->fortran_caller && surplus[node->fortran_caller] > 0)
            node->part = PLOG_PART_TEXT;
    free(surplus);
}

/* The wrappers time MPI calls exactly, and the clocks give the time off the CPU. The samples share out the rest of the
 * recorded time. */
static void fill_breakdown(struct plog_profile *profile, double mpi_seconds, const struct plog_timed_node *nodes,
                           int last_node) {
    double parts[PLOG_PARTS] = {0};
    double on_cpu = 0, off_cpu = 0;
    double recorded = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).sum -
                      plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_PAUSED).sum;
    parts[PLOG_PART_MPI_TRANSFER] = fmin(mpi_seconds, recorded);
    double outside = recorded - parts[PLOG_PART_MPI_TRANSFER];
    for (const struct plog_timed_node *node = nodes + 1; node <= nodes + last_node; node++)
        if (!node->is_workers && !node->is_in_wrapped_call)
            *(node->is_off_cpu ? &off_cpu : &on_cpu) += node->seconds;
    /* Where the samples add up to more than there is, both kinds shrink alike. */
    double off_scale = on_cpu + off_cpu > outside ? outside / (on_cpu + off_cpu) : 1;
    double rest = fmax(outside - off_scale * off_cpu, 0);
    parts[PLOG_PART_COMPUTE] = on_cpu > 0 ? 0 : rest;
    for (const struct plog_timed_node *node = nodes + 1; node <= nodes + last_node; node++)
        if (!node->is_workers && !node->is_in_wrapped_call && node->seconds > 0)
            parts[node->part] += node->seconds * (node->is_off_cpu ? off_scale : rest / on_cpu);
    parts[PLOG_PART_MPI_WAIT] = fmin(plog_mpi_time(profile, PLOG_MPI_WAIT).sum, parts[PLOG_PART_MPI_TRANSFER]);
    parts[PLOG_PART_MPI_TRANSFER] -= parts[PLOG_PART_MPI_WAIT];
    const struct plog_table_info *table = plog_table_info(PLOG_TABLE_BREAKDOWN);
    plog_profile_record(profile, table, PLOG_ABSENT, table->key, parts);
}

static void fill_activity(struct plog_profile *profile, const struct plog_timed_node *nodes, int last_node) {
    const uint64_t narrowest = 32000000;
    uint64_t width = narrowest;
    for (enum plog_trail_id id = 0; id < PLOG_TRAILS; id++)
        while (plog_sampler_trail(id)->width * (uint64_t)plog_sampler_trail(id)->used > width * PLOG_ACTIVITY_BINS)
            width *= 2;
    struct plog_activity_bins *activity = &profile->activity;
    profile->incomplete |= !plog_activity_start(activity, (double)width / 1e9);
    for (enum plog_trail_id id = 0; activity->seconds && id < PLOG_TRAILS; id++) {
        const struct plog_trail *trail = plog_sampler_trail(id);
        for (int slot = 0; slot < trail->used; slot++) {
            int node = PLOG_LOAD(trail->slots[slot].node);
            uint64_t bin = (uint64_t)slot * trail->width / width;
            if (node == PLOG_NO_NODE || node > last_node || bin >= PLOG_ACTIVITY_BINS)
                continue;
            activity->seconds[bin][nodes[node].part] += (double)PLOG_LOAD(trail->slots[slot].nanoseconds) / 1e9;
            activity->bins = (int)bin < activity->bins ? activity->bins : (int)bin + 1;
        }
    }
}

/* Without the sites' waiting, the rank that spends least time in MPI is taken to wait for no other. */
void plog_parts_fill(struct plog_profile *profile, const struct plog_sampled_run *run,
                     const struct plog_timed_node *nodes, int last_node) {
    fill_breakdown(profile, run->mpi_seconds, nodes, last_node);
    if (last_node > 0)
        fill_activity(profile, nodes, last_node);
    if (run->is_alone)
        return;
    double negated = -plog_breakdown_part(profile, PLOG_PART_MPI_TRANSFER).sum;
    plog_comm_maximum(&negated, 1);
    if (!plog_profile_has_mpi_time(profile))
        plog_breakdown_split_mpi(profile, -negated);
}
