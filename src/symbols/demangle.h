/* Turns a linker's symbol into the name that its programmer would use. */
#ifndef PLOG_SYMBOLS_DEMANGLE_H
#define PLOG_SYMBOLS_DEMANGLE_H

#include "base/array.h"

/* A C++ name loses its parameters, its return type and long template arguments. A Fortran name becomes
 * module::procedure. The copies that a compiler makes of a function get its name, but an OpenMP region keeps its
 * suffix. */
void plog_demangle(const char *symbol, struct plog_buffer *name);

#endif
