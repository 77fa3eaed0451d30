/* Looking through the objects that the process has loaded, whatever their scope. */
#ifndef PLOG_MPI_LOADED_H
#define PLOG_MPI_LOADED_H

#include <stdbool.h>
#include <string.h>

/* Gives the first definition in a shared object, or null. With `after`, it searches only those loaded after the one
 * which holds that address. */
void *plog_loaded_symbol(const char *name, const void *after);

/* ISO C has no cast between the two kinds of pointer. */
#define PLOG_SET_FUNCTION(function, address) memcpy(&(function), &(void *){address}, sizeof(function))

#endif
