/* The process's busy threads, as the kernel knows them. Callers hold the run's lock. */
#ifndef PLOG_COLLECT_BINDING_CENSUS_H
#define PLOG_COLLECT_BINDING_CENSUS_H

#include "device/machine.h"

struct plog_busy_thread {
    double running, waiting; /* As fractions of the run. The waiting is for a CPU. */
    struct plog_cpus cpus;
};

/* The initializing thread comes first, busy or not, and the others in the order in which they were started. */
struct plog_census {
    struct plog_busy_thread *threads;
    int count, capacity;
    bool is_first_busy;
    struct plog_cpus idle_cpus; /* Those of idle threads that are bound apart from the first, as OpenMP's may be. */
};

void plog_census_start(void);
/* Counts the threads that are still alive, but for PLog's own. */
void plog_census_take(struct plog_census *census, pid_t first, double nanoseconds);
void plog_census_free(struct plog_census *census);

#endif
