/* What a function is for, as far as its name and its library tell. */
#ifndef PLOG_SYMBOLS_ROLES_H
#define PLOG_SYMBOLS_ROLES_H

#include <stdbool.h>

enum plog_role {
    PLOG_ROLE_NONE,
    PLOG_ROLE_START,   /* It starts a process or a thread. */
    PLOG_ROLE_WRAPPER, /* PLog's wrapper of an MPI call. */
    PLOG_ROLE_PLOG,
    PLOG_ROLE_MPI,
    PLOG_ROLE_MPI_CLOCK, /* It neither waits for another rank nor moves data. */
    PLOG_ROLE_OPENMP,
    PLOG_ROLE_GPU_WAIT,
    PLOG_ROLE_UNMASK, /* A tick arrives here for all the time in which it was blocked. */
    PLOG_ROLE_TEXT,
    PLOG_ROLE_IO,
    PLOG_ROLE_FORTRAN_IO /* Text if the statement is formatted, and otherwise I/O. */
};

enum plog_role plog_role_of(const char *name, const char *module);
/* True for a function of a language's runtime or of a common library, which a program's author does not change. */
bool plog_is_library_routine(const char *name, const char *module);
/* These two may be called in a signal handler. The first includes the loader, the maths library and the kernel's vDSO.
 */
bool plog_is_c_library(const char *module);
bool plog_is_openmp_runtime(const char *module);

#endif
