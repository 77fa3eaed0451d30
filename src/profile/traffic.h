/* Point-to-point traffic: who sends to whom, by bands of world ranks, and the sizes of the messages. */
#ifndef PLOG_PROFILE_TRAFFIC_H
#define PLOG_PROFILE_TRAFFIC_H

#include "base/array.h"

#include <stdint.h>

enum { PLOG_TRAFFIC_BANDS = 256, PLOG_SIZE_CLASSES = 48 };

struct plog_flow {
    double messages, bytes;
};

struct plog_traffic_map {
    int world_ranks; /* 0 if there is no map. */
    /* Only the rows of these senders are stored. Each has a cell for every band. */
    int first_band, band_count;
    struct plog_flow *cells;
    struct plog_flow sizes[PLOG_SIZE_CLASSES];
    bool knows_hosts;
    struct plog_flow inside_hosts;
};

static inline int plog_traffic_ranks_per_band(const struct plog_traffic_map *map) {
    return (map->world_ranks - 1) / PLOG_TRAFFIC_BANDS + 1;
}

static inline int plog_traffic_bands(const struct plog_traffic_map *map) {
    return (map->world_ranks - 1) / plog_traffic_ranks_per_band(map) + 1;
}

/* Class 0 is for empty messages, and class n for those of up to 2^(n-1) bytes. The last takes all larger ones too. */
PLOG_ALWAYS_INLINE int plog_size_class(int64_t bytes) {
    int size_class = bytes <= 0 ? 0 : 64 - __builtin_clzll(2 * (uint64_t)bytes - 1);
    return size_class < PLOG_SIZE_CLASSES ? size_class : PLOG_SIZE_CLASSES - 1;
}

static inline double plog_size_class_limit(int size_class) {
    return size_class > 0 ? (double)(UINT64_C(1) << (size_class - 1)) : 0;
}

static inline void plog_flow_add(struct plog_flow *sum, struct plog_flow more) {
    sum->messages += more.messages;
    sum->bytes += more.bytes;
}

/* Returns a sender's row, which it adds if need be, or null if memory ran out. */
struct plog_flow *plog_traffic_row(struct plog_traffic_map *map, int band);
struct plog_flow plog_traffic_between(const struct plog_traffic_map *map, int from, int to);
struct plog_flow plog_traffic_total(const struct plog_traffic_map *map);
/* Returns false if memory ran out. */
bool plog_traffic_merge(struct plog_traffic_map *into, const struct plog_traffic_map *from);
void plog_traffic_pack(const struct plog_traffic_map *map, struct plog_buffer *packed);
void plog_traffic_unpack(struct plog_traffic_map *map, struct plog_reader *reader);

#endif
