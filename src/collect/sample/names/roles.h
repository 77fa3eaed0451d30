/* What a function is for, as far as its name and its library tell. */
#ifndef PLOG_COLLECT_SAMPLE_NAMES_ROLES_H
#define PLOG_COLLECT_SAMPLE_NAMES_ROLES_H

#include "collect/sample/stack/unwind.h"

enum plog_role {
    PLOG_ROLE_NONE,
    PLOG_ROLE_START,   /* It starts a process or a thread. */
    PLOG_ROLE_WRAPPER, /* PLog's wrapper of an MPI call. */
    PLOG_ROLE_PLOG,
    PLOG_ROLE_MPI,
    PLOG_ROLE_OPENMP,
    PLOG_ROLE_GPU_WAIT,
    PLOG_ROLE_UNMASK, /* A tick arrives here for all the time in which it was blocked. */
    PLOG_ROLE_TEXT,
    PLOG_ROLE_IO,
    PLOG_ROLE_FORTRAN_IO /* Text if the statement is formatted, and otherwise I/O. */
};

enum plog_role plog_role_of(const char *name, const char *module);
/* These two may be called in a signal handler. The first includes the loader, the maths library and the kernel's vDSO.
 */
bool plog_is_c_library(const char *module);
bool plog_is_openmp_runtime(const char *module);

/* The C library's strtod and its like jump to functions that have no symbol, and so leave no frame of their own. */
enum { PLOG_PARSERS = 4 };
void plog_find_parsers(struct plog_frame parsers[PLOG_PARSERS]);

/* GNU Fortran's statements jump in the same way. Its library keeps the code for I/O together, so the address tells. */
struct plog_code_range {
    uint32_t start, end;
};
struct plog_code_range plog_find_fortran_io(void);
bool plog_is_nameless_fortran_io(const char *name, struct plog_code_range range);

#endif
