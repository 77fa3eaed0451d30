#include "collect/sites/locate.h"

#include "collect/sites/survey.h"
#include "event/read_view.h"
#include "profile/fields.h"
#include "schema/sampled.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_AWAITED = 64, MAX_OTHER_REQUESTS = 32, MAX_COMMUNICATORS = 256, MAX_PEERS = 256 };

/* A thread that has not polled for this many seconds has gone on to other work. */
static const double longest_polling_gap = 0.25;
static const double least_polling_share = 0.1;
static const float least_sleeping_share = 0.8F;

struct stack {
    int depth;
    struct plog_frame frames[PLOG_MAX_CALLERS];
};

struct search {
    struct plog_position *position;
    const struct plog_mpi_record *record;
    uint64_t watch;
    bool is_polling; /* It then waits for all that it has watched since. */
    int awaited, others;
    struct plog_buffer stacks; /* The thread's own, and then one for each pending transfer. */
};

static void add_stack(struct search *search, const struct plog_site *site, int most) {
    struct stack stack = {0};
    for (; site && stack.depth < site->key.depth && stack.depth < most; stack.depth++)
        stack.frames[stack.depth] = site->key.callers[stack.depth];
    PLOG_PACK(&search->stacks, stack);
}

static void add_pending(struct search *search, struct plog_transfer transfer, enum plog_pending_state state,
                        const struct plog_site *origin) {
    enum { ORIGIN_DEPTH = 6 };
    char name[PLOG_COMMUNICATOR_NAME_SIZE + 16];
    if (!transfer.comm ||
        (state == PLOG_AWAITED ? search->awaited++ >= MAX_AWAITED : search->others++ >= MAX_OTHER_REQUESTS))
        return;
    if (*transfer.comm->name)
        (void)snprintf(name, sizeof name, "%.*s", PLOG_COMMUNICATOR_NAME_SIZE, transfer.comm->name);
    else
        (void)snprintf(name, sizeof name, "a communicator of %d ranks", transfer.comm->members);
    struct plog_pending pending = {transfer.direction,
                                   state,
                                   transfer.peer,
                                   transfer.tag,
                                   (double)transfer.bytes,
                                   (double)transfer.elements,
                                   (double)transfer.number,
                                   transfer.comm->id,
                                   plog_position_text(search->position, name),
                                   .origin = origin ? origin->key.call : ""};
    PLOG_PACK(&search->position->pending, pending);
    add_stack(search, origin, ORIGIN_DEPTH);
}

static void add_request(void *context, const struct plog_open_request *request) {
    struct search *search = context;
    bool is_watched = search->is_polling ? request->watch >= search->watch : request->watch == search->watch;
    enum plog_pending_state state = search->watch && is_watched ? PLOG_AWAITED : PLOG_NOT_AWAITED;
    add_pending(search, request->transfer, request->is_inactive ? PLOG_NOT_STARTED : state,
                plog_record_origin(search->record, request->origin));
}

static void add_sampled_stack(struct search *search) {
    struct stack stack;
    stack.depth = plog_frames_of_sample(plog_recent.latest, stack.frames);
    PLOG_PACK(&search->stacks, stack);
}

static int64_t ticks_since(const struct plog_mpi_record *record, int64_t moment, int64_t reading) {
    plog_lock(&plog_recorder_lock);
    int64_t now = plog_read_view_at(record->thread, reading).now;
    plog_unlock(&plog_recorder_lock);
    return moment == PLOG_PROGRESS_UNKNOWN ? 0 : plog_larger(now - moment, 0);
}

/* A thread that computes between its polls is not waiting, but one that mostly sleeps is. */
static bool keeps_polling(const struct plog_mpi_record *record, int64_t reading) {
    const struct plog_site *site = record->open_site;
    bool has_just_polled =
        site ? site->polling_ticks > 0
             : (double)ticks_since(record, record->last_poll, reading) < longest_polling_gap * plog_clock_rate();
    bool sleeps = plog_recent.blocked_share > least_sleeping_share;
    return record->polled_site && has_just_polled &&
           (sleeps || (double)record->polled_ticks >
                          least_polling_share * (double)ticks_since(record, record->last_progress, reading));
}

/* A rank is not standing still while another of its threads completes calls. */
static double seconds_still(const struct plog_mpi_record *record, bool is_in_call, int64_t reading) {
    int64_t ticks =
        is_in_call ? plog_record_open_ticks(record, reading) : ticks_since(record, record->last_progress, reading);
    for (const struct plog_mpi_record *other = NULL; (other = plog_record_next(other));) {
        int64_t since = other == record ? ticks : ticks_since(other, other->last_progress, reading);
        ticks = since < ticks ? since : ticks;
    }
    return (double)ticks / plog_clock_rate();
}

