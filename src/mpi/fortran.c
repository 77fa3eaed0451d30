#include "mpi/fortran.h"

#include "base/loaded.h"
#include "mpi/by_name.h"
#include "mpi/call.h"

#include <pthread.h>

/* Each kind of MPI Fortran library defines one of these symbols, by which it is found. */
static const char *const landmarks[] = {"pmpi_barrier_", "pmpi_barrier_f08_", "pmpir_barrier_f08_"};
enum { LANDMARKS = sizeof landmarks / sizeof *landmarks };

static pthread_mutex_t watching = PTHREAD_MUTEX_INITIALIZER;
static const void *_Atomic watched[LANDMARKS];

static void *wrapper_of(const char *name) {
    /* Once a library is redirected, it no longer needs the hook in fortran_late.c. */
    if (strcmp(name, "PMPI_Comm_f2c") == 0)
        return plog_mpi_real_function(name);
    return *name == 'P' ? plog_mpi_wrapper_named(name + 1) : NULL;
}

void plog_mpi_watch_fortran(void) {
    if (!plog_mpi_is_measured())
        return;
    pthread_mutex_lock(&watching);
    for (int at = 0; at < LANDMARKS; at++) {
        const void *library = plog_loaded_function(landmarks[at], NULL);
        if (library && library != watched[at])
            plog_loaded_redirect(library, wrapper_of);
        watched[at] = library;
    }
    pthread_mutex_unlock(&watching);
}

/* The mpi_f08 calls that have no buffer have names that end in "_f08_". */
bool plog_mpi_may_miss_fortran(void) {
#ifndef OPEN_MPI /* There, fortran_late.c sees to it. */
    for (int at = 0; at < LANDMARKS; at++) {
        const void *library = plog_loaded_function(landmarks[at], NULL);
        if (library && library != watched[at] && plog_loaded_any_mentions("_f08_", library, watched))
            return true;
    }
#endif
    return false;
}

/* The entry that the program would have called without PLog. It is not always the profiling one: Intel MPI's library
 * for 64-bit integers converts the arguments first. A tool before the preloaded library has already had its turn. */
static void *next_entry(const char *name, const char *profiling_name, const char *other_name) {
    const void *preloaded = plog_loaded_function("PLogPrivateSawMpi", NULL);
    void *entry = plog_loaded_function(name, preloaded ? preloaded : (const void *)landmarks);
    while (entry && (plog_loaded_is_plog(entry) || entry == plog_loaded_function_in(landmarks, name)))
        entry = plog_loaded_function(name, entry);
    if (!entry)
        entry = plog_loaded_function(profiling_name, NULL);
    return entry || !other_name ? entry : plog_loaded_function(other_name, NULL);
}

/* With a static MPI the Fortran entry point cannot be looked up, so MPI is initialized through C. In mpi_f08 the error
 * code is optional, so `flag` may be null. */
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
        PLOG_SET_FUNCTION(start_mpi, next_entry(#name, profiling_name, other_name));                                   \
        plog_mpi_watch_fortran();                                                                                      \
        if (start_mpi)                                                                                                 \
            start_mpi(LIST(parameters(AS_ARGUMENT)));                                                                  \
        else                                                                                                           \
            start_from_c(IN_C_##parameters, flag);                                                                     \
    }
EACH_FORTRAN_INIT(FORTRAN_INIT)
