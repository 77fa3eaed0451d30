/* Exports Chrome's Trace Event Format. Each rank is a process, and each of its threads has a track of calls. Intervals
 * that may overlap calls are asynchronous slices, so that viewers compute self times correctly. */
#include "base/escape.h"
#include "trace/arrows.h"
#include "trace/export.h"

#include <stdlib.h>

struct instant {
    struct plog_entry entry;
    struct plog_message message;
    int64_t arrow;
};

/* Viewers take the first of two slices that start together as the parent, unless they go by length and that differs.
 * Calls that end at the same time are therefore held here, and written in reverse order. So is an instant at the very
 * start of a call, until the call is written. */
struct ended {
    struct plog_entry *calls;
    int count, capacity;
    struct instant *instants;
    int instant_count, instant_capacity;
    int64_t latest_begin;
};

struct chrome {
    struct ended *ended; /* Indexed by lane. */
    struct plog_timeline *timeline;
    struct plog_out *out;
    struct plog_arrows arrows;
    int64_t late_ends;
};

/* Starts an event's JSON object and leaves it open. Perfetto reserves process 0 and thread 0 for the kernel, so both
 * ids start at 1. */
static void open_event(struct plog_out *out, const struct plog_entry *entry, const char *phase, const char *category,
                       const char *name) {
    plog_out_text(out, ",\n{\"ph\":\"");
    plog_out_text(out, phase);
    plog_out_text(out, "\",\"ts\":");
    plog_out_fixed(out, entry->time, 3);
    plog_put_field(out, ",\"pid\":", entry->rank->head.rank + 1);
    plog_put_field(out, ",\"tid\":", entry->rank->head.world_size + plog_entry_lane(entry) + 1);
    plog_out_text(out, ",\"cat\":\"");
    plog_out_text(out, category);
    plog_out_text(out, "\",\"name\":");
    plog_out_json_string(out, name, false);
}

static void close_event(struct plog_out *out, const struct plog_entry *entry) {
    plog_out_text(out, entry->is_cut ? ",\"args\":{\"still open\":true}}" : "}");
}

static void open_instant(struct plog_out *out, const struct plog_entry *entry, const char *category, const char *name) {
    open_event(out, entry, "i", category, name);
    plog_out_text(out, ",\"s\":\"t\",\"args\":{");
}

static void put_call(const struct chrome *chrome, const struct plog_entry *entry) {
    enum plog_name_kind kind = plog_timeline_name_kind(chrome->timeline, entry->name);
    struct plog_entry start = *entry;
    start.time -= entry->number;
    const char *category = kind == PLOG_NAME_STAGE ? "stage" : kind == PLOG_NAME_MPI ? "mpi" : "event";
    open_event(chrome->out, &start, "X", category, plog_timeline_name(chrome->timeline, entry->name));
    plog_out_text(chrome->out, ",\"dur\":");
    plog_out_fixed(chrome->out, entry->number, 3);
    close_event(chrome->out, entry);
}

static void put_interval(struct plog_out *out, const struct plog_entry *entry, bool begins, const char *category,
                         const char *name, int64_t id) {
    open_event(out, entry, begins ? "b" : "e", category, name);
    plog_out_format(out, ",\"id2\":{\"local\":\"0x%llx\"}", (unsigned long long)id);
    if (entry->type == PLOG_ENTRY_STEP_BEGIN)
        plog_out_format(out, ",\"args\":{\"number\":%lld}", (long long)entry->number);
    close_event(out, entry);
}

static void put_late_end(struct chrome *chrome, const struct plog_entry *entry) {
    struct plog_entry start = *entry;
    const char *name = plog_timeline_name(chrome->timeline, entry->name);
    start.time = entry->time > entry->number ? entry->time - entry->number : 0;
    put_interval(chrome->out, &start, true, "detached", name, ++chrome->late_ends);
    put_interval(chrome->out, entry, false, "detached", name, chrome->late_ends);
}

