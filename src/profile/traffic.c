#include "profile/traffic.h"

#include <stdlib.h>
#include <string.h>

static size_t cells_in(const struct plog_traffic_map *map, int rows) {
    return rows > 0 ? (size_t)rows * (size_t)plog_traffic_bands(map) : 0;
}

static bool cover(struct plog_traffic_map *map, int first, int end) {
    int old_end = map->first_band + map->band_count;
    if (map->band_count > 0) {
        first = first < map->first_band ? first : map->first_band;
        end = end > old_end ? end : old_end;
    }
    if (end - first == map->band_count)
        return true;
    struct plog_flow *cells = calloc(cells_in(map, end - first) + 1, sizeof *cells);
    if (!cells)
        return false;
    if (map->band_count > 0)
        memcpy(cells + cells_in(map, map->first_band - first), map->cells,
               cells_in(map, map->band_count) * sizeof *cells);
    free(map->cells);
    map->cells = cells;
    map->first_band = first;
    map->band_count = end - first;
    return true;
}

struct plog_flow *plog_traffic_row(struct plog_traffic_map *map, int band) {
    return cover(map, band, band + 1) ? map->cells + cells_in(map, band - map->first_band) : NULL;
}

struct plog_flow plog_traffic_between(const struct plog_traffic_map *map, int from, int to) {
    bool is_stored = from >= map->first_band && from < map->first_band + map->band_count;
    return is_stored ? map->cells[cells_in(map, from - map->first_band) + (size_t)to] : (struct plog_flow){0};
}

struct plog_flow plog_traffic_total(const struct plog_traffic_map *map) {
    struct plog_flow total = {0};
    for (int at = 0; at < PLOG_SIZE_CLASSES; at++)
        plog_flow_add(&total, map->sizes[at]);
    return total;
}

bool plog_traffic_merge(struct plog_traffic_map *into, const struct plog_traffic_map *from) {
    if (into->world_ranks == 0)
        *into = (struct plog_traffic_map){from->world_ranks, .knows_hosts = from->knows_hosts};
    if (from->world_ranks != into->world_ranks || from->band_count == 0)
        return true;
    if (!cover(into, from->first_band, from->first_band + from->band_count))
        return false;
    for (size_t at = 0; at < cells_in(from, from->band_count); at++)
        plog_flow_add(&into->cells[cells_in(into, from->first_band - into->first_band) + at], from->cells[at]);
    for (int at = 0; at < PLOG_SIZE_CLASSES; at++)
        plog_flow_add(&into->sizes[at], from->sizes[at]);
    plog_flow_add(&into->inside_hosts, from->inside_hosts);
    into->knows_hosts &= from->knows_hosts;
    return true;
}

void plog_traffic_pack(const struct plog_traffic_map *map, struct plog_buffer *packed) {
    PLOG_PACK(packed, *map);
    plog_buffer_add(packed, map->cells, cells_in(map, map->band_count) * sizeof *map->cells);
}

void plog_traffic_unpack(struct plog_traffic_map *map, struct plog_reader *reader) {
    PLOG_UNPACK(reader, *map);
    int count = reader->failed ? 0 : map->band_count;
    map->cells = NULL;
    map->band_count = 0;
    reader->failed |= !cover(map, map->first_band, map->first_band + count);
    if (map->band_count > 0)
        plog_reader_take(reader, map->cells, cells_in(map, count) * sizeof *map->cells);
}
