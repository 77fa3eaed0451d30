/* Instants, which only a timeline shows. */
#include "event/events.h"
#include "event/listeners.h"
#include "event/recorder.h"

/* A text that is too long is cut between characters. */
static uint32_t length_to_keep(const char *text) {
    size_t length = text ? strnlen(text, PLOG_LONGEST_PAYLOAD) : 0;
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    return (uint32_t)length;
}

PLogErr PLogEventMark(PLogEvent event, const char *text) {
    struct plog_thread *thread = plog_recorder_enter();
    if (!thread)
        return PLOG_SUCCESS;
    if (!plog_event_exists(event))
        return plog_registry_warn_unknown(&plog_events, __func__, event);
    bool is_recorded =
        !plog_thread_is_frozen(thread) && PLOG_LOAD(plog_stage_cell) && !PLOG_LOAD(plog_event_off[event]);
    if (is_recorded && plog_thread_is_taped(thread)) {
        plog_thread_now(thread);
        plog_listeners_note(thread, &(struct plog_record){PLOG_RECORD_MARK, event, 0, text, length_to_keep(text)});
    }
    return PLOG_SUCCESS;
}
