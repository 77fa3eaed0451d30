/* Keeps a profile small however many ranks and functions a run has. */
#ifndef PLOG_COLLECT_PRUNING_H
#define PLOG_COLLECT_PRUNING_H

#include "profile/profile.h"

struct plog_kept_table {
    enum plog_table_id table;
    int column, rows;
    /* Appends the name of the row to which a dropped row is added. It may be null. */
    void (*name_rest)(struct plog_buffer *rest, const char *name);
};

/* Copies the rows that are among the costliest on any rank. Every rank keeps the same ones, so their means are right.
 * It is collective unless `is_alone`. */
void plog_copy_costliest_rows(struct plog_profile *into, const struct plog_profile *whole,
                              const struct plog_kept_table *kept, bool is_alone);

#endif
