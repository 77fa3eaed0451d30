/* The library that `plogperf run` preloads. It does not link MPI, so it leaves shells, helper programs and programs
 * built on another MPI unaffected. At the first MPI call it checks which MPI the process has loaded, and from then on
 * forwards every call either to the wrappers or directly to that MPI. */
#include "base/loaded.h"
#include "mpi/signatures.h"
#include "preload/notice.h"
#include "preload/serial_run.h"
#include "schema/link.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static void *wrappers; /* The wrappers' dlopen handle, or null if they cannot be used with this process's MPI. */

static void *past_this_library(const char *name) {
    void *address = dlsym(RTLD_NEXT, name);
    return address ? address : plog_loaded_function(name, &wrappers);
}

static bool is_the_wrappers_mpi(const void *profiling_init) {
    void *library = dlopen(PLOG_MPI_SONAME, RTLD_LAZY | RTLD_NOLOAD);
    return library && profiling_init && dlsym(library, "PMPI_Init") == profiling_init;
}

static void *load_wrappers(void) {
    void *linked = dlopen(PLOG_WRAPPERS_SONAME, RTLD_NOW | RTLD_NOLOAD);
    return linked ? linked : plog_open_beside(PLOG_WRAPPERS_SONAME, RTLD_LOCAL);
}

#ifdef PLOG_MPI_ALIAS
static bool has_the_wrappers_abi(const void *profiling_init) {
    return plog_loaded_function_in(profiling_init, "MPIR_Dup_fn") && plog_loaded_mentions(profiling_init, ".so.12");
}

/* Python loads its MPI with RTLD_LOCAL, where the wrappers would not find it. */
static void *load_wrappers_through_alias(const char *mpi) {
    if (!dlopen(mpi, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL) || !plog_open_beside(PLOG_MPI_ALIAS, RTLD_GLOBAL))
        return NULL;
    return load_wrappers();
}
#else
#define has_the_wrappers_abi(profiling_init) false
#define load_wrappers_through_alias(mpi) NULL
#endif

static void choose(void) {
    plog_serial_run_discard();
    const void *profiling_init = past_this_library("PMPI_Init");
    const char *other = plog_loaded_path(profiling_init ? profiling_init : past_this_library("MPI_Init"));
    bool is_own = is_the_wrappers_mpi(profiling_init), is_compatible = has_the_wrappers_abi(profiling_init);
    if (is_own)
        wrappers = load_wrappers();
    if (!wrappers && is_compatible)
        wrappers = load_wrappers_through_alias(other);
    if (!other) {
        plog_notice_give("has no MPI library, so its MPI calls fail. Start it without plogperf run.");
    } else if (!is_own && !is_compatible) {
        plog_notice_give("was built on another MPI (%s) than PLog (%s), and runs unmeasured. Build PLog with its MPI.",
                         other, PLOG_MPI_SONAME);
    } else if (!wrappers) {
        plog_notice_give("runs unmeasured, as the MPI wrappers could not be loaded: %s", dlerror());
    } else {
        plog_notice_saw_call();
    }
}

static __attribute__((noinline)) void *find(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    void *address = wrappers ? dlsym(wrappers, name) : past_this_library(name);
    (void)dlerror();
    return address;
}

/* Another MPI's handles have other types, but every argument of every call is passed in one machine word. */
#define AS_WORD(type, name) , uintptr_t name
#define FORWARD(symbol, parameters, arguments)                                                                         \
    PLOG_PRIVATE_API int forward_##symbol parameters __asm__(#symbol);                                                 \
    int forward_##symbol parameters {                                                                                  \
        static void *_Atomic found;                                                                                    \
        void *address = atomic_load_explicit(&found, memory_order_acquire);                                            \
        if (!address)                                                                                                  \
            found = address = find(#symbol);                                                                           \
        if (!address)                                                                                                  \
            return MPI_ERR_OTHER; /* The program has only a weak reference. */                                         \
        __typeof__(forward_##symbol) *function;                                                                        \
        PLOG_SET_FUNCTION(function, address);                                                                          \
        return function arguments;                                                                                     \
    }
#define FORWARD_LIST(symbol, parameters, last)                                                                         \
    FORWARD(symbol, (LIST(parameters(AS_WORD) last(AS_WORD))), (LIST(parameters(AS_ARGUMENT) last(AS_ARGUMENT))))

#define CALL(name, parameters, last, ...) FORWARD_LIST(MPI_##name, parameters, last)
#define OWN_CALL(name, parameters) FORWARD_LIST(MPI_##name, parameters, NO_MORE)
#include "mpi/each_call.h"

FORWARD_LIST(MPI_Pcontrol, NUMBER, NO_MORE)
FORWARD_LIST(MPI_Abort, COMM, NUMBER)

#ifdef OPEN_MPI
/* This forwards the hook that fortran_late.c describes. */
PLOG_PRIVATE_API MPI_Comm PMPI_Comm_f2c(MPI_Fint comm) {
    static void *_Atomic found;
    MPI_Comm (*convert)(MPI_Fint);
    if (!found)
        found = find("PMPI_Comm_f2c");
    PLOG_SET_FUNCTION(convert, found);
    return convert ? convert(comm) : NULL;
}
#endif

#define FORWARD_FORTRAN(name, profiling_name, other_name, parameters) FORWARD_LIST(name, parameters, NO_MORE)
EACH_FORTRAN_INIT(FORWARD_FORTRAN)
