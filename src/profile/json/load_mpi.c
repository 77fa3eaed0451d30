/* Reads the traffic, and a snapshot's position. */
#include "profile/json/load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct plog_flow flow_of(const struct plog_item *item) {
    return (struct plog_flow){plog_member_number(item, "messages"), plog_member_number(item, "bytes")};
}

static void load_matrix(struct plog_profile *profile, const struct plog_item *traffic, bool in_bytes) {
    struct plog_traffic_map *map = &profile->traffic;
    struct plog_item rows = plog_item_required(traffic, in_bytes ? "bytes" : "messages");
    int bands = plog_traffic_bands(map), first = plog_member_count_or(traffic, "first_band", 0);
    for (struct plog_item row = {0}; plog_item_next(&rows, &row);) {
        if (row.index >= bands - first) {
            plog_item_fail(&rows, "has rows past the last of its %d bands", bands);
            return;
        }
        struct plog_flow *cells = plog_traffic_row(map, first + row.index);
        profile->incomplete |= !cells;
        for (struct plog_item cell = {0}; cells && plog_item_next(&row, &cell);)
            if (cell.index >= bands)
                plog_item_fail(&row, "has more than %d bands", bands);
            else
                *(in_bytes ? &cells[cell.index].bytes : &cells[cell.index].messages) = plog_item_number(&cell);
    }
}

void plog_load_traffic(struct plog_profile *profile, const struct plog_item *traffic) {
    struct plog_traffic_map *map = &profile->traffic;
    struct plog_item sizes = plog_item_required(traffic, "sizes"), inside = plog_item_member(traffic, "inside_hosts");
    map->world_ranks = plog_member_whole(traffic, "world_ranks", 1, PLOG_MAX_RANKS);
    if (traffic->document->failed)
        return;
    load_matrix(profile, traffic, false);
    load_matrix(profile, traffic, true);
    map->knows_hosts = inside.value;
    if (inside.value)
        map->inside_hosts = flow_of(&inside);
    for (struct plog_item size = {0}; plog_item_next(&sizes, &size);)
        map->sizes[plog_size_class((int64_t)fmin(plog_member_number(&size, "up_to"), 1e18))] = flow_of(&size);
}

static uint64_t id_of(const struct plog_item *item, const char *key) {
    return strtoull(plog_member_text(item, key), NULL, 16);
}

static double number_or(const struct plog_item *item, const char *key, double otherwise) {
    return plog_item_member(item, key).value ? plog_member_number(item, key) : otherwise;
}

static int word_in(const struct plog_item *parent, const char *key, const char *const *words, int count) {
    struct plog_item item = plog_item_required(parent, key);
    for (int at = 0; at < count; at++)
        if (strcmp(plog_item_text(&item), words[at]) == 0)
            return at;
    plog_item_fail(&item, "should be a word such as \"%s\"", words[0]);
    return 0;
}

static const char *text_of(const struct plog_position *position, const struct plog_item *item, const char *key) {
    return plog_position_text(position, plog_member_text(item, key));
}

/* Returns how many places it has added. */
static int load_stack(struct plog_position *position, const struct plog_item *parent) {
    struct plog_item stack = plog_item_member(parent, "stack");
    size_t before = position->places.size;
    for (struct plog_item item = {0}; plog_item_next(&stack, &item);) {
        struct plog_place place = {text_of(position, &item, "function"), "",
                                   text_of(position, &item, "object"),   0,
                                   (uint32_t)id_of(&item, "address"),    (uint32_t)id_of(&item, "start"),
                                   id_of(&item, "fingerprint")};
        PLOG_PACK(&position->places, place);
    }
    return (int)((position->places.size - before) / sizeof(struct plog_place));
}

static void load_pending(struct plog_position *position, const struct plog_item *item) {
    struct plog_pending pending = {
        .direction = (enum plog_direction)word_in(item, "kind", plog_direction_names, PLOG_DIRECTIONS),
        .state = (enum plog_pending_state)word_in(item, "state", plog_pending_state_names, PLOG_PENDING_STATES),
        .peer = plog_member_count_or(item, "peer", PLOG_ANY),
        .tag = plog_member_count_or(item, "tag", PLOG_ANY),
        .bytes = number_or(item, "bytes", -1),
        .elements = number_or(item, "elements", 0),
        .number = number_or(item, "number", 0),
        .comm = id_of(item, "comm_id"),
        .comm_name = text_of(position, item, "comm"),
        .origin = plog_item_member(item, "call").value ? text_of(position, item, "call") : "",
        .first_place = (int)(position->places.size / sizeof(struct plog_place))};
    pending.place_count = load_stack(position, item);
    PLOG_PACK(&position->pending, pending);
}

void plog_load_position(struct plog_position *position, const struct plog_item *parent) {
    struct plog_item pending = plog_item_member(parent, "pending"), peers = plog_item_member(parent, "peers");
    struct plog_item comms = plog_item_member(parent, "communicators");
    position->world_rank = plog_member_whole(parent, "world_rank", 0, PLOG_MAX_RANKS);
    position->call = text_of(position, parent, "call");
    position->seconds = plog_member_number(parent, "seconds");
    position->depth = load_stack(position, parent);
    position->has_all_peers = peers.value;
    for (struct plog_item item = {0}; plog_item_next(&pending, &item);)
        load_pending(position, &item);
    for (struct plog_item item = {0}; plog_item_next(&comms, &item);) {
        struct plog_comm_count comm = {id_of(&item, "comm_id"), plog_member_number(&item, "collectives")};
        PLOG_PACK(&position->comms, comm);
    }
    for (struct plog_item item = {0}; plog_item_next(&peers, &item);) {
        struct plog_peer_count peer = {plog_member_whole(&item, "rank", 0, PLOG_MAX_RANKS),
                                       plog_member_count_or(&item, "last_tag", PLOG_ANY),
                                       plog_member_number(&item, "sent"), plog_member_number(&item, "received")};
        PLOG_PACK(&position->peers, peer);
    }
}
