/* The one table of event kinds. */
#ifndef PLOG_BASE_KINDS_H
#define PLOG_BASE_KINDS_H

#include <plog/plog.h>

enum plog_quantity { PLOG_QUANTITY_ANY, PLOG_QUANTITY_ITERATIONS, PLOG_QUANTITY_BYTES };

struct plog_kind_info {
    const char *key;
    enum plog_quantity quantity;
};

/* Gives null for an unknown kind. */
const struct plog_kind_info *plog_kind_info(PLogKind kind);

#endif
