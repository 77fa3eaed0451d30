/* Fresh memory costs a fault for each page, and two where a page is read before it is written. */
#ifndef PLOG_BASE_PAGES_H
#define PLOG_BASE_PAGES_H

#include <stddef.h>

/* calloc, for memory that is all about to be used: a large block gets its pages in one call. */
void *plog_allocate_dense(size_t count, size_t size);

#endif
