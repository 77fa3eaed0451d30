#include "profile/listing.h"

#include "base/pages.h"

#include <stdlib.h>
#include <string.h>

static int compare_entries(const struct plog_listed *first, const struct plog_listed *second) {
    if (first->owner != second->owner)
        return first->owner < second->owner ? -1 : 1;
    if (first->time != second->time)
        return first->time > second->time ? -1 : 1;
    if (first->first_rank != second->first_rank)
        return first->first_rank < second->first_rank ? -1 : 1;
    if (first->order != second->order)
        return first->order - second->order;
    int by_stage = strcmp(first->stage, second->stage);
    return by_stage ? by_stage : first->row - second->row;
}

/* qsort makes a function call for each comparison and copy, which took a tenth of the time of a large summary. `spare`
 * must have room for half of the entries. */
static void merge_sort(struct plog_listed *entries, int count, struct plog_listed *spare) {
    int half = count / 2;
    if (half == 0)
        return;
    merge_sort(entries, half, spare);
    merge_sort(entries + half, count - half, spare);
    memcpy(spare, entries, (size_t)half * sizeof *spare);
    for (int left = 0, right = half, next = 0; left < half; next++)
        entries[next] =
            right < count && compare_entries(&entries[right], &spare[left]) < 0 ? entries[right++] : spare[left++];
}

bool plog_listing_make(struct plog_listing *listing, const struct plog_profile *profile, enum plog_table_id table,
                       enum plog_order order) {
    int count = profile->tables[table].count;
    const struct plog_table_info *info = plog_table_info(table);
    enum plog_metric key = plog_table_time_column(table);
    bool is_by_time = order == PLOG_ORDER_TIME || order == PLOG_ORDER_TIME_UNGROUPED;
    *listing = (struct plog_listing){plog_allocate_dense((size_t)count * 3 / 2 + 1, sizeof *listing->entries), 0};
    if (!listing->entries)
        return false;
    for (int row = 0; row < count; row++) {
        const struct plog_row *listed = plog_profile_at(profile, table, row);
        bool is_ungrouped =
            !info->has_owner || order == PLOG_ORDER_ARRIVAL_UNGROUPED || order == PLOG_ORDER_TIME_UNGROUPED;
        int owner = is_ungrouped ? PLOG_ABSENT : listed->owner;
        double time = is_by_time ? plog_profile_stat(profile, table, row, key).mean : 0;
        const char *stage =
            table == PLOG_TABLE_EVENTS ? plog_profile_row_name(profile, PLOG_TABLE_STAGES, listed->owner) : "";
        listing->entries[row] = (struct plog_listed){owner, row, time, listed->first_rank, listed->order, stage};
    }
    listing->count = count;
    merge_sort(listing->entries, count, listing->entries + count);
    return true;
}

static int first_with_owner_from(const struct plog_listing *listing, int owner) {
    int low = 0;
    int high = listing->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (listing->entries[middle].owner < owner)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct plog_span plog_listing_span(const struct plog_listing *listing, int owner) {
    return (struct plog_span){first_with_owner_from(listing, owner), first_with_owner_from(listing, owner + 1)};
}

void plog_listing_free(struct plog_listing *listing) {
    free(listing->entries);
    *listing = (struct plog_listing){0};
}

struct walk {
    const struct plog_profile *profile;
    enum plog_table_id table;
    struct plog_listing listing;
    plog_tree_visitor *visit;
    void *context;
};

static void visit_children(const struct walk *walk, int parent, int depth, bool in_visible_stage) {
    for (struct plog_span span = plog_listing_span(&walk->listing, parent); span.first < span.end; span.first++) {
        int row = walk->listing.entries[span.first].row;
        unsigned flags = plog_profile_at(walk->profile, walk->table, row)->flags;
        bool visible = flags & PLOG_ROW_STAGE ? !(flags & PLOG_ROW_INVISIBLE) : in_visible_stage;
        if (visible)
            walk->visit(walk->context, walk->profile, row, depth);
        visit_children(walk, row, depth + visible, visible);
    }
}

bool plog_visit_visible_tree(const struct plog_profile *profile, enum plog_table_id table, plog_tree_visitor *visit,
                             void *context) {
    struct walk walk = {.profile = profile, .table = table, .visit = visit, .context = context};
    bool listed = plog_listing_make(&walk.listing, profile, table, PLOG_ORDER_TIME);
    visit_children(&walk, PLOG_ABSENT, 0, true);
    plog_listing_free(&walk.listing);
    return listed;
}
