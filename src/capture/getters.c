/* The getters, which return single metrics of this rank. They use the same tally as the report. */
#include "base/lock.h"
#include "base/warnings.h"
#include "collect/collector.h"
#include "event/events.h"
#include "event/pairs.h"
#include "event/recorder.h"
#include "event/tally.h"
#include "stage/stages.h"
#include "stage/steps.h"

struct query {
    enum plog_table_id table;
    PLogStage stage;
    int id; /* Of the event, or of the class of the objects. */
    enum plog_metric metric;
};

/* Sums are kept per stage, because a rank's time in each stage is that of its slowest thread there. They are zero
 * between queries, and the recorder's lock guards them. */
static struct {
    double of_thread[PLOG_STAGE_IDS];
    double of_rank[PLOG_STAGE_IDS];
    PLogStage first, last;
} sums;

static void add_share(void *context, enum plog_table_id table, const struct plog_node *node,
                      const struct plog_share *share) {
    const struct query *query = context;
    PLogStage stage = plog_node_id(node->stage);
    if (table != query->table || (table != PLOG_TABLE_STAGES && plog_node_id(node) != query->id) ||
        (query->stage != PLOG_STAGE_ALL && query->stage != stage))
        return;
    sums.of_thread[stage] += share->metrics >> query->metric & 1 ? share->amounts[query->metric] : 0;
    sums.first = stage < sums.first ? stage : sums.first;
    sums.last = stage > sums.last ? stage : sums.last;
}

static double tally(struct query *query, int64_t reading) {
    struct plog_tally tally = {reading, add_share, query, false};
    sums.first = PLOG_STAGE_IDS;
    sums.last = 0;
    for (const struct plog_thread *thread = NULL; (thread = plog_recorder_next(thread));) {
        if (query->table == PLOG_TABLE_EVENTS)
            plog_tally_event(&tally, thread, query->id, (int)query->metric < PLOG_AMOUNTS);
        else
            plog_tally_thread(&tally, thread);
        for (PLogStage stage = sums.first; stage <= sums.last; stage++) {
            sums.of_rank[stage] = plog_metric_join_threads(query->metric, sums.of_rank[stage], sums.of_thread[stage]);
            sums.of_thread[stage] = 0;
        }
    }
    double total = 0;
    for (PLogStage stage = sums.first; stage <= sums.last; stage++) {
        total += sums.of_rank[stage];
        sums.of_rank[stage] = 0;
    }
    bool has_spans =
        query->table == PLOG_TABLE_EVENTS && (query->metric == METRIC_COUNT || query->metric == METRIC_TIME);
    for (const struct plog_pair *pair = NULL; has_spans && (pair = plog_pair_next(pair));)
        if (pair->event == query->id && (query->stage == PLOG_STAGE_ALL || query->stage == pair->stage))
            total += plog_pair_spans(pair, query->metric == METRIC_TIME, reading);
    return total;
}

static double open_ticks(const struct query *query, int64_t reading) {
    if (query->table == PLOG_TABLE_EVENTS)
        return plog_recorder_has(plog_self) ? (double)plog_tally_open_ticks(reading, plog_self, query->id, query->stage)
                                            : 0;
    PLogStage stage = query->stage == PLOG_STAGE_ALL ? PLOG_STAGE_MAIN : query->stage;
    return (double)plog_tally_open_ticks(reading, PLOG_LOAD(plog_recorder.main), plog_key(PLOG_NODE_STAGE, stage),
                                         stage);
}

static PLogErr answer(const char *call, struct query query, PLogMetric public_metric, double *value) {
    PLogErr error = query.stage == PLOG_STAGE_ALL ? PLOG_SUCCESS : plog_stage_resolve(call, &query.stage);
    if (error)
        return error;
    query.metric = plog_metric_of_public(public_metric);
    bool is_last_step = public_metric == PLOG_METRIC_LAST_STEP;
    bool is_tallied = public_metric != PLOG_METRIC_OPEN_TIME && !is_last_step;
    if (query.metric == PLOG_METRICS && is_tallied)
        return plog_warn(PLOG_ERR_BAD_ARGUMENT, call, "was given %d, which is no metric; the call is ignored",
                         public_metric);
    if (!plog_is_recording())
        return PLOG_SUCCESS;
    if (public_metric == PLOG_METRIC_GPU_TIME) {
        PLOG_TELL_COLLECTORS(refresh, (&(struct plog_capture){.may_use_devices = true}));
    }

    int64_t reading = plog_clock_ticks();
    plog_lock(&plog_recorder_lock);
    if (plog_is_recording() && is_last_step)
        *value = (double)plog_steps_last(reading, query.stage, query.id);
    else if (plog_is_recording())
        *value = is_tallied ? tally(&query, reading) : open_ticks(&query, reading);
    plog_unlock(&plog_recorder_lock);
    if (!is_tallied || plog_metric_info(query.metric)->unit == PLOG_UNIT_SECONDS)
        *value /= plog_clock_rate();
    return PLOG_SUCCESS;
}

PLogErr PLogStageGetMetric(PLogStage stage, PLogMetric public_metric, double *value) {
    if (!value)
        return plog_warn_null(__func__);
    *value = 0;
    return answer(__func__, (struct query){.table = PLOG_TABLE_STAGES, .stage = stage}, public_metric, value);
}

PLogErr PLogEventGetMetric(PLogStage stage, PLogEvent event, PLogMetric public_metric, double *value) {
    if (!value)
        return plog_warn_null(__func__);
    *value = 0;
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, __func__, event);
    return answer(__func__, (struct query){.table = PLOG_TABLE_EVENTS, .stage = stage, .id = event}, public_metric,
                  value);
}

PLogErr PLogClassGetObjects(PLogStage stage, PLogClass object_class, int64_t *created, int64_t *destroyed) {
    if (!created || !destroyed)
        return plog_warn_null(__func__);
    *created = *destroyed = 0;
    PLogErr error = stage == PLOG_STAGE_ALL ? PLOG_SUCCESS : plog_stage_resolve(__func__, &stage);
    if (!error && !plog_registry_has(&plog_classes, object_class))
        error = plog_registry_warn_unknown(&plog_classes, __func__, object_class);
    plog_lock(&plog_recorder_lock);
    if (!error && plog_is_recording()) {
        *created = (int64_t)tally(&(struct query){PLOG_TABLE_OBJECTS, stage, object_class, METRIC_CREATED}, 0);
        *destroyed = (int64_t)tally(&(struct query){PLOG_TABLE_OBJECTS, stage, object_class, METRIC_DESTROYED}, 0);
    }
    plog_unlock(&plog_recorder_lock);
    return error;
}

PLogErr PLogIsActive(bool *active) {
    if (!active)
        return plog_warn_null(__func__);
    *active = plog_is_recording();
    return PLOG_SUCCESS;
}

PLogErr PLogGetTime(double *seconds) {
    if (!seconds)
        return plog_warn_null(__func__);
    *seconds = plog_clock_seconds();
    return PLOG_SUCCESS;
}

#define AS_TEXT(number) #number
#define VERSION_TEXT(major, minor, patch) AS_TEXT(major) "." AS_TEXT(minor) "." AS_TEXT(patch)

const char *PLogVersion(void) {
    return VERSION_TEXT(PLOG_VERSION_MAJOR, PLOG_VERSION_MINOR, PLOG_VERSION_PATCH);
}
