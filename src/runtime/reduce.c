/* PLogEventReduce, which lets a program act on its own load. */
#include "base/warnings.h"
#include "comm/comm.h"
#include "runtime/run.h"

/* Returns false if this process has no other ranks to meet. */
static bool meets_other_ranks(const char *call) {
    struct plog_guard guard;
    plog_run_enter(&guard);
    bool meets = plog_run.running && plog_run_prepare_to_report(call) && plog_comm_size() > 1;
    plog_run_leave(&guard);
    return meets;
}

/* A rank with a bad argument still takes part, because the others are waiting. They wait without the run's lock, which
 * the report of a job that hangs needs. */
PLogErr PLogEventReduce(PLogStage stage, PLogEvent event, PLogMetric metric, PLogStatistic *statistic) {
    double value = 0;
    PLogErr error = event ? PLogEventGetMetric(stage, event, metric, &value) : PLOG_SUCCESS;
    PLogStatistic result = {value, value, value, 0, 0};
    if (meets_other_ranks(__func__)) {
        PLogRegionBegin("PLogEventReduce (sync)");
        plog_comm_reduce(&result);
        PLogRegionEnd("PLogEventReduce (sync)");
    }
    if (!statistic)
        return plog_warn_null(__func__);
    *statistic = result;
    return error;
}
