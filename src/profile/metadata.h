/* The single table of metadata about a run and its machine. */
#ifndef PLOG_PROFILE_METADATA_H
#define PLOG_PROFILE_METADATA_H

#include "schema/metrics.h"

enum plog_metadata {
    PLOG_METADATA_PROGRAM,
    PLOG_METADATA_DATE,
    PLOG_METADATA_COMMAND,
    PLOG_METADATA_JOB,
    PLOG_METADATA_OPENMP_THREADS,
    PLOG_METADATA_CLOCK,
    PLOG_METADATA_CALL_COST, /* The cost of one begin/end pair, in real seconds. */
    PLOG_METADATA_VERSION,
    PLOG_METADATA_LONE_RANK,        /* Set only for a rank's profile that could not be merged with the others. */
    PLOG_METADATA_FIRST_WORLD_RANK, /* The world rank of the communicator's first rank; set only if it is not 0. */
    PLOG_METADATA_MPI_WRAPPERS,     /* Set only if the wrappers counted the MPI traffic. */
    PLOG_METADATA_UNUSED_BRIDGE,    /* The name of a bridge that would have recorded more. */
    PLOG_METADATA_HOST,
    PLOG_METADATA_BINDING,
    PLOG_METADATA_OS,
    PLOG_METADATA_OS_BUILD,
    PLOG_METADATA_CPU,
    PLOG_METADATA_PACKAGES,
    PLOG_METADATA_CORES,
    PLOG_METADATA_THREADS,
    PLOG_METADATA_NUMA_NODES,
    PLOG_METADATA_L1_BYTES,
    PLOG_METADATA_L2_BYTES,
    PLOG_METADATA_L3_BYTES,
    PLOG_METADATA_MEMORY_BYTES,
    PLOG_METADATA_MPI,
    PLOG_METADATA_LATENCY,
    PLOG_METADATA_GPU_RUNTIME,
    PLOG_METADATA_GPU_DRIVER,
    PLOG_METADATA_COUNTER, /* The first counter's name. */
    PLOG_METADATA_FIELDS = PLOG_METADATA_COUNTER + PLOG_MAX_COUNTERS
};

struct plog_metadata_info {
    /* A field with no key is written by special code in each report, and comes from the lowest rank that knows it. */
    const char *key;
    bool of_machine; /* True if it describes the machine, false if it describes the run. */
    bool is_text;
};

const struct plog_metadata_info *plog_metadata_info(enum plog_metadata field);

#endif
