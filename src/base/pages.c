#include "base/pages.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *plog_allocate_dense(size_t count, size_t size) {
    char *block = calloc(count, size);
#ifdef MADV_POPULATE_WRITE
    enum { MIN_BYTES = 1 << 15 };
    if (block && count * size >= MIN_BYTES) {
        int error_number = errno;
        size_t within_page = (uintptr_t)block % (uintptr_t)sysconf(_SC_PAGESIZE);
        /* Before Linux 5.14 this fails, and the pages are faulted in on first use. */
        madvise(block - within_page, within_page + count * size, MADV_POPULATE_WRITE);
        errno = error_number;
    }
#endif
    return block;
}

void *plog_map_sparse(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr) */
        return NULL;
    madvise(pages, size, MADV_NOHUGEPAGE);
    return pages;
}
