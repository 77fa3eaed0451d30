#include "event/pause.h"

#include "base/warnings.h"
#include "event/listeners.h"
#include "event/recorder.h"

static PLogErr change_pauses(int change) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return PLOG_SUCCESS;
    if (thread->pauses + change < 0)
        return plog_warn(PLOG_ERR_END_WITHOUT_BEGIN, "PLogResume", "came without a PLogPause; it is ignored");
    plog_thread_now(thread);
    thread->pauses += change;
    plog_thread_settle(thread);
    plog_listeners_catch_up(thread);
    return PLOG_SUCCESS;
}

PLogErr PLogPause(void) {
    return change_pauses(1);
}

PLogErr PLogResume(void) {
    return change_pauses(-1);
}

void plog_pause_set_profiling(bool on) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return;
    plog_thread_now(thread);
    thread->profiling_off = !on;
    plog_thread_settle(thread);
    plog_listeners_catch_up(thread);
}
