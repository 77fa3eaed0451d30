/* Marks are instantaneous events, which only a timeline shows. */
#include "base/text.h"
#include "event/events.h"
#include "event/listeners.h"
#include "event/recorder.h"

PLogErr PLogEventMark(PLogEvent event, const char *text) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return PLOG_SUCCESS;
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, __func__, event);
    bool is_recorded =
        !plog_thread_is_frozen(thread) && PLOG_LOAD(plog_stage_cell) && !plog_event_is_off(thread, event);
    if (is_recorded && plog_thread_is_traced(thread)) {
        uint32_t size = text ? (uint32_t)plog_text_fitting(text, PLOG_LONGEST_PAYLOAD) : 0;
        plog_thread_now(thread);
        plog_listeners_note(thread, &(struct plog_record){PLOG_RECORD_MARK, event, 0, text, size});
    }
    return PLOG_SUCCESS;
}
