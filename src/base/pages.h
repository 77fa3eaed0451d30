/* Allocation by whole pages. */
#ifndef PLOG_BASE_PAGES_H
#define PLOG_BASE_PAGES_H

#include <stddef.h>

/* Like calloc, for memory that will all be used soon. A large block is prefaulted with one system call, since fresh
 * memory otherwise costs one page fault per page, or two if it is read before written. */
void *plog_allocate_dense(size_t count, size_t size);

/* Returns zeroed memory that costs nothing until it is touched, or null. It is never freed. */
void *plog_map_sparse(size_t size);
/* Points the variable at such memory, unless it has some already. It is false if that fails. */
#define PLOG_MAP_ONCE(pointer) ((pointer) || ((pointer) = plog_map_sparse(sizeof *(pointer))))

#endif
