/* The tables that the sites collector fills. They are declared here, and not in its folder, because viewers read
 * them. */
#ifndef PLOG_SCHEMA_SITES_H
#define PLOG_SCHEMA_SITES_H

#include "schema/metrics.h"

enum plog_site_column {
    PLOG_SITE_TIME,
    PLOG_SITE_COUNT,
    PLOG_SITE_WAIT,
    PLOG_SITE_BYTES,
    PLOG_SITE_UPPER_WAIT,  /* The part of the waiting that is only an upper estimate. */
    PLOG_SITE_POLLS,       /* The calls that found nothing. */
    PLOG_SITE_AFTER_POLLS, /* The time before its calls, where the MPI call before was also such a poll. */
    PLOG_SITE_COLUMNS
};
enum { PLOG_SITE_CALL, PLOG_SITE_CALLERS, PLOG_SITE_FILE, PLOG_SITE_LINE };
/* The fields of a collective's detail, which is about the rank that comes last. */
enum { PLOG_LAST_RANK, PLOG_LAST_PERCENT, PLOG_LAST_FUNCTIONS, PLOG_LAST_EVENTS };

/* The one caller of the row that takes a call's remaining sites. */
#define PLOG_OTHER_SITES "other"

/* How the initializing thread's recorded time divides, in the run and in each stage. */
enum plog_mpi_time_column { PLOG_MPI_USEFUL, PLOG_MPI_WAIT, PLOG_MPI_TRANSFER, PLOG_MPI_UPPER_WAIT, PLOG_MPI_COLUMNS };

/* Indexed from PLOG_TABLE_SITES. */
extern const struct plog_table_info plog_site_tables[PLOG_FIRST_COLLECTOR_TABLE - PLOG_TABLE_SITES];

#endif
