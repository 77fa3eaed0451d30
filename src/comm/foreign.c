#include "comm/foreign.h"

#include "base/compiler.h"
#include "base/launcher.h"
#include "base/loaded.h"
#include "base/warnings.h"

#include <dlfcn.h>
#include <mpi.h>

/* MPI libraries of one family have compatible handles. `landmark` is a function that identifies the family. */
struct family {
    const char *name, *landmark;
};

enum { MPICH_FAMILY, OPEN_MPI_FAMILY, UNKNOWN_FAMILY };

static const struct family families[] = {[MPICH_FAMILY] = {"MPICH", "MPIR_Dup_fn"},
                                         [OPEN_MPI_FAMILY] = {"Open MPI", "ompi_mpi_finalize"},
                                         [UNKNOWN_FAMILY] = {"another MPI", NULL}};

#if defined(OPEN_MPI)
static const int own_family = OPEN_MPI_FAMILY;
#elif defined(MPICH_NUMVERSION)
static const int own_family = MPICH_FAMILY;
#else /* MPI 5's standard ABI is among these. */
static const int own_family = UNKNOWN_FAMILY;
#endif

/* The address of PMPI_Init in the program's MPI if that is not PLog's, or else null. */
static void *_Atomic foreign;

static bool is_of(int family, const void *library) {
    if (family != UNKNOWN_FAMILY)
        return plog_loaded_function_in(library, families[family].landmark);
    /* A profiling tool may define PMPI_Init too, but not the rest of an MPI. */
    return plog_loaded_function_in(library, "PMPI_Initialized") &&
           !plog_loaded_function_in(library, families[MPICH_FAMILY].landmark) &&
           !plog_loaded_function_in(library, families[OPEN_MPI_FAMILY].landmark);
}

static void *library_of(int family) {
    void *library = plog_loaded_function("PMPI_Init", NULL);
    while (library && !is_of(family, library))
        library = plog_loaded_function("PMPI_Init", library);
    return library;
}

static void *foreign_function(const char *name) {
    bool is_mpi = strncmp(name + (*name == 'P'), "MPI_", strlen("MPI_")) == 0;
    return is_mpi ? plog_loaded_function_in(foreign, name) : NULL;
}

/* Returns true if an object other than PLog's libraries and `except` was linked with the library. This is not the case
 * for a layer that translates between MPIs. */
static bool is_linked(const void *library, const void *except) {
    const char *path = plog_loaded_path(library);
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash && plog_loaded_any_mentions(slash + 1, library, except);
}

/* Returns the program's MPI library and sets its family, or returns null if it is the one that PLog uses. */
static void *find_other(const void *own, int *family) {
    for (*family = 0; *family <= UNKNOWN_FAMILY; ++*family) {
        void *other = *family == own_family ? NULL : library_of(*family);
        /* An object that contains the static PLog library may depend on PLog's MPI only because PLog does. */
        if (other && is_linked(other, NULL) && (!is_linked(own, families) || other == dlsym(RTLD_DEFAULT, "PMPI_Init")))
            return other;
    }
    return NULL;
}

/* This runs at load time because the program may call MPI before it calls PLog. It runs again at exit to name the cause
 * of a failure. */
__attribute__((constructor, destructor)) void plog_mpi_look_for_foreign(void) {
    int family = UNKNOWN_FAMILY;
    void *own = foreign ? NULL : library_of(own_family);
    void *other = own ? find_other(own, &family) : NULL;
    if (!other || atomic_exchange(&foreign, other))
        return;
    /* PLog's MPI library or its wrappers may precede the program's MPI in the loader's search order. If so, the
     * program's calls are redirected to its own MPI. */
    if (other != plog_loaded_function("PMPI_Init", NULL) ||
        plog_loaded_function("MPI_Init", NULL) != foreign_function("MPI_Init"))
        plog_loaded_redirect(NULL, foreign_function);
    if (plog_launcher().rank == 0)
        plog_print_line(
            "PLog warning: the program uses %s (%s), but PLog was built on %s (%s). Each rank reports alone, and "
            "no MPI call is measured; build PLog with the program's MPI.",
            families[family].name, plog_loaded_path(other), families[own_family].name, plog_loaded_path(own));
}

bool plog_mpi_is_foreign(void) {
    return foreign != NULL;
}
