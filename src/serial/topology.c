/* Loads hwloc only for the report, since the program may yet load an MPI that brings another copy. */
#include "device/machine.h"
#include "device/module.h"

#include <stdio.h>

void plog_topology_discover(struct plog_topology *topology) {
    struct plog_problem problem;
    const struct plog_topology_backend *backend = plog_module_load("hwloc", "PLOGPERF_HWLOC", &problem);
    if (backend)
        backend->discover(topology);
    else
        (void)snprintf(topology->cpu, sizeof topology->cpu, "unknown: %.200s", problem.text);
}
