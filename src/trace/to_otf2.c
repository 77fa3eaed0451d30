/* Exports OTF2, for Vampir and ViTE. Ranks are written one after another. Regions must nest, so the begin and the end
 * of a step, like marks, are regions of zero length with a parameter. */
#include "trace/export.h"
#include "trace/otf2_archive.h"

#include <stdlib.h>

struct track {
    OTF2_EvtWriter *writer;
    OTF2_TimeStamp latest;
};

struct events {
    struct plog_otf2 otf2;
    struct track *tracks; /* One for each thread of the current rank. */
};

static void put_instant(struct plog_otf2 *otf2, OTF2_EvtWriter *writer, const struct plog_entry *entry,
                        const char *own_name) {
    OTF2_TimeStamp time = (OTF2_TimeStamp)entry->time;
    OTF2_RegionRef region = plog_otf2_region(otf2, entry->name, own_name);
    OTF2_EvtWriter_Enter(writer, NULL, time, region);
    if (entry->type == PLOG_ENTRY_STEP_BEGIN || entry->type == PLOG_ENTRY_STEP_END)
        OTF2_EvtWriter_ParameterInt(writer, NULL, time, PLOG_OTF2_STEP, entry->number);
    else if (entry->text && *entry->text)
        OTF2_EvtWriter_ParameterString(writer, NULL, time, PLOG_OTF2_TEXT, plog_otf2_string(otf2, entry->text));
    OTF2_EvtWriter_Leave(writer, NULL, time, region);
}

static uint32_t root_of(const struct plog_message *message, int member) {
    if (message->place == PLOG_ROOT_IS_SELF)
        return OTF2_COLLECTIVE_ROOT_SELF;
    if (message->place == PLOG_ROOT_IS_IN_OWN_GROUP)
        return OTF2_COLLECTIVE_ROOT_THIS_GROUP;
    return member < 0 ? OTF2_COLLECTIVE_ROOT_NONE : (uint32_t)member;
}

/* OTF2 has no neighbourhood collectives, so those appear only as regions. */
static void put_collective(const struct track *track, const struct plog_entry *entry, int root) {
#define IN_OTF2(operation, name) [PLOG_##operation] = OTF2_COLLECTIVE_OP_##operation,
    static const OTF2_CollectiveOp operations[PLOG_OPERATIONS] = {PLOG_EACH_COLLECTIVE(IN_OTF2)};
    const struct plog_message *message = entry->message;
    if (message->operation == PLOG_NEIGHBOURHOOD)
        return;
    OTF2_TimeStamp time = (OTF2_TimeStamp)entry->time;
    OTF2_CollectiveOp operation = operations[message->operation];
    OTF2_CommRef comm = (OTF2_CommRef)message->comm->number;
    uint64_t sent = (uint64_t)message->sent;
    uint64_t received = (uint64_t)message->received;
    uint64_t request = (uint64_t)message->request;
    if (!request) {
        OTF2_EvtWriter_MpiCollectiveBegin(track->writer, NULL, track->latest);
        OTF2_EvtWriter_MpiCollectiveEnd(track->writer, NULL, time, operation, comm, root_of(message, root), sent,
                                        received);
    } else if (entry->type == PLOG_ENTRY_COLLECTIVE) {
        OTF2_EvtWriter_NonBlockingCollectiveRequest(track->writer, NULL, time, request);
    } else {
        OTF2_EvtWriter_NonBlockingCollectiveComplete(track->writer, NULL, time, operation, comm, root_of(message, root),
                                                     sent, received, request);
    }
}

