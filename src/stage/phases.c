#include "stage/phases.h"

#include <string.h>

enum plog_section plog_section_of(const struct plog_node *node) {
    static const PLogStage stage_of[PLOG_SECTIONS] = {[PLOG_SECTION_STARTUP] = PLOG_STAGE_STARTUP,
                                                      [PLOG_SECTION_LOOP] = PLOG_STAGE_TIME_LOOP,
                                                      [PLOG_SECTION_POST] = PLOG_STAGE_POST,
                                                      [PLOG_SECTION_WARMUP] = PLOG_STAGE_WARMUP};
    for (const struct plog_node *stage = node->stage; stage->parent; stage = stage->parent->stage)
        for (enum plog_section section = 0; section < PLOG_SECTIONS; section++)
            if (plog_node_id(stage) == stage_of[section])
                return section;
    return PLOG_SECTIONS;
}

/* To save time, this skips the rarer metrics of a node in which they have always been zero. */
PLOG_ALWAYS_INLINE void read_into(const struct plog_read_view *view, const struct plog_node *node, double *metrics) {
    metrics[PLOG_MARK_TICKS] = (double)plog_read_ticks(view, node);
    metrics[PLOG_MARK_BEGINS] = (double)plog_read_begins(view, node);
    if (PLOG_LIKELY(PLOG_LOAD(node->has_counts))) {
        metrics[PLOG_MARK_EXTRA_CALLS] = plog_read_extra_calls(view, node);
        metrics[PLOG_MARK_QUANTITY] = plog_read_amount(view, node, METRIC_QUANTITY);
        metrics[PLOG_MARK_MESSAGES] = plog_read_amount(view, node, METRIC_MESSAGES);
        metrics[PLOG_MARK_BYTES] = plog_read_amount(view, node, METRIC_BYTES);
    }
    if (PLOG_UNLIKELY(PLOG_LOAD(node->has_overlapped)))
        metrics[PLOG_MARK_REMAINDER] = (double)plog_read_remainder(view, node);
}

void plog_phases_read(const struct plog_read_view *view, const struct plog_node *node, double metrics[PLOG_MARKS]) {
    memset(metrics, 0, PLOG_MARKS * sizeof *metrics);
    read_into(view, node, metrics);
}

void plog_phases_mark(int64_t reading, bool at_first_begin) {
    struct plog_step_path *path;
    for (const struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));) {
        const struct plog_read_view view = plog_read_view_at(thread, reading);
        const struct plog_step_paths *paths = plog_paths_of(thread);
        PLOG_EACH_AWAKE (path, paths)
            if (path->has_marks)
                read_into(&view, path->node, at_first_begin ? path->first_begin : path->last_end);
    }
}

void plog_phases_split(const struct plog_thread *thread, const struct plog_read_view *view,
                       const struct plog_node *node, enum plog_progress progress,
                       double parts[PLOG_SECTIONS][PLOG_MARKS]) {
    static const double zeros[PLOG_MARKS];
    const struct plog_step_path *path = plog_paths_find(thread, node);
    double now[PLOG_MARKS];
    plog_phases_read(view, node, now);
    /* A node with no path has either not run since the first step began, or not existed before the latest edge. */
    const double *unmarked = plog_node_is_dormant(node) ? now : zeros;
    const double *loop_begin = progress == PLOG_BEFORE_STEPS ? now : path ? path->first_begin : unmarked;
    const double *loop_end = progress != PLOG_AFTER_A_STEP ? now : path ? path->last_end : unmarked;
    for (int metric = 0; metric < PLOG_MARKS; metric++) {
        parts[PLOG_SECTION_STARTUP][metric] = loop_begin[metric];
        parts[PLOG_SECTION_LOOP][metric] = loop_end[metric] - loop_begin[metric];
        parts[PLOG_SECTION_POST][metric] = now[metric] - loop_end[metric];
        parts[PLOG_SECTION_WARMUP][metric] = 0;
    }
}
