#include "schema/bridges.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

const struct plog_bridge plog_bridges[PLOG_BRIDGES] = {
    [PLOG_BRIDGE_PETSC] = {"petsc", "PETSc", "libplogperf_petsc.so", "PetscInitialize", "PETSC_OPTIONS", "-dll_append"},
    [PLOG_BRIDGE_KOKKOS] = {"kokkos", "Kokkos", "libplogperf_kokkos.so", "_ZN6Kokkos10initializeERiPPc",
                            .variable = "KOKKOS_TOOLS_LIBS"}};

const struct plog_bridge *plog_bridge_named(const char *name) {
    for (int at = 0; at < PLOG_BRIDGES; at++)
        if (plog_text_same_caseless(name, plog_bridges[at].name))
            return &plog_bridges[at];
    return NULL;
}

bool plog_bridge_announce(const struct plog_bridge *bridge, const char *path) {
    const char *old = bridge->option ? NULL : plog_environment(PLOG_OLD_KOKKOS_VARIABLE);
    const char *before = old ? old : plog_environment(bridge->variable);
    if (before && strstr(before, bridge->module))
        return true;
    if (before && (!bridge->option || strstr(before, bridge->option)))
        return false;
    struct plog_buffer value = {0};
    if (bridge->option)
        plog_buffer_format(&value, "%s \"%s\" %s", bridge->option, path, before ? before : "");
    bool is_set = !value.failed && setenv(bridge->variable, bridge->option ? value.bytes : path, 1) == 0;
    plog_buffer_free(&value);
    return is_set;
}
