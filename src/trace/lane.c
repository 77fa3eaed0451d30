#include "trace/lane.h"

#include "base/numbers.h"
#include "base/text.h"
#include "trace/clocks.h"

static const struct plog_interval steps = {PLOG_ENTRY_STEP_BEGIN, PLOG_ENTRY_STEP_END, "step", "Step"};
static const struct plog_interval pauses = {PLOG_ENTRY_PAUSE, PLOG_ENTRY_RESUME, "pause", "Paused"};
static const struct plog_interval spills = {PLOG_ENTRY_SPILL_BEGIN, PLOG_ENTRY_SPILL_END, "spill", "Timeline spill"};

/* A record that was timed just before a spill may be stored after the spill's own record. The end of a spill is
 * therefore held back until a record is at least as late. */
static bool spill_ends_first(const struct plog_lane *lane) {
    return lane->is_spilling && lane->spill_end <= lane->record_time;
}

static void set_time(struct plog_lane *lane) {
    lane->time = spill_ends_first(lane) ? lane->spill_end : lane->record_time;
}

void plog_lane_advance(struct plog_lane *lane, struct plog_timeline *timeline) {
    const struct plog_timeline_rank *rank = lane->cursor.rank;
    lane->is_at_end = !plog_cursor_next(&lane->cursor, timeline, &lane->record);
    /* In a file that is cut off, the thread may have done more than its records show, so it ends at the last time up to
     * which all records are present. */
    if (lane->is_at_end)
        lane->record = (struct plog_record){.type = PLOG_RECORD_THREAD_END,
                                            .ticks = rank->is_finished ? rank->last_ticks : rank->whole_until};
    lane->record_time = plog_larger(lane->record_time, plog_timeline_time(rank, lane->record.ticks));
    set_time(lane);
}

static bool give(const struct plog_lane *lane, const struct plog_merge *merge, struct plog_entry entry) {
    entry.rank = lane->cursor.rank;
    entry.thread = lane->thread;
    entry.time = lane->time;
    entry.open = lane->open;
    entry.depth = lane->depth;
    return merge->visit(merge->context, &entry);
}

static bool begin(struct plog_lane *lane, const struct plog_merge *merge, int name) {
    if (!plog_timeline_needs(merge->timeline, PLOG_RESERVE(lane->open, lane->capacity, lane->depth + 1)) ||
        !give(lane, merge, (struct plog_entry){.type = PLOG_ENTRY_BEGIN, .name = name}))
        return false;
    lane->open[lane->depth++] = (struct plog_open_call){name, lane->time};
    return true;
}

static bool end(struct plog_lane *lane, const struct plog_merge *merge, bool is_cut) {
    if (lane->depth == 0)
        return true;
    const struct plog_open_call call = lane->open[--lane->depth];
    return give(lane, merge,
                (struct plog_entry){
                    .type = PLOG_ENTRY_END, .name = call.name, .number = lane->time - call.time, .is_cut = is_cut});
}

static bool end_interval(struct plog_lane *lane, const struct plog_merge *merge, bool *is_open,
                         const struct plog_interval *interval, bool is_cut) {
    bool was_open = *is_open;
    *is_open = false;
    return !was_open || give(lane, merge,
                             (struct plog_entry){
                                 .type = interval->end, .interval = interval, .number = lane->step, .is_cut = is_cut});
}

static bool begin_interval(struct plog_lane *lane, const struct plog_merge *merge, bool *is_open,
                           const struct plog_interval *interval, int64_t number) {
    if (!end_interval(lane, merge, is_open, interval, true))
        return false;
    *is_open = true;
    return give(lane, merge, (struct plog_entry){.type = interval->begin, .interval = interval, .number = number});
}

/* Ends all that is still open. In a finished run only Main Stage is meant to be open here; the rest is marked as
 * cut. */
static bool end_all(struct plog_lane *lane, const struct plog_merge *merge) {
    bool good = end_interval(lane, merge, &lane->is_spilling, &spills, false) &&
                end_interval(lane, merge, &lane->is_paused, &pauses, true) &&
                end_interval(lane, merge, &lane->is_in_step, &steps, true);
    while (good && lane->depth > 0)
        good = end(lane, merge, !(lane->depth == 1 && lane->thread == 0 && lane->cursor.rank->is_finished));
    return good;
}

static bool give_mark(const struct plog_lane *lane, const struct plog_merge *merge, int name, const char *bytes,
                      size_t size) {
    char given[PLOG_LONGEST_PAYLOAD + 1];
    char text[PLOG_REPAIR_GROWTH * PLOG_LONGEST_PAYLOAD + 1];
    memcpy(given, bytes, size);
    given[size] = '\0';
    plog_text_repair(given, text);
    return give(lane, merge, (struct plog_entry){.type = PLOG_ENTRY_MARK, .name = name, .text = text});
}

