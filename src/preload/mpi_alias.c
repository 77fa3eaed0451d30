/* The MPIs of the MPICH ABI differ in their library's name, and in how much of MPI 4 they have. This module has the
 * soname of the one that PLog was built on, so the loader takes it for that library, and loads no second MPI. The
 * wrappers then bind to the program's own MPI, which comes first, and to these functions where that has none. */
#include "mpi/signatures.h"
#include "schema/link.h"

#define CALL(name, ...)                                                                                                \
    PLOG_PRIVATE_API int absent_##name(void) __asm__("PMPI_" #name);                                                   \
    int absent_##name(void) {                                                                                          \
        return MPI_ERR_OTHER;                                                                                          \
    }
#define OWN_CALL(...)
#include "mpi/each_call.h"
