/* A bridge is a module that another library loads as its tool, and that passes that library's events on to PLog. The
 * library finds it through a variable of the environment. */
#ifndef PLOG_SCHEMA_BRIDGES_H
#define PLOG_SCHEMA_BRIDGES_H

#include <stdbool.h>

struct plog_bridge {
    const char *name, *title, *module;
    const char *start_symbol; /* A process that has this function uses the library. */
    const char *variable;
    const char *option; /* If the variable holds options, the one that takes the module. */
};

enum { PLOG_BRIDGE_PETSC, PLOG_BRIDGE_KOKKOS, PLOG_BRIDGES };
#define PLOG_BRIDGE_NAMES "petsc or kokkos"

extern const struct plog_bridge plog_bridges[PLOG_BRIDGES];

/* Ignores case. Returns null for an unknown name. */
const struct plog_bridge *plog_bridge_named(const char *name);
/* Puts the module's path in the variable, unless it is there. Returns false if another tool has taken the variable. */
bool plog_bridge_announce(const struct plog_bridge *bridge, const char *path);

/* The name of the variable before Kokkos 3.7. Later versions warn if it is set, and abort if the two differ. */
#define PLOG_OLD_KOKKOS_VARIABLE "KOKKOS_PROFILE_LIBRARY"

#endif
