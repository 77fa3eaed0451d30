#include "base/launcher.h"
#include "base/warnings.h"
#include "device/machine.h"

#include <hwloc.h>
#include <stdio.h>

static int count_of(hwloc_topology_t machine, hwloc_obj_type_t type) {
    int count = hwloc_get_nbobjs_by_type(machine, type);
    return count > 0 ? count : 0;
}

static int16_t number_above(hwloc_topology_t machine, hwloc_obj_type_t type, hwloc_obj_t cpu, unsigned otherwise) {
    hwloc_obj_t above = hwloc_get_next_obj_covering_cpuset_by_type(machine, cpu->cpuset, type, NULL);
    return (int16_t)(above ? above->logical_index : otherwise);
}

static void place_cpus(hwloc_topology_t machine, struct plog_topology *topology) {
    hwloc_const_cpuset_t allowed = hwloc_topology_get_allowed_cpuset(machine);
    for (hwloc_obj_t cpu = NULL; (cpu = hwloc_get_next_obj_by_type(machine, HWLOC_OBJ_PU, cpu));)
        if (cpu->os_index < PLOG_MAX_CPUS && cpu->logical_index < PLOG_MAX_CPUS)
            topology->places[cpu->os_index] = (struct plog_cpu_place){
                true, hwloc_bitmap_isset(allowed, cpu->os_index),
                number_above(machine, HWLOC_OBJ_CORE, cpu, cpu->logical_index),
                number_above(machine, HWLOC_OBJ_PACKAGE, cpu, 0), number_above(machine, HWLOC_OBJ_NUMANODE, cpu, 0)};
}

static void describe(hwloc_topology_t machine, struct plog_topology *topology) {
    static const hwloc_obj_type_t caches[PLOG_CACHE_LEVELS] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE};
    hwloc_obj_t root = hwloc_get_root_obj(machine);
    hwloc_obj_t package = hwloc_get_obj_by_type(machine, HWLOC_OBJ_PACKAGE, 0);
    const char *model = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
    if (!model)
        model = hwloc_obj_get_info_by_name(root, "CPUModel");
    (void)snprintf(topology->cpu, sizeof topology->cpu, "%s", model ? model : "");
    topology->packages = count_of(machine, HWLOC_OBJ_PACKAGE);
    topology->cores = count_of(machine, HWLOC_OBJ_CORE);
    topology->threads = count_of(machine, HWLOC_OBJ_PU);
    topology->numa_nodes = count_of(machine, HWLOC_OBJ_NUMANODE);
    topology->memory_bytes = root->total_memory;
    place_cpus(machine, topology);
    for (int level = 0; level < PLOG_CACHE_LEVELS; level++) {
        hwloc_obj_t cache = hwloc_get_obj_by_type(machine, caches[level], 0);
        topology->cache_bytes[level] = cache ? cache->attr->cache.size : 0;
    }
}

/* If the program brings its own hwloc, that replaces PLog's, and another major version has incompatible structures. */
static bool is_the_hwloc_built_with(void) {
    const unsigned oldest = 0x20100;
    unsigned version = hwloc_get_api_version();
    if (version >> 16 == HWLOC_API_VERSION >> 16 && version >= oldest)
        return true;
    if (plog_launcher().rank > 0)
        return false;
    plog_print_line(
        "PLog warning: the program brings hwloc %u.%u, and PLog was built with %d.%d, so the report has no topology.",
        version >> 16, version >> 8 & 0xFF, HWLOC_API_VERSION >> 16, HWLOC_API_VERSION >> 8 & 0xFF);
    return false;
}

void plog_topology_discover(struct plog_topology *topology) {
    hwloc_topology_t machine;
    if (!is_the_hwloc_built_with() || hwloc_topology_init(&machine) != 0)
        return;
    /* The x86 back end would bind this thread to each CPU in turn, including those of other ranks. */
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    if (hwloc_topology_load(machine) == 0)
        describe(machine, topology);
    hwloc_topology_destroy(machine);
}
