/* The calls of plog_mpi.h. */
#include "base/warnings.h"
#include "comm/comm_mpi.h"
#include "event/events.h"
#include "event/recorder.h"
#include "runtime/run.h"
#include "runtime/wrappers.h"
#include "schema/standard_names.h"

#include <plog/plog_mpi.h>

PLogErr PLogSetComm(MPI_Comm comm) {
    struct plog_guard guard;
    plog_run_enter(&guard);
    plog_wrappers_give_way();
    const char *problem = plog_comm_choose(comm);
    plog_run_leave(&guard);
    return problem ? plog_warn(PLOG_ERR_BAD_ARGUMENT, __func__, "%s; the call is ignored", problem) : PLOG_SUCCESS;
}

/* The wait is recorded as a separate event, so that it is in no other event's self time and the times still add up. */
static PLogErr find_wait_of(PLogEvent event, PLogEvent *wait) {
    static const char call[] = "PLogEventSync";
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, call, event);
    if (plog_event_is_off(plog_recorder_enter(), event))
        return PLOG_SUCCESS;
    char name[PLOG_SYNC_NAME_SIZE];
    plog_sync_name(plog_registry_name(&plog_events, event), name);
    return plog_event_register(call, name, PLOG_CLASS_NONE, wait);
}

PLogErr PLogEventSync(PLogEvent event, MPI_Comm comm) {
    if (!PLOG_ACQUIRE(plog_run.sync))
        return PLOG_SUCCESS;
    const char *problem = plog_comm_check_barrier(comm);
    if (problem)
        return plog_warn(PLOG_ERR_BAD_ARGUMENT, __func__, "%s; there is no barrier", problem);
    /* Enter the barrier even if the event is invalid or inactive on this rank, because the others are waiting. */
    PLogEvent wait = 0;
    PLogErr error = find_wait_of(event, &wait);
    if (wait)
        PLogEventBegin(wait);
    plog_comm_barrier(comm);
    if (wait)
        PLogEventEnd(wait);
    return error;
}
