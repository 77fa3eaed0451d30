#include "profile/position.h"

#include "base/files.h"
#include "base/text.h"
#include "base/units.h"

const char *const plog_direction_names[PLOG_DIRECTIONS] = {"send", "receive", "collective"};
const char *const plog_pending_state_names[PLOG_PENDING_STATES] = {"awaited", "not awaited", "not started"};

const char *plog_position_text(const struct plog_position *position, const char *text) {
    struct plog_buffer repaired = {0};
    plog_text_add_repaired(&repaired, text);
    int id = plog_names_intern(position->texts, plog_buffer_text(&repaired));
    plog_buffer_free(&repaired);
    return id < 0 ? "" : plog_names_text(position->texts, id);
}

void plog_position_free(struct plog_position *position) {
    plog_buffer_free(&position->places);
    plog_buffer_free(&position->pending);
    plog_buffer_free(&position->comms);
    plog_buffer_free(&position->peers);
}

void plog_describe_stack(struct plog_buffer *text, const struct plog_place *places, int count) {
    for (int at = 0, shown = 0; at < count && shown < PLOG_SHOWN_PLACES; at++) {
        /* A function that the compiler has split may be there twice. */
        if (at > 0 && strcmp(places[at].function, places[at - 1].function) == 0)
            continue;
        shown++;
        plog_buffer_format(text, "%s%s", at ? " < " : " in ", places[at].function);
        if (*places[at].file)
            plog_buffer_format(text, " (%s:%d)", places[at].file + plog_folder_length(places[at].file),
                               places[at].line);
    }
}

void plog_describe_pending(struct plog_buffer *text, const struct plog_pending *pending) {
    bool is_receive = pending->direction == PLOG_RECEIVING;
    if (pending->direction == PLOG_COLLECTING)
        plog_buffer_format(text, "collective number %.0f", pending->number);
    else
        plog_buffer_format(text, "a %s", plog_direction_names[pending->direction]);
    if (pending->bytes > 0)
        plog_buffer_format(text, " of %s%s", is_receive ? "up to " : "", plog_cell_prefixed(pending->bytes, "B").text);
    if (pending->bytes < 0 && pending->elements > 0)
        plog_buffer_format(text, " of %s%.0f element%s", is_receive ? "up to " : "", pending->elements,
                           pending->elements == 1 ? "" : "s");
    if (pending->direction != PLOG_COLLECTING) {
        plog_buffer_add_text(text, is_receive ? " from " : " to ");
        plog_buffer_format(text,
                           pending->peer != PLOG_ANY ? "rank %d"
                           : is_receive              ? "any rank"
                                                     : "another job",
                           pending->peer);
        plog_buffer_format(text, pending->tag != PLOG_ANY ? " with tag %d" : " with any tag", pending->tag);
    }
    plog_buffer_format(text, " on %s", pending->comm_name);
}

void plog_describe_awaited(struct plog_buffer *text, const struct plog_position *position) {
    enum { SHOWN = 4 };
    int count = 0;
    PLOG_EACH (struct plog_pending, pending, position->pending)
        if (pending->state == PLOG_AWAITED && count++ < SHOWN) {
            plog_buffer_add_text(text, count > 1 ? ", and " : "");
            plog_describe_pending(text, pending);
        }
    if (count > SHOWN)
        plog_buffer_format(text, ", and %d more", count - SHOWN);
}

void plog_describe_position(struct plog_buffer *text, const struct plog_position *position,
                            const struct plog_pending *only) {
    struct plog_buffer awaited = {0};
    plog_buffer_format(text, "%s%s", *position->call ? "in " : "outside MPI", position->call);
    if (position->seconds >= 1) {
        plog_buffer_add_text(text, " for ");
        plog_buffer_add_text(text, plog_cell_duration(position->seconds).text);
    }
    plog_buffer_add_text(text, position->depth > 0 ? "," : "");
    if (position->depth > 0)
        plog_describe_stack(text, plog_position_places(position) + position->first_place, position->depth);
    if (only)
        plog_describe_pending(&awaited, only);
    else
        plog_describe_awaited(&awaited, position);
    if (awaited.size > 0)
        plog_buffer_format(text, ", waiting for %s", plog_buffer_text(&awaited));
    plog_buffer_free(&awaited);
}
