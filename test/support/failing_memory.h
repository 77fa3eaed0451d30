/* Sends the library's allocations, which the linker wraps, past the includer's fails(). */
#ifndef FAILING_MEMORY_H
#define FAILING_MEMORY_H

#include "wrap.h"

#include <stddef.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
WRAP(void *, malloc, (size_t size), return fails() ? NULL : __real_malloc(size))
WRAP(void *, calloc, (size_t count, size_t size), return fails() ? NULL : __real_calloc(count, size))
WRAP(void *, realloc, (void *old, size_t size), return fails() ? NULL : __real_realloc(old, size))
WRAP(void *, aligned_alloc, (size_t unit, size_t size), return fails() ? NULL : __real_aligned_alloc(unit, size))
WRAP(char *, strdup, (const char *text), return fails() ? NULL : __real_strdup(text))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#endif
