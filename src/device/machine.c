#include "device/machine.h"

#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

/* This weak symbol is null unless the program links an OpenMP runtime. */
extern int omp_get_max_threads(void) __attribute__((weak, visibility("default")));

struct plog_system plog_machine_system(void) {
    struct plog_system system = {0};
    struct utsname names;
    if (uname(&names) == 0) {
        (void)snprintf(system.host, sizeof system.host, "%s", names.nodename);
        (void)snprintf(system.os, sizeof system.os, "%s %s %s", names.sysname, names.release, names.machine);
        (void)snprintf(system.os_build, sizeof system.os_build, "%s", names.version);
    }
    return system;
}

const struct plog_topology *plog_machine_topology(void) {
    static struct plog_topology topology;
    static bool known;
    if (known)
        return &topology;
    known = true;
    plog_topology_discover(&topology);
    long threads = sysconf(_SC_NPROCESSORS_ONLN);
    long pages = sysconf(_SC_PHYS_PAGES);
    if (!topology.threads && threads > 0)
        topology.threads = (int)threads;
    if (!topology.memory_bytes && pages > 0)
        topology.memory_bytes = (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE);
    return &topology;
}

struct plog_cpus plog_machine_affinity(pid_t thread) {
    struct plog_cpus cpus;
    if (sched_getaffinity(thread, sizeof cpus, cpus.sets) != 0)
        memset(&cpus, 0, sizeof cpus);
    return cpus;
}

void plog_cpus_add_list(const struct plog_cpus *cpus, struct plog_buffer *text) {
    const char *separator = "";
    for (int first = 0; first < PLOG_MAX_CPUS; first++) {
        if (!plog_cpus_have(cpus, first))
            continue;
        int last = first;
        while (plog_cpus_have(cpus, last + 1))
            last++;
        plog_buffer_format(text, last == first ? "%s%d" : "%s%d-%d", separator, first, last);
        separator = ",";
        first = last;
    }
}

pid_t plog_machine_thread_id(void) {
    return (pid_t)syscall(SYS_gettid);
}

int plog_machine_openmp_threads(bool ask_runtime) {
    if (ask_runtime && omp_get_max_threads)
        return omp_get_max_threads();
    const char *setting = plog_environment("OMP_NUM_THREADS");
    long threads = setting ? strtol(setting, NULL, 10) : 0;
    return threads > 0 && threads < INT_MAX ? (int)threads : 0;
}
