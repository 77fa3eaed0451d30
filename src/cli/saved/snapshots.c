#include "cli/saved/snapshots.h"

#include "base/safe_file.h"
#include "findings/findings.h"
#include "profile/breakdown.h"
#include "profile/json/load.h"
#include "profile/merge.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct snapshot {
    struct plog_document document;
    struct plog_snapshot_mark mark; /* Its strings belong to the document. */
    struct plog_profile profile;
    struct plog_position position;
    struct plog_names texts; /* Holds the position's strings, unless it is to be kept. */
};

static struct plog_snapshot_mark read_mark(const struct plog_item *item, int rank) {
    struct plog_snapshot_mark mark = {.run = plog_member_text(item, "run")};
    mark.run_is_shared = plog_member_flag_or(item, "run_is_shared", true);
    mark.finished = plog_member_flag_or(item, "finished", false);
    mark.is_in_mpi_finalize = plog_member_flag_or(item, "in_mpi_finalize", false);
    mark.rank = plog_member_whole(item, "rank", rank, rank);
    mark.ranks = plog_member_whole(item, "ranks", rank + 1, PLOG_MAX_RANKS);
    mark.started = plog_member_number(item, "started");
    mark.written = plog_member_number(item, "written");
    mark.period = plog_member_number(item, "period");
    mark.where = plog_member_text(item, "where");
    mark.open_seconds = plog_member_number(item, "open_seconds");
    return mark;
}

/* The snapshot must be freed even if this fails. */
static bool read_snapshot(struct snapshot *snapshot, const char *folder, int rank, struct plog_buffer *fault,
                          struct plog_names *kept_texts) {
    struct plog_buffer path = {0};
    plog_buffer_format(&path, "%s/" PLOG_SNAPSHOT_PREFIX "%d" PLOG_SNAPSHOT_SUFFIX, folder, rank);
    struct plog_item root = plog_document_read(&snapshot->document, plog_buffer_text(&path), NULL);
    plog_load_profile(&snapshot->profile, &root);
    struct plog_item mark = plog_item_required(&root, "snapshot");
    snapshot->mark = read_mark(&mark, rank);
    struct plog_item position = plog_item_member(&mark, "position");
    snapshot->texts = (struct plog_names){.capacity = 0};
    snapshot->position = (struct plog_position){.texts = kept_texts ? kept_texts : &snapshot->texts};
    if (position.value)
        plog_load_position(&snapshot->position, &position);
    if (snapshot->profile.ranks != 1)
        plog_item_fail(&mark, "should be of one rank");
    if (snapshot->document.failed && fault && fault->size == 0)
        plog_buffer_format(fault, "%s: %s", plog_buffer_text(&path), snapshot->document.fault);
    plog_buffer_free(&path);
    return !snapshot->document.failed;
}

static void free_snapshot(struct snapshot *snapshot) {
    plog_profile_free(&snapshot->profile);
    plog_position_free(&snapshot->position);
    plog_names_free(&snapshot->texts);
    plog_document_free(&snapshot->document);
}

/* Returns the rank in a snapshot's file name, or -1 for any other file, such as a draft that a killed rank left. */
static int rank_named(const char *name) {
    char written[64];
    long rank = strncmp(name, PLOG_SNAPSHOT_PREFIX, strlen(PLOG_SNAPSHOT_PREFIX)) == 0
                    ? strtol(name + strlen(PLOG_SNAPSHOT_PREFIX), NULL, 10)
                    : -1;
    (void)snprintf(written, sizeof written, PLOG_SNAPSHOT_PREFIX "%ld" PLOG_SNAPSHOT_SUFFIX, rank);
    return rank >= 0 && rank < PLOG_MAX_RANKS && strcmp(name, written) == 0 ? (int)rank : -1;
}

static bool keep_text(struct plog_snapshots *snapshots, const char **text) {
    int id = plog_names_intern(&snapshots->texts, *text);
    *text = id < 0 ? "" : plog_names_text(&snapshots->texts, id);
    return id >= 0;
}

static bool keep_mark(struct plog_snapshots *snapshots, int at, struct plog_snapshot_mark mark) {
    if (!keep_text(snapshots, &mark.run) || !keep_text(snapshots, &mark.where) ||
        !PLOG_RESERVE(snapshots->marks, snapshots->capacity, at + 1))
        return false;
    snapshots->marks[at] = mark;
    return true;
}

static int list_marks(struct plog_snapshots *snapshots) {
    DIR *folder = opendir(snapshots->folder);
    if (!folder)
        return errno;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct snapshot snapshot;
        int rank = rank_named(entry->d_name);
        if (rank < 0)
            continue;
        bool is_kept = read_snapshot(&snapshot, snapshots->folder, rank, &snapshots->first_fault, NULL) &&
                       keep_mark(snapshots, snapshots->count, snapshot.mark);
        snapshots->count += is_kept;
        snapshots->unreadable += !is_kept;
        free_snapshot(&snapshot);
    }
    closedir(folder);
    return 0;
}

/* Ranks that have not agreed on a run id belong to one run if their lifetimes overlapped, or if they had the same
 * launcher and had only just started. */
static bool is_same_run(const struct plog_snapshot_mark *mark, const struct plog_snapshot_mark *latest) {
    const double first_moments = 2;
    bool same_name = strcmp(mark->run, latest->run) == 0;
    if (mark->ranks != latest->ranks || mark->run_is_shared || latest->run_is_shared)
        return mark->ranks == latest->ranks && same_name;
    return mark->written + (same_name && !mark->finished ? first_moments : 0) >= latest->started;
}

