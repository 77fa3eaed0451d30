/* Prepares the platform and the host file of a simulation, and reads what a user's platform sets. */
#ifndef PLOG_CLI_PLATFORM_H
#define PLOG_CLI_PLATFORM_H

#include "cli/simulation.h"

#define PLOG_PLATFORM_FILE "platform.xml"
#define PLOG_HOSTS_FILE "hosts.txt"

struct plog_platform {
    const char *path;
    /* What its own configuration has. */
    bool sets_network, sets_allreduce, sets_eager_limit;
    char network_model[32];
};

/* Any failure is recorded in the timeline. */
bool plog_platform_prepare(struct plog_timeline *timeline, const struct plog_simulation *simulation,
                           struct plog_platform *platform);

#endif
