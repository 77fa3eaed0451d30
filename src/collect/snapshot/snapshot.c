/* Implements -log_snapshot. The helper thread periodically writes this rank's profile to disk, together with where the
 * main thread is. */
#include "base/clock.h"
#include "base/lock.h"
#include "base/safe_file.h"
#include "base/warnings.h"
#include "collect/collector.h"
#include "collect/helper_thread.h"
#include "collect/sites/locate.h"
#include "device/machine.h"
#include "event/overhead.h"
#include "event/read_view.h"
#include "runtime/outputs.h"
#include "view/deliver.h"

#include <errno.h>
#include <unistd.h>

/* These do not change while the helper thread runs. */
static struct plog_buffer path, run_name;
static struct plog_profile header; /* Metadata gathered on the program's thread, since that may call MPI. */
static struct plog_snapshot_mark run_mark;

static void add_path_to(const struct plog_node *node, struct plog_buffer *where) {
    if (node->parent && node->parent->parent)
        add_path_to(node->parent, where);
    if (plog_node_type(node) > PLOG_NODE_STAGE)
        return;
    plog_buffer_add_text(where, where->size ? " > " : "");
    plog_buffer_add_text(where, node->name);
}

/* Writes the main thread's open stages and events to `where`. Returns the seconds since the innermost began. */
static double find_where(int64_t reading, struct plog_buffer *where) {
    int64_t ticks = 0;
    plog_lock(&plog_recorder_lock);
    const struct plog_thread *thread = PLOG_LOAD(plog_recorder.main);
    const struct plog_node *node = thread ? PLOG_ACQUIRE(thread->current) : NULL;
    if (node) {
        add_path_to(node, where);
        plog_buffer_add_text(where, plog_thread_is_frozen(thread) ? " (paused)" : "");
        ticks = plog_node_is_open(node) ? plog_read_view_at(thread, reading).now - PLOG_LOAD(node->began) : 0;
    }
    plog_unlock(&plog_recorder_lock);
    if (plog_run.is_in_mpi_finalize) {
        plog_buffer_add_text(where, " > MPI_Finalize");
        return 0;
    }
    return (double)plog_larger(ticks, 0) / plog_clock_rate();
}

static void copy_metadata(struct plog_profile *profile) {
    for (enum plog_metadata field = 0; field < PLOG_METADATA_FIELDS; field++)
        if (header.metadata[field].known && plog_metadata_info(field)->is_text)
            plog_profile_set_text(profile, field, plog_profile_metadata_text(&header, field));
        else if (header.metadata[field].known && plog_metadata_info(field)->key)
            plog_profile_set_number(profile, field, header.metadata[field].number);
}

/* A failure causes a warning, and leaves the previous snapshot in place. */
static void write_snapshot(int64_t reading) {
    struct plog_profile profile;
    struct plog_buffer where = {0};
    struct plog_names texts = {.capacity = 0};
    struct plog_position position = {.texts = &texts};
    struct plog_snapshot_mark mark = run_mark;
    mark.finished = plog_run.has_stopped && plog_run.ending == PLOG_IN_ORDER;
    mark.is_in_mpi_finalize = plog_run.is_in_mpi_finalize;
    mark.written = plog_clock_date();
    mark.open_seconds = find_where(reading, &where);
    mark.where = plog_buffer_text(&where);
    mark.position = plog_sites_locate(&position, reading, PLOG_WITH_ADDRESSES) ? &position : NULL;
    struct plog_capture capture = {.rank = mark.rank,
                                   .reading = reading,
                                   .with_metrics = true,
                                   .with_sections = true,
                                   .with_tree = true,
                                   .is_snapshot = true,
                                   .gives_way = !plog_run.has_stopped};
    if (!plog_capture(&profile, &capture)) {
        plog_profile_free(&profile);
        capture.gives_way = false;
        plog_capture(&profile, &capture);
    }
    copy_metadata(&profile);
    const struct plog_view view = {.profile = &profile, .mark = &mark};
    int error = profile.incomplete ? ENOMEM : plog_write_file(plog_format_named("json"), path.bytes, &view);
    if (error)
        plog_warn(PLOG_ERR_WRITE_FAILED, "a snapshot", "could not be written to %s: %s; any earlier one stays",
                  path.bytes, strerror(error));
    plog_profile_free(&profile);
    plog_buffer_free(&where);
    plog_position_free(&position);
    plog_names_free(&texts);
}

static PLogErr prepare(void) {
    plog_outputs_folder("snapshot", &path);
    if (path.size > 0)
        plog_buffer_format(&path, "/" PLOG_SNAPSHOT_PREFIX "%d" PLOG_SNAPSHOT_SUFFIX, plog_run.rank);
    int error = plog_run.rank == 0 && path.size > 0 && !path.failed ? plog_safe_file_probe(path.bytes, false) : 0;
    return error ? plog_warn(PLOG_ERR_BAD_OPTION, path.bytes, "cannot be written: %s", strerror(error)) : PLOG_SUCCESS;
}

static void start(void) {
    static struct plog_helper_task task = {write_snapshot, .frames_run = true, .name = "snapshots",
                                           .loss = "are not taken, and the run goes on"};
    bool is_shared = plog_run_lone_rank() < 0;
    if (path.size == 0 && !path.failed)
        return;
    /* Ranks that have not initialized MPI cannot agree on a run id, and share only their launcher. Their snapshots are
     * matched by overlapping lifetimes, so the first ones are written sooner. */
    if (is_shared)
        plog_buffer_add_text(&run_name, plog_run.identity.labels.unique);
    else
        plog_buffer_format(&run_name, "%s-%ld", plog_machine_system().host, (long)getppid());
    task.starts_early = !is_shared;
    run_mark = (struct plog_snapshot_mark){.run = plog_buffer_text(&run_name),
                                           .run_is_shared = is_shared,
                                           .rank = plog_run.rank,
                                           .ranks = plog_run.ranks,
                                           .started = plog_clock_date(),
                                           .period = plog_run_period()};
    plog_profile_init(&header, plog_run.rank);
    plog_identity_describe_run(&plog_run.identity, &header, false);
    if (plog_run.rank == 0)
        plog_identity_describe_machine(&header);
    /* The first call measures the overhead, and that must happen on one of the program's threads. */
    plog_overhead_per_call();
    if (path.failed || run_name.failed)
        plog_warn(PLOG_ERR_LIMIT, task.name, "%s: %s", task.loss, strerror(ENOMEM));
    else
        plog_helper_add(&task);
}

static void release(void) {
    plog_profile_free(&header);
    plog_buffer_free(&path);
    plog_buffer_free(&run_name);
}

const struct plog_collector plog_snapshot_collector = {.prepare = prepare, .start = start, .release = release};
