#include "collect/binding/placement.h"

#include <string.h>

struct plog_cpus plog_cores_of(const struct plog_cpus *cpus, const struct plog_cpu_place *places) {
    struct plog_cpus cores = {0};
    for (int cpu = 0; cpu < PLOG_MAX_CPUS; cpu++)
        if (plog_cpus_have(cpus, cpu))
            plog_cpus_add(&cores, places[cpu].is_known ? places[cpu].core : cpu);
    return cores;
}

static void add_list(struct plog_buffer *text, const char *noun, const struct plog_cpus *set) {
    plog_buffer_format(text, "%s%s ", noun, plog_cpus_count(set) == 1 ? "" : "s");
    plog_cpus_add_list(set, text);
}

/* Packages and NUMA nodes are named only on a host that has several. */
static void add_domains(struct plog_buffer *text, const struct plog_cpus *cpus, const struct plog_cpu_place *places) {
    struct plog_cpus packages = {0}, nodes = {0};
    bool has_packages = false, has_nodes = false;
    for (int cpu = 0; cpu < PLOG_MAX_CPUS; cpu++) {
        has_packages |= places[cpu].package > 0;
        has_nodes |= places[cpu].numa_node > 0;
        if (plog_cpus_have(cpus, cpu)) {
            plog_cpus_add(&packages, places[cpu].package);
            plog_cpus_add(&nodes, places[cpu].numa_node);
        }
    }
    if (has_packages)
        add_list(text, " (package", &packages);
    if (has_nodes)
        add_list(text, has_packages ? ", NUMA node" : " (NUMA node", &nodes);
    plog_buffer_add_text(text, has_packages || has_nodes ? ")" : "");
}

void plog_add_placement(struct plog_buffer *text, const struct plog_busy_thread *threads, int count,
                        const struct plog_cpus *all, const struct plog_cpu_place *places) {
    struct plog_cpus cores = plog_cores_of(all, places);
    const char *noun = "CPU";
    bool are_alike = true, have_one_each = plog_cpus_count(&cores) == count;
    for (int cpu = 0; cpu < PLOG_MAX_CPUS; cpu++)
        noun = places[cpu].is_known ? "core" : noun;
    for (int at = 0; at < count; at++) {
        struct plog_cpus own = plog_cores_of(&threads[at].cpus, places);
        are_alike &= memcmp(&own, &cores, sizeof own) == 0;
        have_one_each &= plog_cpus_count(&own) == 1;
    }
    plog_buffer_format(text, "%d busy thread%s on ", count, count == 1 ? "" : "s");
    if (are_alike || have_one_each) {
        add_list(text, noun, &cores);
        plog_buffer_add_text(text, are_alike ? "" : ", one each");
    }
    for (int at = 0; !are_alike && !have_one_each && at < count; at++) {
        struct plog_cpus own = plog_cores_of(&threads[at].cpus, places);
        plog_buffer_format(text, at == 0 ? "%ss " : " | ", noun);
        plog_cpus_add_list(&own, text);
    }
    add_domains(text, all, places);
}
