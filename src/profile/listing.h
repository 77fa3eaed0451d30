/* Lists a table's rows in the order in which reports write them, grouped by owner. */
#ifndef PLOG_PROFILE_LISTING_H
#define PLOG_PROFILE_LISTING_H

#include "profile/profile.h"

enum plog_order {
    PLOG_ORDER_ARRIVAL,           /* The lowest rank's rows first, in that rank's order. */
    PLOG_ORDER_ARRIVAL_UNGROUPED, /* The same, ignoring owners. Warnings and GPUs are never grouped. */
    PLOG_ORDER_TIME, /* By decreasing mean time, or by the first column of a collector's table. Ties go by arrival. */
    PLOG_ORDER_TIME_UNGROUPED
};

struct plog_listing {
    struct plog_listed {
        int owner, row;
        double time;
        int first_rank, order;
        const char *stage; /* An event's stage, which breaks ties since an event may be in several. */
    } * entries;
    int count;
};

/* The rows of one owner are entries[first] up to, and not including, entries[end]. */
struct plog_span {
    int first, end;
};

/* If memory runs out, it returns false and leaves the listing empty. */
bool plog_listing_make(struct plog_listing *listing, const struct plog_profile *profile, enum plog_table_id table,
                       enum plog_order order);
struct plog_span plog_listing_span(const struct plog_listing *listing, int owner);
void plog_listing_free(struct plog_listing *listing);

typedef void plog_tree_visitor(void *context, const struct plog_profile *profile, int row, int depth);
/* Visits the tree or the stacks depth first, with siblings in order of time. An invisible stage hides its events, but
 * not the stages pushed above it. Returns false if memory ran out. */
bool plog_visit_visible_tree(const struct plog_profile *profile, enum plog_table_id table, plog_tree_visitor *visit,
                             void *context);

#endif
