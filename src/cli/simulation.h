/* Runs SimGrid's smpirun -replay once, on a trace that is already in the simulation's folder. */
#ifndef PLOG_CLI_SIMULATION_H
#define PLOG_CLI_SIMULATION_H

#include "trace/timeline.h"

#define PLOG_SIMULATOR "smpirun"

struct plog_simulation {
    const char *folder;
    /* The user's own files. With no platform, each rank gets a host with its own link to a single switch. */
    const char *platform, *hosts;
    double flops_per_second, latency, bandwidth;
    double eager_limit;   /* In bytes. A send of this size or more waits for its receive. */
    bool has_eager_limit; /* The user gave it, so it goes before a platform's own. */
};

/* Any failure, including a simulated deadlock, is recorded in the timeline. */
bool plog_simulate(struct plog_timeline *timeline, const struct plog_simulation *simulation, double *seconds);

#endif
