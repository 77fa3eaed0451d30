/* Finds the files of one run in a folder, and reports what is wrong with them. */
#include "schema/timeline_block.h"
#include "trace/clocks.h"
#include "trace/scan.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Beyond this many, cut or damaged files are counted but not named. */
enum { MAX_NAMED = 3 };

static void free_rank(struct plog_timeline_rank *rank) {
    free(rank->path);
    free(rank->events.items);
    free(rank->stages.items);
    free(rank->threads.items);
    plog_buffer_free(&rank->worker_blocks);
    plog_buffer_free(&rank->pending);
}

/* Returns the rank in a timeline file's name, or -1 for any other file. */
static int rank_named(const char *name) {
    char proper[64];
    long rank = strtol(name + strcspn(name, "0123456789"), NULL, 10);
    (void)snprintf(proper, sizeof proper, PLOG_TIMELINE_PREFIX "%ld" PLOG_TIMELINE_SUFFIX, rank);
    return rank < PLOG_MAX_TRACED_RANKS && strcmp(name, proper) == 0 ? (int)rank : -1;
}

static bool add_file(struct plog_timeline *timeline, const char *folder, int number) {
    struct plog_buffer path = plog_timeline_path(folder, number);
    if (path.failed || !PLOG_RESERVE(timeline->ranks, timeline->rank_capacity, timeline->rank_count + 1)) {
        plog_buffer_free(&path);
        return plog_timeline_needs(timeline, false);
    }
    timeline->ranks[timeline->rank_count++] = (struct plog_timeline_rank){.path = path.bytes, .head.rank = number};
    return true;
}

static int compare_ranks(const void *first, const void *second) {
    return ((const struct plog_timeline_rank *)first)->head.rank -
           ((const struct plog_timeline_rank *)second)->head.rank;
}

static bool list_files(struct plog_timeline *timeline, const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return plog_timeline_fail(timeline, "cannot read %s: %s%s", folder, strerror(errno),
                                  errno == ENOTDIR ? "; give the folder that -log_timeline wrote" : "");
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (rank_named(entry->d_name) >= 0 && !add_file(timeline, folder, rank_named(entry->d_name)))
            break;
    closedir(listing);
    if (timeline->rank_count == 0)
        return plog_timeline_fail(timeline,
                                  "%s has no " PLOG_TIMELINE_PREFIX "N" PLOG_TIMELINE_SUFFIX
                                  " file; run the program with -log_timeline DIR",
                                  folder);
    qsort(timeline->ranks, (size_t)timeline->rank_count, sizeof *timeline->ranks, compare_ranks);
    return !plog_timeline_has_failed(timeline);
}

/* Ranks that never communicated share no run id, so they are matched by their program and start time. */
static bool share_a_run(const struct plog_timeline_rank *one, const struct plog_timeline_rank *other) {
    const double longest_start = 60;
    if (one->head.world_size != other->head.world_size)
        return false;
    if (one->head.is_shared && other->head.is_shared)
        return one->run == other->run;
    return one->program == other->program && fabs(one->head.date - other->head.date) < longest_start;
}

static void tell_of_file(struct plog_timeline *timeline, const struct plog_timeline_rank *rank, int *told) {
    timeline->is_damaged |= rank->state == PLOG_FILE_DAMAGED;
    if ((rank->state == PLOG_FILE_WHOLE && rank->has_head) || ++*told > MAX_NAMED)
        return;
    const char *plight = rank->state == PLOG_FILE_DAMAGED ? "damaged" : "cut off";
    if (rank->has_head)
        plog_timeline_notice(timeline, "%s is %s, and is read up to its last whole block: %lld of %lld bytes",
                             rank->path, plight, (long long)rank->good_size, (long long)rank->file_size);
    else
        plog_timeline_notice(timeline, "%s is %s at its start%s, and is left out", rank->path, plight,
                             rank->state == PLOG_FILE_DAMAGED ? " or is no timeline" : "");
}