static void put_message(struct plog_out *out, const struct plog_entry *entry, int64_t arrow) {
    const struct plog_message *message = entry->message;
    bool sends = entry->type == PLOG_ENTRY_SEND;
    open_instant(out, entry, "message", sends ? "send" : "receive");
    plog_put_field(out, sends ? "\"to\":" : "\"from\":", message->peer);
    plog_put_field(out, ",\"tag\":", message->tag);
    plog_put_field(out, ",\"bytes\":", message->sent + message->received);
    plog_put_field(out, ",\"comm\":", message->comm->number);
    plog_out_text(out, "}}");
    /* A flow event, which viewers draw as an arrow, binds to the instant event before it. */
    if (arrow) {
        open_event(out, entry, sends ? "s" : "f", "message", "message");
        plog_put_field(out, sends ? ",\"id\":" : ",\"bp\":\"e\",\"id\":", arrow);
        plog_out_text(out, "}");
    }
}

static void put_collective(struct plog_out *out, const struct plog_entry *entry) {
    const struct plog_message *message = entry->message;
    open_instant(out, entry, "collective", plog_operation_name(message->operation));
    plog_put_field(out, "\"comm\":", message->comm->number);
    plog_put_field(out, ",\"sent\":", message->sent);
    if (message->operation != PLOG_NEIGHBOURHOOD)
        plog_put_field(out, ",\"received\":", message->received);
    if (message->peer >= 0)
        plog_put_field(out, ",\"root\":", message->peer);
    plog_out_text(out, "}}");
}

static void put_instant(struct plog_out *out, const struct plog_entry *entry, int64_t arrow) {
    if (entry->type == PLOG_ENTRY_COLLECTIVE)
        put_collective(out, entry);
    else
        put_message(out, entry, arrow);
}

static void take_instant(struct chrome *chrome, const struct plog_entry *entry) {
    struct ended *ended = &chrome->ended[plog_entry_lane(entry)];
    int64_t arrow =
        entry->type == PLOG_ENTRY_COLLECTIVE ? 0 : plog_arrows_number(&chrome->arrows, chrome->timeline, entry);
    if (entry->time != ended->latest_begin)
        put_instant(chrome->out, entry, arrow);
    else if (plog_timeline_needs(chrome->timeline,
                                 PLOG_RESERVE(ended->instants, ended->instant_capacity, ended->instant_count + 1)))
        ended->instants[ended->instant_count++] = (struct instant){*entry, *entry->message, arrow};
}

/* Writes the held instants whose time is in a range. */
static void put_held(struct plog_out *out, struct ended *ended, int64_t from, int64_t to) {
    int kept = 0;
    for (int at = 0; at < ended->instant_count; at++) {
        struct instant *instant = &ended->instants[at];
        instant->entry.message = &instant->message;
        if (instant->entry.time >= from && instant->entry.time <= to)
            put_instant(out, &instant->entry, instant->arrow);
        else
            ended->instants[kept++] = *instant;
    }
    ended->instant_count = kept;
}

static void put_ended(const struct chrome *chrome, struct ended *ended) {
    int64_t start = ended->count > 0 ? ended->calls->time - ended->calls->number : -1;
    while (ended->count > 0)
        put_call(chrome, &ended->calls[--ended->count]);
    put_held(chrome->out, ended, start, start);
}

static void take_end(const struct chrome *chrome, const struct plog_entry *entry) {
    struct ended *ended = &chrome->ended[plog_entry_lane(entry)];
    if (ended->count > 0 && ended->calls->time < entry->time)
        put_ended(chrome, ended);
    if (entry->number == 0) {
        put_call(chrome, entry);
        put_held(chrome->out, ended, entry->time, entry->time);
    } else if (plog_timeline_needs(chrome->timeline, PLOG_RESERVE(ended->calls, ended->capacity, ended->count + 1))) {
        ended->calls[ended->count++] = *entry;
    }
}

