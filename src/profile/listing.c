#include "profile/listing.h"

#include <stdlib.h>

static int compare_entries(const void *first_entry, const void *second_entry) {
    const struct plog_listed *first = first_entry;
    const struct plog_listed *second = second_entry;
    if (first->owner != second->owner)
        return first->owner < second->owner ? -1 : 1;
    if (first->time != second->time)
        return first->time > second->time ? -1 : 1;
    if (first->first_rank != second->first_rank)
        return first->first_rank < second->first_rank ? -1 : 1;
    return first->order != second->order ? first->order - second->order : first->row - second->row;
}

bool plog_listing_make(struct plog_listing *listing, const struct plog_profile *profile, enum plog_table_id table,
                       enum plog_order order) {
    int count = profile->tables[table].count;
    *listing = (struct plog_listing){calloc((size_t)count + 1, sizeof *listing->entries), 0};
    if (!listing->entries)
        return false;
    for (int row = 0; row < count; row++) {
        const struct plog_row *listed = plog_profile_at(profile, table, row);
        int owner = table == PLOG_TABLE_WARNINGS || table == PLOG_TABLE_GPUS || order == PLOG_ORDER_ARRIVAL_UNGROUPED
                        ? PLOG_ABSENT
                        : listed->owner;
        double time = order == PLOG_ORDER_TIME ? plog_profile_stat(profile, table, row, PLOG_FIGURE_TIME).mean : 0;
        listing->entries[row] = (struct plog_listed){owner, row, time, listed->first_rank, listed->order};
    }
    listing->count = count;
    qsort(listing->entries, (size_t)count, sizeof *listing->entries, compare_entries);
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
