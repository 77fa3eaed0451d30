#include "bridge/petsc/running.h"

#include "base/loaded.h"

#include <dlfcn.h>

struct plog_petsc plog_petsc;

static void *library_at(const void *address) {
    const char *path = address ? plog_loaded_path(address) : NULL;
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return library || !path ? library : dlopen(NULL, RTLD_LAZY);
}

/* A program that uses one of a library's variables may hold the only live copy of it. */
const void *plog_petsc_variable(const char *name) {
    const void *variable = dlsym(RTLD_DEFAULT, name);
    return variable ? variable : dlsym(plog_petsc.library, name);
}

static bool find_functions(void) {
    bool has_all = true;
#define FIND(name)                                                                                                     \
    PLOG_SET_FUNCTION(plog_petsc.name, dlsym(plog_petsc.library, #name));                                              \
    has_all = has_all && plog_petsc.name;
    PLOG_PETSC_FUNCTIONS(FIND)
    return has_all;
}

static const char no_room[] = "has no room";

static bool has_room_for_a_handler(void) {
    const PetscLogHandlerHot *handlers = plog_petsc_variable("PetscLogHandlers");
    /* The last place is left for the program, since PETSc aborts when it runs out of them. */
    return handlers && !handlers[PETSC_LOG_HANDLER_MAX - 2].handler;
}

/* Returns why there is no handler, or null. */
static const char *create(PetscLogHandler *handler, int64_t version[2]) {
    PetscLogState state = NULL;
    bool has_all = find_functions();
    /* PetscInt may have 32 bits or 64. */
    if (plog_petsc.PetscGetVersionNumber)
        plog_petsc.PetscGetVersionNumber((PetscInt *)&version[0], (PetscInt *)&version[1], NULL, NULL);
    if (version[0] != PETSC_VERSION_MAJOR || version[1] != PETSC_VERSION_MINOR)
        return "is another version";
    if (!has_all || plog_petsc.PetscLogGetState(&state) || !state)
        return "has no logging";
    if (dlsym(plog_petsc.library, "PMPI_Init") != dlsym(library_at(&plog_petsc), "PMPI_Init"))
        return "uses another MPI";
    if (!has_room_for_a_handler() || plog_petsc.PetscLogHandlerCreate(MPI_COMM_SELF, handler))
        return no_room;
    /* The state is the field after the header, whose layout depends on how PETSc was configured. */
    if (plog_petsc.PetscLogHandlerSetState(*handler, state) == PETSC_SUCCESS && (*handler)->state == state)
        return NULL;
    plog_petsc.PetscLogHandlerDestroy(handler);
    return "is configured differently";
}

static bool is_first_rank(void) {
    const int *rank = plog_petsc_variable("PetscGlobalRank");
    return !rank || *rank <= 0;
}

PetscLogHandler plog_petsc_new_handler(void) {
    PetscLogHandler handler = NULL;
    int64_t version[2] = {0};
    plog_petsc.library = library_at(plog_loaded_function("PetscInitialize", NULL));
    const char *problem = plog_petsc.library ? create(&handler, version) : "does not export its functions";
    if (problem == no_room && is_first_rank())
        (void)fprintf(stderr, "PLog warning: PETSc has no room for the bridge's log handler, so its events are not "
                              "recorded. Ask PETSc for fewer kinds of log.\n");
    else if (problem && is_first_rank())
        (void)fprintf(stderr,
                      "PLog warning: the petsc bridge was built for PETSc %d.%d, and the program's PETSc %d.%d %s. Its "
                      "events are not recorded. Build PLog with PETSC_DIR set to that PETSc, and with its MPI.\n",
                      PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR, (int)version[0], (int)version[1], problem);
    (void)dlerror();
    return handler;
}