static int compare_ranks(const void *first, const void *second) {
    return ((const struct plog_snapshot_mark *)first)->rank - ((const struct plog_snapshot_mark *)second)->rank;
}

static void keep_latest_run(struct plog_snapshots *snapshots) {
    struct plog_snapshot_mark latest = snapshots->marks[0];
    int kept = 0;
    for (int at = 1; at < snapshots->count; at++)
        if (snapshots->marks[at].started > latest.started)
            latest = snapshots->marks[at];
    for (int at = 0; at < snapshots->count; at++)
        if (is_same_run(&snapshots->marks[at], &latest))
            snapshots->marks[kept++] = snapshots->marks[at];
    snapshots->of_other_runs = snapshots->count - kept;
    snapshots->count = kept;
    qsort(snapshots->marks, (size_t)kept, sizeof *snapshots->marks, compare_ranks);
}

/* A new job may have taken over the folder since the marks were listed. */
static bool read_again(struct snapshot *snapshot, const struct plog_snapshots *snapshots, int at,
                       struct plog_names *kept_texts) {
    const struct plog_snapshot_mark *mark = &snapshots->marks[at];
    return read_snapshot(snapshot, snapshots->folder, mark->rank, NULL, kept_texts) &&
           snapshot->mark.started == mark->started;
}

static struct plog_position *take_position(struct snapshot *snapshot) {
    struct plog_position *kept = snapshot->position.call ? malloc(sizeof *kept) : NULL;
    if (kept) {
        *kept = snapshot->position;
        snapshot->position = (struct plog_position){0};
    }
    return kept;
}

static void merge_files(struct plog_snapshots *snapshots, struct plog_profile *merged) {
    int kept = 0;
    for (int at = 0; at < snapshots->count; at++) {
        struct snapshot snapshot;
        bool is_kept =
            read_again(&snapshot, snapshots, at, &snapshots->texts) && keep_mark(snapshots, kept, snapshot.mark);
        if (is_kept) {
            snapshots->marks[kept].position = take_position(&snapshot);
            plog_findings_prepare(&snapshot.profile);
        }
        if (!is_kept) {
            snapshots->of_other_runs++;
        } else if (kept++ > 0) {
            plog_profile_merge(merged, &snapshot.profile);
        } else {
            *merged = snapshot.profile;
            plog_profile_init(&snapshot.profile, 0);
        }
        free_snapshot(&snapshot);
    }
    snapshots->count = kept;
}

static struct plog_whereabouts locate(void *context, int rank) {
    struct snapshot snapshot;
    read_snapshot(&snapshot, ((const struct plog_snapshots *)context)->folder, rank, NULL, NULL);
    struct plog_whereabouts place = plog_profile_whereabouts(&snapshot.profile);
    free_snapshot(&snapshot);
    return place;
}

bool plog_snapshots_merge(struct plog_snapshots *snapshots, const char *folder, struct plog_profile *merged,
                          struct plog_buffer *problem) {
    *snapshots = (struct plog_snapshots){.folder = folder};
    plog_profile_init(merged, 0);
    int error = list_marks(snapshots);
    if (snapshots->count > 0) {
        keep_latest_run(snapshots);
        merge_files(snapshots, merged);
    }
    if (snapshots->count > 0) {
        merged->unfinished = !plog_snapshots_are_whole(snapshots);
        if (merged->tables[PLOG_TABLE_MPI_TIME].count == 0)
            plog_breakdown_split_mpi(merged, plog_breakdown_part(merged, PLOG_PART_MPI_TRANSFER).min);
        plog_snapshots_find_hang(snapshots, merged);
        plog_findings_make(merged, locate, snapshots);
        plog_snapshots_describe(snapshots, merged);
    } else if (snapshots->unreadable > 0) {
        plog_buffer_add_text(problem, plog_buffer_text(&snapshots->first_fault));
    } else {
        plog_buffer_format(problem, "%s: %s", folder,
                           error ? strerror(error) : "the folder has no snapshot; -log_snapshot DIR writes them");
    }
    return snapshots->count > 0;
}

bool plog_snapshots_each_rank(const struct plog_snapshots *snapshots, plog_rank_visitor *visit, void *context) {
    bool complete = true;
    for (int at = 0; at < snapshots->count; at++) {
        struct snapshot snapshot;
        if (read_again(&snapshot, snapshots, at, NULL))
            visit(context, &snapshot.profile);
        else
            complete = false;
        free_snapshot(&snapshot);
    }
    return complete;
}

bool plog_snapshots_are_whole(const struct plog_snapshots *snapshots) {
    int finished = 0;
    for (int at = 0; at < snapshots->count; at++)
        finished += snapshots->marks[at].finished;
    return snapshots->count > 0 && finished == snapshots->marks[0].ranks;
}

bool plog_snapshots_own_file(const struct plog_snapshots *snapshots, const char *path) {
    const char *slash = strrchr(path, '/');
    char *folder = slash && rank_named(slash + 1) >= 0 ? strndup(path, (size_t)(slash + 1 - path)) : NULL;
    bool owns = folder && snapshots->folder && plog_safe_file_is_same(folder, snapshots->folder);
    free(folder);
    return owns;
}

void plog_snapshots_free(struct plog_snapshots *snapshots) {
    for (int at = 0; at < snapshots->count; at++) {
        if (snapshots->marks[at].position)
            plog_position_free(snapshots->marks[at].position);
        free(snapshots->marks[at].position);
    }
    free(snapshots->marks);
    plog_buffer_free(&snapshots->first_fault);
    plog_buffer_free(&snapshots->status);
    plog_names_free(&snapshots->texts);
    *snapshots = (struct plog_snapshots){0};
}
