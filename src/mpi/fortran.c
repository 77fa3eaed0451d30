#include "mpi/fortran.h"

#include "mpi/call.h"
#include "mpi/imports.h"
#include "mpi/loaded.h"

#include <stdlib.h>

struct wrapper {
    const char *name;
    plog_function function;
};

#define WRAPPER(name) {"PMPI_" #name, (plog_function)MPI_##name},
static struct wrapper wrappers[] = {
#define CALL(name, ...) WRAPPER(name)
#define OWN_CALL CALL
#include "mpi/each_call.h"
    WRAPPER(Pcontrol) WRAPPER(Abort)};

enum { WRAPPERS = sizeof wrappers / sizeof *wrappers };

static int compare_names(const void *first, const void *second) {
    return strcmp(((const struct wrapper *)first)->name, ((const struct wrapper *)second)->name);
}

static plog_function wrapper_of(const char *name) {
    const struct wrapper *found =
        bsearch(&(struct wrapper){.name = name}, wrappers, WRAPPERS, sizeof *wrappers, compare_names);
    return found ? found->function : NULL;
}

void plog_mpi_watch_fortran(void) {
    /* One name that each kind of Fortran library defines. */
    static const char *const landmarks[] = {"pmpi_barrier_", "pmpi_barrier_f08_", "pmpir_barrier_f08_"};
    static bool done;
    if (done)
        return;
    done = true;
    qsort(wrappers, WRAPPERS, sizeof *wrappers, compare_names);
    for (size_t at = 0; at < sizeof landmarks / sizeof *landmarks; at++) {
        const void *library = plog_loaded_symbol(landmarks[at], NULL);
        if (library)
            plog_imports_redirect(library, wrapper_of);
    }
}

static void *profiling_entry(const char *name, const char *other_name) {
    void *entry = plog_loaded_symbol(name, NULL);
    return entry || !other_name ? entry : plog_loaded_symbol(other_name, NULL);
}

/* For a static MPI, whose Fortran entry cannot be looked up. mpi_f08 makes the error code optional. */
static void start_from_c(int result, int *flag) {
    if (flag)
        *flag = result;
}

#define IN_C_FLAG MPI_Init(NULL, NULL)
#define IN_C_LEVELS_FLAG MPI_Init_thread(NULL, NULL, *required, provided)
#define FORTRAN_INIT(name, profiling_name, other_name, parameters)                                                     \
    PLOG_MPI_EXPORT void name(LIST(parameters(AS_PARAMETER)));                                                         \
    void name(LIST(parameters(AS_PARAMETER))) {                                                                        \
        void (*start_mpi)(LIST(parameters(AS_PARAMETER)));                                                             \
        PLOG_SET_FUNCTION(start_mpi, profiling_entry(profiling_name, other_name));                                     \
        plog_mpi_watch_fortran();                                                                                      \
        if (start_mpi)                                                                                                 \
            start_mpi(LIST(parameters(AS_ARGUMENT)));                                                                  \
        else                                                                                                           \
            start_from_c(IN_C_##parameters, flag);                                                                     \
    }
EACH_FORTRAN_INIT(FORTRAN_INIT)
