/* What loaded objects take from others, as their dynamic sections tell it. */
#ifndef PLOG_MPI_IMPORTS_H
#define PLOG_MPI_IMPORTS_H

#include <stdbool.h>

/* True if any object names the symbol, but for the shared one that holds `definer`. A program that holds `definer`
 * itself is taken to use it. */
bool plog_imports_mention(const char *name, const void *definer);

/* In the object that holds `address`, points each imported function at what `replace` gives for its name, unless that
 * is null. */
typedef void (*plog_function)(void);
void plog_imports_redirect(const void *address, plog_function (*replace)(const char *name));

#endif
