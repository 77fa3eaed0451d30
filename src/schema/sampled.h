/* The tables that the sampler fills, and that of the placements. They are declared here, and not in the collectors'
 * folders, because viewers read them. */
#ifndef PLOG_SCHEMA_SAMPLED_H
#define PLOG_SCHEMA_SAMPLED_H

#include "schema/metrics.h"

/* The columns of the breakdown. */
enum plog_time_part {
    PLOG_PART_COMPUTE,
    PLOG_PART_TEXT,
    PLOG_PART_IO,
    PLOG_PART_MPI_WAIT,
    PLOG_PART_MPI_TRANSFER,
    PLOG_PART_THREADS_WAIT,
    PLOG_PART_GPU_WAIT,
    PLOG_PART_BLOCKED,
    PLOG_PART_DESCHEDULED,
    PLOG_PARTS
};

enum { PLOG_SAMPLING_RATE, PLOG_SAMPLING_SAMPLES, PLOG_SAMPLING_COMPLETE, PLOG_SAMPLING_TIME, PLOG_SAMPLING_COLUMNS };
enum { PLOG_FUNCTION_SELF, PLOG_FUNCTION_TIME };
/* All but the first and the last are summed over the team. The available time is its threads' number times the time
 * outside MPI. */
enum plog_openmp_column {
    PLOG_OPENMP_THREADS,
    PLOG_OPENMP_AVAILABLE,
    PLOG_OPENMP_WORKING,
    PLOG_OPENMP_WAITING,
    PLOG_OPENMP_SERIAL,
    PLOG_OPENMP_COLUMNS
};
/* The one column of the modules, the files, the stacks, the regions, the serial functions and the own time. */
enum { PLOG_SAMPLED_SECONDS };

/* The fields of a function's name. A row of the stacks has the first two. */
enum { PLOG_FIELD_NAME, PLOG_FIELD_MODULE, PLOG_FIELD_FILE, PLOG_FIELD_LINE };

/* The own time is the initializing thread's time outside MPI, by the program's own function, its caller, the library
 * routine that it called, and the key of the breakdown. */
enum { PLOG_OWN_FUNCTION, PLOG_OWN_CALLER, PLOG_OWN_ROUTINE, PLOG_OWN_PART };

#define PLOG_NOT_SAMPLED "(not sampled)"
#define PLOG_OTHER_FUNCTIONS "(other functions)"

/* Indexed from PLOG_FIRST_DECLARED_TABLE. */
extern const struct plog_table_info plog_sampled_tables[PLOG_TABLE_SITES - PLOG_FIRST_DECLARED_TABLE];

#endif
