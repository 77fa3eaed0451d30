/* What this process can learn about its host. An unknown string is empty, and an unknown number is 0. */
#ifndef PLOG_DEVICE_MACHINE_H
#define PLOG_DEVICE_MACHINE_H

#include "base/array.h"

#include <sched.h>
#include <stdint.h>
#include <sys/types.h>

enum { PLOG_MACHINE_TEXT = 256, PLOG_CACHE_LEVELS = 3 };

/* The largest number of CPUs that Linux can be built for. */
enum { PLOG_MAX_CPUS = 8192 };

/* A set of CPUs, or of cores, packages or NUMA nodes. */
struct plog_cpus {
    cpu_set_t sets[PLOG_MAX_CPUS / CPU_SETSIZE];
};

static inline bool plog_cpus_have(const struct plog_cpus *cpus, int cpu) {
    return CPU_ISSET_S((size_t)cpu, sizeof *cpus, cpus->sets);
}

static inline void plog_cpus_add(struct plog_cpus *cpus, int cpu) {
    CPU_SET_S((size_t)cpu, sizeof *cpus, cpus->sets);
}

static inline void plog_cpus_add_all(struct plog_cpus *cpus, const struct plog_cpus *more) {
    CPU_OR_S(sizeof cpus->sets, cpus->sets, cpus->sets, more->sets);
}

static inline int plog_cpus_count(const struct plog_cpus *cpus) {
    return CPU_COUNT_S(sizeof *cpus, cpus->sets);
}

struct plog_system {
    char host[PLOG_MACHINE_TEXT];
    char os[PLOG_MACHINE_TEXT];
    char os_build[PLOG_MACHINE_TEXT];
};

/* Where a CPU lies, in hwloc's logical numbers. */
struct plog_cpu_place {
    bool is_known;
    bool is_allowed; /* The job's control group lets it run there. */
    int16_t core, package, numa_node;
};

struct plog_topology {
    char cpu[PLOG_MACHINE_TEXT];
    int packages, cores, threads, numa_nodes;
    uint64_t cache_bytes[PLOG_CACHE_LEVELS]; /* The size of one data cache at each level, starting at L1. */
    uint64_t memory_bytes;
    struct plog_cpu_place places[PLOG_MAX_CPUS]; /* By the kernel's numbers. */
};

struct plog_system plog_machine_system(void);
/* Describes the whole host, whatever part of it the job was given. The first call takes milliseconds. The caller holds
 * the run's lock. */
const struct plog_topology *plog_machine_topology(void);
/* Returns the CPUs that a thread of this process may run on. */
struct plog_cpus plog_machine_affinity(pid_t thread);
/* Appends a list such as "0-3,8". */
void plog_cpus_add_list(const struct plog_cpus *cpus, struct plog_buffer *text);
pid_t plog_machine_thread_id(void);
/* Asks the OpenMP runtime if `ask_runtime` is set and the program has one. Otherwise it reads OMP_NUM_THREADS. */
int plog_machine_openmp_threads(bool ask_runtime);

/* This is defined in topology_hwloc.c, or in topology_absent.c for a build without hwloc. */
void plog_topology_discover(struct plog_topology *topology);
/* The table of the module that has the same. */
struct plog_topology_backend {
    int version;
    void (*discover)(struct plog_topology *topology);
};

#endif
