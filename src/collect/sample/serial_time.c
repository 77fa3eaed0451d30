#include "collect/sample/serial_time.h"

#include "profile/fields.h"

#include <stdlib.h>

/* Returns how many functions of the path come before a region, or the path's length if it has none. */
static int depth_of_region(struct plog_folder *folder, const struct plog_path *path) {
    int depth = 0;
    while (depth < path->length && plog_folder_function(folder, path->functions[depth]).role != PLOG_ROLE_OPENMP)
        depth++;
    return depth;
}

static bool may_be_serial(const struct plog_timed_node *node) {
    return node->part == PLOG_PART_COMPUTE || node->part == PLOG_PART_TEXT || node->part == PLOG_PART_IO ||
           node->part == PLOG_PART_BLOCKED;
}

/* The function to name is the outermost that never leads to a region, since all of it is serial. A routine of the C
 * library is put down to its caller. If no region was sampled, `leads_to_region` is null. */
static int serial_function(struct plog_folder *folder, const struct plog_path *path, const bool *leads_to_region) {
    int at = 0;
    while (at + 1 < path->length && (!leads_to_region || at == 0 || leads_to_region[path->functions[at]]) &&
           !plog_folder_function(folder, path->functions[at + 1]).is_in_c_library)
        at++;
    return path->functions[at];
}

static void add_to_function(struct plog_profile *whole, const char *joined, double seconds) {
    struct plog_fields fields = plog_fields_split(joined);
    int name = plog_profile_joined_name(whole, fields.text[PLOG_FIELD_NAME], fields.text[PLOG_FIELD_MODULE]);
    plog_profile_add(whole, PLOG_TABLE_SERIAL, plog_profile_row(whole, PLOG_TABLE_SERIAL, PLOG_ABSENT, name, 0),
                     (enum plog_metric)PLOG_SAMPLED_SECONDS, seconds);
    plog_buffer_free(&fields.storage);
}

/* Folds the node into the scratch path, if it has time of the initializing thread. */
static bool fold(const struct plog_judged_samples *samples, int node) {
    if (samples->nodes[node].seconds <= 0 || samples->nodes[node].is_workers)
        return false;
    plog_fold(samples->folder, node, samples->path);
    return !samples->folder->has_failed && !samples->path->is_incomplete;
}

/* Every node has been folded before, so folding adds no function here. */
double plog_serial_time_fill(struct plog_profile *whole, const struct plog_judged_samples *samples) {
    struct plog_folder *folder = samples->folder;
    const struct plog_path *path = samples->path;
    bool *leads_to_region = calloc((size_t)plog_names_count(&folder->naming.descriptions.functions), sizeof(bool));
    bool has_region = false;
    double total = 0;
    whole->incomplete |= !leads_to_region;
    for (int node = 1; leads_to_region && node <= samples->last_node; node++) {
        int depth = fold(samples, node) ? depth_of_region(folder, path) : 0;
        for (int at = 0; depth < path->length && at < depth; at++)
            has_region = leads_to_region[path->functions[at]] = true;
    }
    for (int node = 1; leads_to_region && node <= samples->last_node; node++) {
        if (!may_be_serial(&samples->nodes[node]) || !fold(samples, node) ||
            depth_of_region(folder, path) < path->length)
            continue;
        add_to_function(whole,
                        plog_folder_name(folder, serial_function(folder, path, has_region ? leads_to_region : NULL)),
                        samples->nodes[node].seconds);
        total += samples->nodes[node].seconds;
    }
    free(leads_to_region);
    return total;
}
