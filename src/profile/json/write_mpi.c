/* Writes the traffic, and a snapshot's position, as json. */
#include "profile/json/write_why.h"

#include <inttypes.h>

static void write_flow(struct plog_json *json, struct plog_flow flow) {
    plog_json_number(json, "messages", flow.messages);
    plog_json_number(json, "bytes", flow.bytes);
}

static void write_matrix(struct plog_json *json, const struct plog_traffic_map *map, bool in_bytes, int first,
                         int end) {
    plog_json_open(json, in_bytes ? "bytes" : "messages", '[', PLOG_JSON_LINES);
    for (int from = first; from < end; from++) {
        plog_json_open(json, NULL, '[', PLOG_JSON_ONE_LINE);
        for (int to = 0; to < plog_traffic_bands(map); to++) {
            struct plog_flow flow = plog_traffic_between(map, from, to);
            plog_json_number(json, NULL, in_bytes ? flow.bytes : flow.messages);
        }
        plog_json_close(json, ']');
    }
    plog_json_close(json, ']');
}

void plog_json_traffic(struct plog_json *json, const struct plog_traffic_map *map, bool is_whole) {
    if (map->world_ranks == 0)
        return;
    int first = is_whole ? 0 : map->first_band, end = is_whole ? plog_traffic_bands(map) : first + map->band_count;
    plog_json_open(json, "traffic", '{', PLOG_JSON_LINES);
    plog_json_number(json, "world_ranks", map->world_ranks);
    plog_json_number(json, "ranks_per_band", plog_traffic_ranks_per_band(map));
    if (!is_whole)
        plog_json_number(json, "first_band", first);
    write_matrix(json, map, false, first, end);
    write_matrix(json, map, true, first, end);
    if (map->knows_hosts) {
        plog_json_open(json, "inside_hosts", '{', PLOG_JSON_ONE_LINE);
        write_flow(json, map->inside_hosts);
        plog_json_close(json, '}');
    }
    plog_json_open(json, "sizes", '[', PLOG_JSON_LINES);
    for (int at = 0; at < PLOG_SIZE_CLASSES; at++) {
        if (map->sizes[at].messages == 0)
            continue;
        plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
        plog_json_number(json, "up_to", plog_size_class_limit(at));
        write_flow(json, map->sizes[at]);
        plog_json_close(json, '}');
    }
    plog_json_close(json, ']');
    plog_json_close(json, '}');
}

/* A json number cannot hold 64 bits. */
static void write_id(struct plog_json *json, const char *key, uint64_t id) {
    char text[20];
    (void)snprintf(text, sizeof text, "%" PRIx64, id);
    plog_json_text(json, key, text);
}

static void write_if_known(struct plog_json *json, const char *key, double number) {
    if (number >= 0)
        plog_json_number(json, key, number);
}

static void write_stack(struct plog_json *json, const struct plog_position *position, int first, int count) {
    plog_json_open(json, "stack", '[', PLOG_JSON_LINES);
    for (int at = first; at < first + count; at++) {
        const struct plog_place *place = &plog_position_places(position)[at];
        plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
        plog_json_text(json, "function", place->function);
        plog_json_text(json, "object", place->object);
        write_id(json, "fingerprint", place->fingerprint);
        write_id(json, "address", place->address);
        write_id(json, "start", place->start);
        plog_json_close(json, '}');
    }
    plog_json_close(json, ']');
}

static void write_pending(struct plog_json *json, const struct plog_position *position,
                          const struct plog_pending *pending) {
    plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
    plog_json_text(json, "kind", plog_direction_names[pending->direction]);
    plog_json_text(json, "state", plog_pending_state_names[pending->state]);
    write_if_known(json, "peer", pending->peer);
    write_if_known(json, "tag", pending->tag);
    write_if_known(json, "bytes", pending->bytes);
    write_if_known(json, "elements", pending->bytes < 0 && pending->elements > 0 ? pending->elements : -1);
    write_if_known(json, "number", pending->direction == PLOG_COLLECTING ? pending->number : -1);
    plog_json_text(json, "comm", pending->comm_name);
    write_id(json, "comm_id", pending->comm);
    if (*pending->origin) {
        plog_json_text(json, "call", pending->origin);
        write_stack(json, position, pending->first_place, pending->place_count);
    }
    plog_json_close(json, '}');
}

static void write_peers(struct plog_json *json, const struct plog_position *position) {
    plog_json_open(json, "peers", '[', PLOG_JSON_LINES);
    PLOG_EACH (struct plog_peer_count, peer, position->peers) {
        plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
        plog_json_number(json, "rank", peer->rank);
        plog_json_number(json, "sent", peer->sent);
        plog_json_number(json, "received", peer->received);
        write_if_known(json, "last_tag", peer->sent > 0 ? peer->last_tag : -1);
        plog_json_close(json, '}');
    }
    plog_json_close(json, ']');
}

void plog_json_position(struct plog_json *json, const struct plog_position *position) {
    plog_json_open(json, "position", '{', PLOG_JSON_LINES);
    plog_json_number(json, "world_rank", position->world_rank);
    plog_json_text(json, "call", position->call);
    plog_json_number(json, "seconds", position->seconds);
    write_stack(json, position, 0, position->depth);
    plog_json_open(json, "pending", '[', PLOG_JSON_LINES);
    PLOG_EACH (struct plog_pending, pending, position->pending)
        write_pending(json, position, pending);
    plog_json_close(json, ']');
    plog_json_open(json, "communicators", '[', PLOG_JSON_LINES);
    PLOG_EACH (struct plog_comm_count, comm, position->comms) {
        plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
        write_id(json, "comm_id", comm->comm);
        plog_json_number(json, "collectives", comm->collectives);
        plog_json_close(json, '}');
    }
    plog_json_close(json, ']');
    if (position->has_all_peers)
        write_peers(json, position);
    plog_json_close(json, '}');
}
