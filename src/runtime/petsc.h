/* PETSc reads the same command line, and has a -log_view of its own. These do nothing in a program without PETSc. The
 * caller holds the run's lock. */
#ifndef PLOG_RUNTIME_PETSC_H
#define PLOG_RUNTIME_PETSC_H

#include <stdbool.h>

bool plog_petsc_is_running(void);
/* Keeps PETSc from listing PLog's options as unused. */
void plog_petsc_note_own_options(void);
/* PETSc aborts on the sampler's signal. In a scripting language it may be loaded later, when only the preloaded library
 * could see it take that signal. Without that library, this asks it to take none. */
void plog_petsc_keep_from_signals(void);
/* Renames, with a warning, each of the run's reports whose file PETSc has written or will write. */
void plog_petsc_spare_its_files(void);
/* No file that was written before now is PETSc's report. */
void plog_petsc_forget_older_files(void);

#endif