static void put_mark(struct plog_out *out, const struct plog_entry *entry, const char *name, const char *text) {
    open_instant(out, entry, "mark", name);
    if (*text) {
        plog_out_text(out, "\"text\":");
        plog_out_json_string(out, text, false);
    }
    plog_out_text(out, "}}");
}

static bool put_entry(void *context, const struct plog_entry *entry) {
    struct chrome *chrome = context;
    struct plog_out *out = chrome->out;
    enum plog_entry_type type = entry->type;
    if (type == PLOG_ENTRY_BEGIN)
        chrome->ended[plog_entry_lane(entry)].latest_begin = entry->time;
    else if (type == PLOG_ENTRY_END)
        take_end(chrome, entry);
    else if (entry->interval)
        put_interval(out, entry, type == entry->interval->begin, entry->interval->category, entry->interval->name,
                     entry->thread);
    else if (type == PLOG_ENTRY_LATE_END)
        put_late_end(chrome, entry);
    else if (type == PLOG_ENTRY_MARK)
        put_mark(out, entry, plog_timeline_name(chrome->timeline, entry->name), entry->text);
    else if (type == PLOG_ENTRY_RESET)
        put_mark(out, entry, "PLogReset", "");
    else if (type == PLOG_ENTRY_SEND || type == PLOG_ENTRY_RECEIVE || type == PLOG_ENTRY_COLLECTIVE)
        take_instant(chrome, entry);
    return !out->error;
}

static void put_label(struct plog_out *out, const struct plog_entry *track, const char *what, const char *label) {
    open_event(out, track, "M", "__metadata", what);
    plog_out_text(out, ",\"args\":{\"name\":");
    plog_out_json_string(out, label, false);
    plog_out_text(out, "}}");
}

static void put_tracks(struct plog_out *out, const struct plog_timeline_rank *rank) {
    struct plog_entry track = {.rank = rank};
    struct plog_buffer label = {0};
    plog_buffer_format(&label, "Rank %d (%s)", rank->head.rank, rank->host);
    put_label(out, &track, "process_name", plog_buffer_text(&label));
    open_event(out, &track, "M", "__metadata", "process_sort_index");
    plog_out_format(out, ",\"args\":{\"sort_index\":%d}}", rank->head.rank);
    for (; track.thread < rank->threads.count; track.thread++) {
        label.size = 0;
        plog_buffer_format(&label, "Thread %d", track.thread);
        put_label(out, &track, "thread_name", plog_buffer_text(&label));
    }
    plog_buffer_free(&label);
}

void plog_export_chrome(struct plog_timeline *timeline, struct plog_out *out) {
    struct chrome chrome = {
        .timeline = timeline, .out = out, .ended = calloc((size_t)timeline->lane_count, sizeof *chrome.ended)};
    if (!plog_timeline_needs(timeline, chrome.ended))
        return;
    plog_out_text(out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    plog_out_format(out,
                    "{\"ph\":\"M\",\"ts\":0,\"pid\":%d,\"tid\":0,\"cat\":\"__metadata\",\"name\":\"process_labels\","
                    "\"args\":{\"labels\":",
                    timeline->ranks->head.rank + 1);
    plog_out_json_string(out, timeline->ranks->program, false);
    plog_out_text(out, "}}");
    for (int at = 0; at < timeline->rank_count; at++)
        put_tracks(out, &timeline->ranks[at]);
    plog_timeline_merge(timeline, 0, timeline->rank_count, put_entry, &chrome);
    for (int lane = 0; lane < timeline->lane_count; lane++) {
        put_ended(&chrome, &chrome.ended[lane]);
        put_held(out, &chrome.ended[lane], INT64_MIN, INT64_MAX);
        free(chrome.ended[lane].calls);
        free(chrome.ended[lane].instants);
    }
    free(chrome.ended);
    plog_out_text(out, "\n]}\n");
    plog_arrows_finish(&chrome.arrows, timeline);
}
