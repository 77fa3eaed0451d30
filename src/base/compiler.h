/* Hints to the compiler, and short names for the atomic accesses that the recorder makes. */
#ifndef PLOG_BASE_COMPILER_H
#define PLOG_BASE_COMPILER_H

#include <stdatomic.h>

#define PLOG_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PLOG_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PLOG_NOINLINE __attribute__((noinline))
#define PLOG_ALWAYS_INLINE static inline __attribute__((always_inline))
#define PLOG_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
/* Makes access to a library-wide variable direct, not through the global offset table. */
#define PLOG_HIDDEN __attribute__((visibility("hidden")))

#ifndef PLOG_TLS_MODEL
#define PLOG_TLS_MODEL "initial-exec"
#endif

#define PLOG_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define PLOG_CACHE_LINE 64

#define PLOG_LOAD(cell) atomic_load_explicit(&(cell), memory_order_relaxed)
#define PLOG_STORE(cell, value) atomic_store_explicit(&(cell), value, memory_order_relaxed)
#define PLOG_ACQUIRE(cell) atomic_load_explicit(&(cell), memory_order_acquire)
#define PLOG_RELEASE(cell, value) atomic_store_explicit(&(cell), value, memory_order_release)
/* Adds to an atomic variable that only one thread writes, which needs no locked instruction. */
#define PLOG_OWNER_ADD(cell, amount) PLOG_STORE(cell, PLOG_LOAD(cell) + (amount))

#endif