static void put_message(OTF2_EvtWriter *writer, const struct plog_entry *entry, int member) {
    const struct plog_message *message = entry->message;
    OTF2_TimeStamp time = (OTF2_TimeStamp)entry->time;
    OTF2_CommRef comm = (OTF2_CommRef)message->comm->number;
    uint32_t peer = (uint32_t)member;
    uint32_t tag = (uint32_t)message->tag;
    uint64_t bytes = (uint64_t)(message->sent + message->received);
    uint64_t request = (uint64_t)message->request;
    if (entry->type == PLOG_ENTRY_POST)
        OTF2_EvtWriter_MpiIrecvRequest(writer, NULL, time, request);
    else if (entry->type == PLOG_ENTRY_CANCEL)
        OTF2_EvtWriter_MpiRequestCancelled(writer, NULL, time, request);
    else if (member < 0)
        return;
    else if (entry->type == PLOG_ENTRY_SEND && request)
        OTF2_EvtWriter_MpiIsend(writer, NULL, time, peer, comm, tag, bytes, request);
    else if (entry->type == PLOG_ENTRY_SEND)
        OTF2_EvtWriter_MpiSend(writer, NULL, time, peer, comm, tag, bytes);
    else if (entry->type == PLOG_ENTRY_RECEIVE && request)
        OTF2_EvtWriter_MpiIrecv(writer, NULL, time, peer, comm, tag, bytes, request);
    else if (entry->type == PLOG_ENTRY_RECEIVE)
        OTF2_EvtWriter_MpiRecv(writer, NULL, time, peer, comm, tag, bytes);
    else if (entry->type == PLOG_ENTRY_COMPLETE)
        OTF2_EvtWriter_MpiIsendComplete(writer, NULL, time, request);
}

static bool put_entry(void *context, const struct plog_entry *entry) {
    struct events *events = context;
    struct plog_otf2 *otf2 = &events->otf2;
    struct track *track = &events->tracks[entry->thread];
    OTF2_EvtWriter *writer = track->writer;
    OTF2_TimeStamp time = (OTF2_TimeStamp)entry->time;
    enum plog_entry_type type = entry->type;
    if (type == PLOG_ENTRY_BEGIN)
        OTF2_EvtWriter_Enter(writer, NULL, time, plog_otf2_region(otf2, entry->name, NULL));
    else if (type == PLOG_ENTRY_END)
        OTF2_EvtWriter_Leave(writer, NULL, time, plog_otf2_region(otf2, entry->name, NULL));
    else if (type == PLOG_ENTRY_STEP_BEGIN || type == PLOG_ENTRY_STEP_END)
        put_instant(otf2, writer, entry, type == PLOG_ENTRY_STEP_BEGIN ? "Step begins" : "Step ends");
    else if (type == PLOG_ENTRY_MARK || type == PLOG_ENTRY_RESET)
        put_instant(otf2, writer, entry, type == PLOG_ENTRY_RESET ? "PLogReset" : NULL);
    else if (type == PLOG_ENTRY_PAUSE || type == PLOG_ENTRY_RESUME)
        OTF2_EvtWriter_MeasurementOnOff(writer, NULL, time,
                                        type == PLOG_ENTRY_PAUSE ? OTF2_MEASUREMENT_OFF : OTF2_MEASUREMENT_ON);
    else if (type == PLOG_ENTRY_SPILL_BEGIN)
        OTF2_EvtWriter_BufferFlush(writer, NULL, time, time + (uint64_t)entry->number);
    else if (!entry->message || !entry->message->comm)
        return true;
    else if (entry->message->is_collective)
        put_collective(track, entry, plog_otf2_member(otf2, entry->message->peer));
    else
        put_message(writer, entry, plog_otf2_member(otf2, entry->message->peer));
    track->latest = time;
    return true;
}

static void put_rank(struct events *events, int at) {
    struct plog_otf2 *otf2 = &events->otf2;
    const struct plog_timeline_rank *rank = &otf2->timeline->ranks[at];
    events->tracks = calloc((size_t)rank->threads.count, sizeof *events->tracks);
    if (!plog_timeline_needs(otf2->timeline, events->tracks))
        return;
    for (int thread = 0; thread < rank->threads.count; thread++)
        events->tracks[thread].writer = OTF2_Archive_GetEvtWriter(otf2->archive, plog_otf2_location(at, thread));
    if (!plog_timeline_has_failed(otf2->timeline))
        plog_timeline_merge(otf2->timeline, at, 1, put_entry, events);
    for (int thread = 0; thread < rank->threads.count && !plog_timeline_has_failed(otf2->timeline); thread++) {
        OTF2_EvtWriter_GetNumberOfEvents(events->tracks[thread].writer, &otf2->event_counts[rank->first_lane + thread]);
        OTF2_Archive_CloseEvtWriter(otf2->archive, events->tracks[thread].writer);
    }
    free(events->tracks);
}

void plog_export_otf2(struct plog_timeline *timeline, const char *folder, const char *name) {
    struct events events;
    plog_otf2_open(&events.otf2, timeline, folder, name);
    for (int at = 0; at < timeline->rank_count && !plog_timeline_has_failed(timeline); at++)
        put_rank(&events, at);
    plog_otf2_close(&events.otf2);
}