static void find_call(struct search *search, int64_t reading) {
    const struct plog_mpi_record *record = search->record;
    search->is_polling = keeps_polling(record, reading);
    const struct plog_site *site = search->is_polling ? record->polled_site : record->open_site;
    const struct plog_intent intent = search->is_polling ? record->first_poll : record->intent;
    search->position->seconds = seconds_still(record, site && !search->is_polling, reading);
    if (!site) {
        add_sampled_stack(search);
        return;
    }
    search->position->call = site->key.call;
    search->watch = intent.watch;
    add_stack(search, site, PLOG_MAX_CALLERS);
    for (int at = 0; at < intent.count && at < PLOG_COUNT_OF(intent.transfers); at++)
        add_pending(search, intent.transfers[at], PLOG_AWAITED, NULL);
}

static void list_communicators(struct plog_position *position, const struct plog_mpi_world *world) {
    for (const struct plog_communicator *comm = world->communicators; comm; comm = comm->next) {
        struct plog_comm_count count = {comm->id, (double)comm->collectives};
        bool has_room = position->comms.size < MAX_COMMUNICATORS * sizeof count || !comm->next;
        if (comm->is_live && comm->members > 1 && has_room)
            PLOG_PACK(&position->comms, count);
    }
}

static void list_peers(struct plog_position *position, int world_ranks) {
    position->has_all_peers = true;
    for (int rank = 0; rank < world_ranks && position->has_all_peers; rank++) {
        struct plog_peer_count count = {.rank = rank};
        for (const struct plog_mpi_record *record = NULL; (record = plog_record_next(record));) {
            const struct plog_peer *peer = &record->peers[rank];
            count.last_tag = peer->sent > 0 ? peer->last_tag : count.last_tag;
            count.sent += (double)peer->sent;
            count.received += (double)peer->received;
            position->has_all_peers &= !record->has_unknown_senders;
        }
        if (count.sent + count.received > 0)
            PLOG_PACK(&position->peers, count);
        position->has_all_peers &= position->peers.size <= MAX_PEERS * sizeof count && !position->peers.failed;
    }
}

static void add_place(void *context, const char *joined, struct plog_frame frame) {
    struct plog_position *position = context;
    const struct plog_object *object = plog_object_numbered(frame.object);
    struct plog_fields fields = plog_fields_split(joined);
    struct plog_place place = {plog_position_text(position, fields.text[PLOG_FIELD_NAME]),
                               plog_position_text(position, fields.text[PLOG_FIELD_FILE]),
                               plog_position_text(position, object->path),
                               (int)strtol(fields.text[PLOG_FIELD_LINE], NULL, 10),
                               frame.address,
                               frame.function,
                               object->fingerprint};
    PLOG_PACK(&position->places, place);
    plog_buffer_free(&fields.storage);
}

static int place_count(const struct plog_position *position) {
    return (int)(position->places.size / sizeof(struct plog_place));
}

static void name_stacks(const struct search *search, enum plog_source_detail detail) {
    struct plog_position *position = search->position;
    struct plog_naming naming = {.chain_starts = NULL};
    const struct stack *stack = (const void *)search->stacks.bytes;
    PLOG_EACH (struct stack, each, search->stacks)
        for (int at = 0; at < each->depth; at++)
            plog_naming_add(&naming, each->frames[at]);
    if (plog_naming_make(&naming, detail) && stack && !search->stacks.failed) {
        plog_visit_callers(&naming, stack->frames, stack->depth, add_place, position);
        position->depth = place_count(position);
        PLOG_EACH (struct plog_pending, pending, position->pending) {
            stack++;
            pending->first_place = place_count(position);
            plog_visit_callers(&naming, stack->frames, stack->depth, add_place, position);
            pending->place_count = place_count(position) - pending->first_place;
        }
    }
    plog_naming_free(&naming);
}

bool plog_sites_locate(struct plog_position *position, int64_t reading, enum plog_locating locating) {
    const struct plog_mpi_world *world = plog_wrapped_world;
    struct search search = {.position = position};
    position->call = "";
    position->world_rank = world ? world->rank : 0;
    plog_lock(&plog_sites_lock);
    while ((search.record = plog_record_next(search.record)) && !search.record->thread->is_main)
        continue;
    if (search.record && world) {
        find_call(&search, reading);
        world->each_request(add_request, &search);
    } else {
        position->seconds = world ? (double)reading / plog_clock_rate() : 0;
        add_sampled_stack(&search);
    }
    if (world && locating == PLOG_WITH_ADDRESSES) {
        list_communicators(position, world);
        list_peers(position, world->ranks);
    }
    plog_unlock(&plog_sites_lock);
    if (locating != PLOG_WITHOUT_STACKS)
        name_stacks(&search, locating == PLOG_WITH_LINES ? PLOG_RUNNING_LINES : PLOG_NAMES_ONLY);
    plog_buffer_free(&search.stacks);
    return world || position->depth > 0;
}
