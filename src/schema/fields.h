/* The values of PLogEventSetDof and PLogEventSetError. */
#ifndef PLOG_SCHEMA_FIELDS_H
#define PLOG_SCHEMA_FIELDS_H

#include "schema/metrics.h"

extern const struct plog_table_info plog_fields_table;

/* The degrees of freedom of each field come first, and then the errors. */
enum { PLOG_FIELDS = 8, PLOG_FIELD_VALUES = 2 * PLOG_FIELDS };

/* Returns the name of a value's row, such as "dof0" or "error7". */
const char *plog_field_value_name(int value);

#endif
