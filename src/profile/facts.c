#include "profile/facts.h"

const struct plog_fact_info *plog_fact_info(enum plog_fact fact) {
    static const struct plog_fact_info facts[PLOG_LISTED_FACTS] = {
        [PLOG_FACT_PROGRAM] = {"program", false},
        [PLOG_FACT_DATE] = {"date", false},
        [PLOG_FACT_COMMAND] = {"command", false},
        [PLOG_FACT_JOB] = {"job", false},
        [PLOG_FACT_OPENMP_THREADS] = {"openmp_threads", false},
        [PLOG_FACT_CLOCK] = {"clock", false},
        [PLOG_FACT_CALL_COST] = {"call_cost", false},
        [PLOG_FACT_VERSION] = {"plog_version", false},
        [PLOG_FACT_LONE_RANK] = {"lone_rank", false},
        [PLOG_FACT_MPI_WRAPPERS] = {"mpi_wrappers", false},
        [PLOG_FACT_HOST] = {"host", true},
        [PLOG_FACT_BINDING] = {"binding", true},
        [PLOG_FACT_OS] = {"os", true},
        [PLOG_FACT_OS_BUILD] = {"os_build", true},
        [PLOG_FACT_CPU] = {"cpu", true},
        [PLOG_FACT_PACKAGES] = {"packages", true},
        [PLOG_FACT_CORES] = {"cores", true},
        [PLOG_FACT_THREADS] = {"threads", true},
        [PLOG_FACT_NUMA_NODES] = {"numa_nodes", true},
        [PLOG_FACT_L1_BYTES] = {"l1_bytes", true},
        [PLOG_FACT_L2_BYTES] = {"l2_bytes", true},
        [PLOG_FACT_L3_BYTES] = {"l3_bytes", true},
        [PLOG_FACT_MEMORY_BYTES] = {"memory_bytes", true},
        [PLOG_FACT_MPI] = {"mpi", true},
        [PLOG_FACT_LATENCY] = {"allreduce_latency", true},
    };
    return &facts[fact];
}