static bool give_pending(const struct plog_lane *lane, const struct plog_merge *merge) {
    const struct plog_timeline_rank *rank = lane->cursor.rank;
    bool good = true;
    for (const char *word = NULL;
         good && lane->is_at_end && lane->thread == 0 && (word = plog_buffer_next_word(&rank->pending, word));)
        good = give_mark(lane, merge, rank->pending_name, word, strnlen(word, PLOG_LONGEST_PAYLOAD));
    return good;
}

static bool give_parts(const struct plog_lane *lane, const struct plog_merge *merge) {
    struct plog_part part;
    for (size_t at = 0; at < lane->record.size; at += sizeof part) {
        memcpy(&part, (const char *)lane->record.payload + at, sizeof part);
        const struct plog_message message = {.peer = PLOG_NO_PEER,
                                             .place = part.peer < PLOG_MAX_TRACED_RANKS ? (int)part.peer : PLOG_NO_PEER,
                                             .sent = part.sent,
                                             .received = part.received};
        if (!give(lane, merge, (struct plog_entry){.type = PLOG_ENTRY_PART, .message = &message}))
            return false;
    }
    return true;
}

static bool give_message(const struct plog_lane *lane, const struct plog_merge *merge) {
    struct plog_message message;
    struct plog_entry entry = {.rank = lane->cursor.rank, .thread = lane->thread, .message = &message};
    return !plog_requests_follow(lane->requests, merge->timeline, &lane->record, &entry, &message) ||
           give(lane, merge, entry);
}

static bool begin_step(struct plog_lane *lane, const struct plog_merge *merge, int64_t number) {
    bool good = begin_interval(lane, merge, &lane->is_in_step, &steps, number);
    lane->step = number;
    return good;
}

static bool give_record(struct plog_lane *lane, const struct plog_merge *merge) {
    const struct plog_timeline_rank *rank = lane->cursor.rank;
    const struct plog_record *record = &lane->record;
    int event = record->id < rank->events.count ? rank->events.items[record->id] : 0;
    int64_t number = 0;
    if (record->size == sizeof number)
        memcpy(&number, record->payload, sizeof number);
    switch (record->type) {
    case PLOG_RECORD_BEGIN:
        return begin(lane, merge, event);
    case PLOG_RECORD_PUSH:
        return begin(lane, merge, rank->stages.items[record->id]);
    case PLOG_RECORD_END:
    case PLOG_RECORD_POP:
        return end(lane, merge, false);
    case PLOG_RECORD_PAUSE:
        lane->requests->pauses++;
        return begin_interval(lane, merge, &lane->is_paused, &pauses, 0);
    case PLOG_RECORD_RESUME:
        return end_interval(lane, merge, &lane->is_paused, &pauses, false);
    case PLOG_RECORD_STEP_BEGIN:
        return begin_step(lane, merge, number);
    case PLOG_RECORD_STEP_END:
        return end_interval(lane, merge, &lane->is_in_step, &steps, false);
    case PLOG_RECORD_SPILL:
        lane->spill_end = plog_larger(lane->time, plog_timeline_time(rank, number));
        return begin_interval(lane, merge, &lane->is_spilling, &spills, lane->spill_end - lane->time);
    case PLOG_RECORD_THREAD_END:
        return give_pending(lane, merge) && end_all(lane, merge);
    case PLOG_RECORD_RESET:
        return give(lane, merge, (struct plog_entry){.type = PLOG_ENTRY_RESET});
    case PLOG_RECORD_MARK:
        return give_mark(lane, merge, event, record->payload, record->size);
    case PLOG_RECORD_CALLS:
        return give(lane, merge, (struct plog_entry){.type = PLOG_ENTRY_CALLS, .name = event, .number = number});
    case PLOG_RECORD_LATE_END:
        number = plog_timeline_duration(rank, number);
        return give(lane, merge, (struct plog_entry){.type = PLOG_ENTRY_LATE_END, .name = event, .number = number});
    case PLOG_RECORD_INSTRUCTIONS:
        return give(lane, merge, (struct plog_entry){.type = PLOG_ENTRY_INSTRUCTIONS, .number = number});
    case PLOG_RECORD_PARTS:
        return give_parts(lane, merge);
    default:
        return record->size != sizeof(struct plog_note) || give_message(lane, merge);
    }
}

bool plog_lane_step(struct plog_lane *lane, const struct plog_merge *merge) {
    if (spill_ends_first(lane)) {
        bool good = end_interval(lane, merge, &lane->is_spilling, &spills, false);
        set_time(lane);
        return good;
    }
    if (!give_record(lane, merge) || plog_timeline_has_failed(merge->timeline))
        return false;
    lane->has_ended = lane->is_at_end;
    if (!lane->has_ended)
        plog_lane_advance(lane, merge->timeline);
    return true;
}
