#include "collect/timeline/pending.h"

#include "collect/sites/locate.h"
#include "event/listeners.h"

/* The words are those of the text export. */
static void add_pending(struct plog_buffer *words, const struct plog_pending *pending) {
    plog_buffer_add_text(words, plog_direction_names[pending->direction]);
    if (pending->direction == PLOG_COLLECTING)
        plog_buffer_format(words, " number=%.0f", pending->number);
    if (pending->peer != PLOG_ANY)
        plog_buffer_format(words, pending->direction == PLOG_SENDING ? " to=%d" : " from=%d", pending->peer);
    if (pending->tag != PLOG_ANY)
        plog_buffer_format(words, " tag=%d", pending->tag);
    if (pending->bytes >= 0)
        plog_buffer_format(words, " bytes=%.0f", pending->bytes);
    else if (pending->elements > 0)
        plog_buffer_format(words, " elements=%.0f", pending->elements);
    plog_buffer_add_text(words, " on ");
    plog_buffer_add_word(words, pending->comm_name);
}

void plog_timeline_define_pending(int64_t reading) {
    const double stuck_seconds = 0.5;
    struct plog_names texts = {.capacity = 0};
    struct plog_position position = {.texts = &texts};
    struct plog_buffer words = {0};
    plog_sites_locate(&position, reading, PLOG_WITHOUT_STACKS);
    PLOG_EACH (struct plog_pending, pending, position.pending)
        if (pending->state == PLOG_AWAITED)
            add_pending(&words, pending);
    if (words.size > 0 && !words.failed)
        plog_listeners_define(&(struct plog_record){PLOG_RECORD_PENDING, position.seconds >= stuck_seconds, reading,
                                                    words.bytes, (uint32_t)words.size});
    plog_buffer_free(&words);
    plog_position_free(&position);
    plog_names_free(&texts);
}
