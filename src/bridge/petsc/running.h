/* The PETSc that the program is running. The bridge finds its functions by name and does not link it, so that loading
 * the bridge cannot fail, or bring a second PETSc into a program that has another version. */
#ifndef PLOG_BRIDGE_PETSC_RUNNING_H
#define PLOG_BRIDGE_PETSC_RUNNING_H

#define PETSC_SKIP_ATTRIBUTE_MPI_TYPE_TAG
#include <petsc/private/loghandlerimpl.h>
#include <petscksp.h>

#include <stdbool.h>

#define PLOG_PETSC_FUNCTIONS(X)                                                                                        \
    X(KSPGetIterationNumber)                                                                                           \
    X(PetscGetVersionNumber)                                                                                           \
    X(PetscLogGetState)                                                                                                \
    X(PetscLogHandlerCreate)                                                                                           \
    X(PetscLogHandlerDestroy)                                                                                          \
    X(PetscLogHandlerSetState)                                                                                         \
    X(PetscLogHandlerStart)                                                                                            \
    X(PetscLogStateClassGetInfo)                                                                                       \
    X(PetscLogStateEventGetInfo)                                                                                       \
    X(PetscLogStateGetClassFromClassId)                                                                                \
    X(PetscLogStateStageGetInfo)                                                                                       \
    X(PetscObjectComposeFunction_Private)

extern struct plog_petsc {
#define MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    PLOG_PETSC_FUNCTIONS(MEMBER)
#undef MEMBER
    void *library;
} plog_petsc;

const void *plog_petsc_variable(const char *name);
/* Fills in `plog_petsc`, and returns a handler with no operations. If this PETSc does not fit the bridge, it says so
 * and returns null. */
PetscLogHandler plog_petsc_new_handler(void);

#endif
