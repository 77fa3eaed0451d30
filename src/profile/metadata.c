#include "profile/metadata.h"

const struct plog_metadata_info *plog_metadata_info(enum plog_metadata field) {
    static const struct plog_metadata_info metadata[PLOG_METADATA_FIELDS] = {
        [PLOG_METADATA_PROGRAM] = {"program", false, true},
        [PLOG_METADATA_DATE] = {"date", false, true},
        [PLOG_METADATA_COMMAND] = {"command", false, true},
        [PLOG_METADATA_JOB] = {"job", false, true},
        [PLOG_METADATA_OPENMP_THREADS] = {"openmp_threads", false, false},
        [PLOG_METADATA_CLOCK] = {"clock", false, true},
        [PLOG_METADATA_CALL_COST] = {"call_cost", false, false},
        [PLOG_METADATA_VERSION] = {"plog_version", false, true},
        [PLOG_METADATA_LONE_RANK] = {"lone_rank", false, false},
        [PLOG_METADATA_FIRST_WORLD_RANK] = {"first_world_rank", false, false},
        [PLOG_METADATA_MPI_WRAPPERS] = {"mpi_wrappers", false, false},
        [PLOG_METADATA_UNUSED_BRIDGE] = {"unused_bridge", false, true},
        [PLOG_METADATA_HOST] = {"host", true, true},
        [PLOG_METADATA_BINDING] = {"binding", true, true},
        [PLOG_METADATA_OS] = {"os", true, true},
        [PLOG_METADATA_OS_BUILD] = {"os_build", true, true},
        [PLOG_METADATA_CPU] = {"cpu", true, true},
        [PLOG_METADATA_PACKAGES] = {"packages", true, false},
        [PLOG_METADATA_CORES] = {"cores", true, false},
        [PLOG_METADATA_THREADS] = {"threads", true, false},
        [PLOG_METADATA_NUMA_NODES] = {"numa_nodes", true, false},
        [PLOG_METADATA_L1_BYTES] = {"l1_bytes", true, false},
        [PLOG_METADATA_L2_BYTES] = {"l2_bytes", true, false},
        [PLOG_METADATA_L3_BYTES] = {"l3_bytes", true, false},
        [PLOG_METADATA_MEMORY_BYTES] = {"memory_bytes", true, false},
        [PLOG_METADATA_MPI] = {"mpi", true, true},
        [PLOG_METADATA_LATENCY] = {"allreduce_latency", true, false},
    };
    return &metadata[field];
}