static void keep_newest_run(struct plog_timeline *timeline) {
    struct plog_timeline_rank newest = {0};
    for (int at = 0; at < timeline->rank_count; at++)
        if (timeline->ranks[at].has_head && (!newest.has_head || timeline->ranks[at].head.date > newest.head.date))
            newest = timeline->ranks[at];
    int kept = 0;
    int older = 0;
    int first_older = 0;
    int told = 0;
    for (int at = 0; at < timeline->rank_count; at++) {
        struct plog_timeline_rank *rank = &timeline->ranks[at];
        bool belongs = rank->has_head && share_a_run(rank, &newest);
        if (rank->has_head && !belongs)
            first_older = older++ ? first_older : rank->head.rank;
        else
            tell_of_file(timeline, rank, &told);
        if (belongs)
            timeline->ranks[kept++] = *rank;
        else
            free_rank(rank);
    }
    timeline->rank_count = kept;
    if (told > MAX_NAMED)
        plog_timeline_notice(timeline, "more files are cut off or damaged: %d in all", told);
    if (older > 0)
        plog_timeline_notice(
            timeline,
            "files of an earlier run, or of one beside it on another communicator, are left out: %d, from rank %d on",
            older, first_older);
}

static void tell_of_run(struct plog_timeline *timeline, int expected) {
    int unfinished = 0;
    int first = 0;
    for (const struct plog_timeline_rank *rank = timeline->ranks; rank < timeline->ranks + timeline->rank_count; rank++)
        if (!rank->is_finished && unfinished++ == 0)
            first = rank->head.rank;
    char others[48] = "";
    if (unfinished > 1)
        (void)snprintf(others, sizeof others, " and %d more", unfinished - 1);
    if (unfinished > 0)
        plog_timeline_notice(timeline,
                             "the run's end is missing on rank %d%s: the job was killed or still runs, or a disk was "
                             "full. What was open is closed at the last record",
                             first, others);
    if (timeline->rank_count < expected)
        plog_timeline_notice(timeline, "only %d of the run's %d ranks have a file here", timeline->rank_count,
                             expected);
}

bool plog_timeline_open(struct plog_timeline *timeline, const char *folder, int rank) {
    memset(timeline, 0, sizeof *timeline);
    if (!(rank == PLOG_EVERY_RANK ? list_files(timeline, folder) : add_file(timeline, folder, rank)))
        return false;
    for (struct plog_timeline_rank *file = timeline->ranks; file < timeline->ranks + timeline->rank_count; file++) {
        int named = file->head.rank;
        if (!plog_timeline_scan(timeline, file))
            return false;
        if (file->head.rank != named)
            return plog_timeline_fail(timeline, "%s holds rank %d; each file must keep its name", file->path,
                                      file->head.rank);
    }
    keep_newest_run(timeline);
    if (timeline->rank_count == 0)
        return plog_timeline_fail(timeline, "%s has no timeline that can be read", folder);
    for (int at = 0; at < timeline->rank_count; at++) {
        timeline->ranks[at].first_lane = timeline->lane_count;
        timeline->lane_count += timeline->ranks[at].threads.count;
    }
    tell_of_run(timeline, rank == PLOG_EVERY_RANK ? timeline->ranks->head.ranks : 1);
    plog_timeline_align(timeline);
    return plog_timeline_needs(timeline, plog_comms_define_world(&timeline->comms, timeline->ranks->head.world_size));
}

void plog_timeline_close(struct plog_timeline *timeline) {
    for (int at = 0; at < timeline->rank_count; at++)
        free_rank(&timeline->ranks[at]);
    free(timeline->ranks);
    plog_names_free(&timeline->names);
    plog_names_free(&timeline->labels);
    plog_comms_free(&timeline->comms);
    plog_buffer_free(&timeline->notices);
    plog_buffer_free(&timeline->problem);
}
