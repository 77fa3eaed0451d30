#include "stack/kept_file.h"

#include "base/hash.h"
#include "device/usage.h"
#include "schema/link.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_OPENINGS = 8 };

/* Returns 0 if the descriptor is closed. */
static uint64_t identity_of(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? plog_hash_pair(status.st_dev, status.st_ino) | 1 : 0;
}

bool plog_kept_is_open(const struct plog_kept_file *file) {
    return file->identity && file->identity == identity_of(file->descriptor);
}

bool plog_kept_open(struct plog_kept_file *file, const char *path) {
    if (plog_kept_is_open(file))
        return true;
    /* Each opening holds a low descriptor for a moment, which a program that keeps closing them all would notice. */
    file->descriptor = -1;
    if (file->openings == MOST_OPENINGS)
        return false;
    file->openings++;
    int low = open(path, O_RDONLY | O_CLOEXEC);
    int high = low >= 0 ? fcntl(low, F_DUPFD_CLOEXEC, PLOG_RUN_LOWEST_DESCRIPTOR) : -1;
    if (high >= 0)
        close(low);
    file->descriptor = high >= 0 ? high : low;
    file->identity = identity_of(file->descriptor);
    return low >= 0;
}

long plog_kept_read(const struct plog_kept_file *file, void *bytes, size_t size, uint64_t offset) {
    long got = syscall(SYS_pread64, PLOG_LOAD(file->descriptor), bytes, size, offset);
    if (got > 0)
        plog_usage_discount_read(got);
    return got;
}

void plog_kept_read_text(const struct plog_kept_file *file, char *text, size_t size) {
    long got = plog_kept_read(file, text, size - 1, 0);
    text[got > 0 ? got : 0] = '\0';
}

void plog_kept_close(struct plog_kept_file *file) {
    if (plog_kept_is_open(file))
        close(file->descriptor);
    file->descriptor = -1;
    file->identity = 0;
    file->openings = 0;
}
