/* -log_bridges has other libraries load PLog's bridges. Without it, the report says where one would help. */
#include "schema/bridges.h"
#include "base/warnings.h"
#include "collect/collector.h"
#include "device/module.h"
#include "runtime/petsc.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

static bool is_wanted[PLOG_BRIDGES];
static char paths[PLOG_BRIDGES][2 * PATH_MAX];

static bool is_in_use(int bridge) {
    return plog_loaded_function(plog_bridges[bridge].start_symbol, NULL);
}

/* Returns why the bridge cannot be used, or null. */
static const char *announce(const char *name) {
    const struct plog_bridge *bridge = plog_bridge_named(name);
    if (!bridge)
        return "is no bridge; -log_bridges takes " PLOG_BRIDGE_NAMES;
    char *path = paths[bridge - plog_bridges];
    /* A bridge calls the shared library, which would make a second run beside a static one. */
    if (!plog_loaded_is_plog(paths))
        return "is a bridge that needs the shared library, and the program has linked the static one";
    if (!plog_module_find(bridge->module, path, sizeof *paths))
        return "is a bridge that this PLog was built without; the manual's page on bridges says how to add it";
    if (!plog_bridge_announce(bridge, path))
        return "is a bridge that cannot be loaded, since the environment already gives that library a tool";
    const char *tools = bridge == &plog_bridges[PLOG_BRIDGE_KOKKOS] ? getenv(bridge->variable) : NULL;
    if (tools && is_in_use(PLOG_BRIDGE_KOKKOS) && !getenv(PLOG_OLD_KOKKOS_VARIABLE) &&
        !plog_loaded_function("_ZN6Kokkos10initializeERKNS_22InitializationSettingsE", NULL))
        setenv(PLOG_OLD_KOKKOS_VARIABLE, tools, 0);
    is_wanted[bridge - plog_bridges] = true;
    return NULL;
}

static PLogErr prepare(void) {
    const struct plog_buffer *names = &plog_collector_option("bridges")->words;
    PLogErr error = PLOG_SUCCESS;
    memset(is_wanted, 0, sizeof is_wanted);
    for (const char *name = NULL; (name = plog_buffer_next_word(names, name));) {
        const char *problem = announce(name);
        if (problem && plog_run.rank == 0)
            error = plog_warn(PLOG_ERR_BAD_OPTION, name, "%s", problem);
    }
    return error;
}

/* A PETSc that is already running has read its options. */
static void start(void) {
    void (*join_petsc)(void);
    void *module =
        is_wanted[PLOG_BRIDGE_PETSC] && plog_petsc_is_running() ? dlopen(paths[PLOG_BRIDGE_PETSC], RTLD_NOW) : NULL;
    PLOG_SET_FUNCTION(join_petsc, module ? dlsym(module, "PLogPrivateJoinPetsc") : NULL);
    if (join_petsc)
        join_petsc();
}

static void fill(struct plog_profile *profile, const struct plog_capture *capture) {
    (void)capture;
    for (int at = PLOG_BRIDGES - 1; at >= 0; at--)
        if (is_in_use(at) && !is_wanted[at])
            plog_profile_set_text(profile, PLOG_METADATA_UNUSED_BRIDGE, plog_bridges[at].name);
}

static void finish(void) {
    for (int at = 0; at < PLOG_BRIDGES; at++)
        if (is_wanted[at] && !plog_library_is_loaded(plog_bridges[at].module) && plog_run.rank == 0)
            plog_warn(PLOG_ERR_BAD_OPTION, plog_bridges[at].name,
                      "is a bridge that was never loaded: this rank did not start %s after PLog, or chose a tool of "
                      "its own",
                      plog_bridges[at].title);
}

const struct plog_collector plog_bridges_collector = {
    .prepare = prepare, .start = start, .fill = fill, .finish = finish};
