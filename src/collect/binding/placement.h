/* Puts into words where a rank's threads may run. */
#ifndef PLOG_COLLECT_BINDING_PLACEMENT_H
#define PLOG_COLLECT_BINDING_PLACEMENT_H

#include "collect/binding/census.h"

/* Returns the cores that the CPUs belong to. Without a topology, each CPU counts as a core. */
struct plog_cpus plog_cores_of(const struct plog_cpus *cpus, const struct plog_cpu_place *places);
/* Appends a phrase such as "4 busy threads on cores 0-3, one each (package 0)". `all` is the CPUs of all those threads.
 */
void plog_add_placement(struct plog_buffer *text, const struct plog_busy_thread *threads, int count,
                        const struct plog_cpus *all, const struct plog_cpu_place *places);

#endif
