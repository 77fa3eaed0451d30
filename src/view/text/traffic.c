/* The sizes of point-to-point messages, and who sends them to whom, as text. */
#include "view/text/sections.h"

#include <stdio.h>

/* A row of sizes covers this many classes, and the matrix has at most this many groups of ranks on a side. */
enum { CLASSES_PER_ROW = 2, MAX_GROUPS = 8 };

static void write_sizes(struct plog_out *out, const struct plog_traffic_map *map, struct plog_flow total) {
    struct plog_grid grid = {.title = "Message size"};
    struct plog_flow flow = {0};
    for (int at = 0; at < PLOG_SIZE_CLASSES; at++) {
        char name[48];
        plog_flow_add(&flow, map->sizes[at]);
        if (at % CLASSES_PER_ROW == 0 && at > 0 && at < PLOG_SIZE_CLASSES - 1)
            continue;
        (void)snprintf(name, sizeof name, at > 0 ? "up to %s" : "empty",
                       plog_cell_memory(plog_size_class_limit(at)).text);
        if (flow.messages > 0) {
            plog_grid_row(&grid, name, 0);
            plog_grid_cell(&grid, "Messages", plog_cell_number(flow.messages));
            plog_grid_cell(&grid, "Of all", plog_cell_share(flow.messages, total.messages));
            plog_grid_cell(&grid, "Bytes", plog_cell_prefixed(flow.bytes, "B"));
            plog_grid_cell(&grid, "Of all", plog_cell_share(flow.bytes, total.bytes));
        }
        flow = (struct plog_flow){0};
    }
    plog_grid_write(&grid, out);
}

static double bytes_between(const struct plog_traffic_map *map, int from, int to, int bands_per_group) {
    double bytes = 0;
    for (int sender = from * bands_per_group; sender < (from + 1) * bands_per_group; sender++)
        for (int band = to * bands_per_group; band < (to + 1) * bands_per_group && band < plog_traffic_bands(map);
             band++)
            bytes += plog_traffic_between(map, sender, band).bytes;
    return bytes;
}

static void write_matrix(struct plog_out *out, const struct plog_traffic_map *map) {
    int bands_per_group = (plog_traffic_bands(map) - 1) / MAX_GROUPS + 1;
    int ranks = bands_per_group * plog_traffic_ranks_per_band(map), groups = (map->world_ranks - 1) / ranks + 1;
    struct plog_grid grid = {.title = "Sent, by world rank"};
    char labels[MAX_GROUPS][32];
    for (int group = 0; group < groups; group++) {
        int first = group * ranks, last = map->world_ranks - first > ranks ? first + ranks - 1 : map->world_ranks - 1;
        (void)snprintf(labels[group], sizeof labels[group], first < last ? "to %d-%d" : "to %d", first, last);
    }
    for (int from = map->first_band / bands_per_group; from * bands_per_group < map->first_band + map->band_count;
         from++) {
        char name[48];
        (void)snprintf(name, sizeof name, "from%.30s", labels[from] + strlen("to"));
        plog_grid_row(&grid, name, 0);
        for (int to = 0; to < groups; to++) {
            double bytes = bytes_between(map, from, to, bands_per_group);
            plog_grid_cell(&grid, labels[to], bytes > 0 ? plog_cell_prefixed(bytes, "B") : (struct plog_cell){""});
        }
    }
    plog_grid_write(&grid, out);
}

void plog_write_traffic(struct plog_out *out, const struct plog_traffic_map *map) {
    struct plog_flow total = plog_traffic_total(map);
    if (total.messages == 0)
        return;
    write_sizes(out, map, total);
    write_matrix(out, map);
    if (map->knows_hosts && total.bytes > 0)
        plog_out_format(out, "%s of these bytes, and %s of the messages, stay inside a host.\n",
                        plog_cell_share(map->inside_hosts.bytes, total.bytes).text,
                        plog_cell_share(map->inside_hosts.messages, total.messages).text);
}
