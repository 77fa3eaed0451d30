#include "collect/sample/files.h"

#include "base/hash.h"
#include "base/pages.h"
#include "collect/sample/store.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_FILES = 1024, FIRST_FILE = PLOG_OTHER_FILES + 1 };

/* A path is published by its hash. Two threads may add the same path, and the report then joins the two. */
static struct {
    char paths[MAX_FILES][PLOG_FILE_PATH_BYTES];
    _Atomic uint64_t hashes[MAX_FILES];
    _Atomic int count;
} * files;

bool plog_files_start(void) {
    if (!PLOG_MAP_ONCE(files))
        return false;
    for (int at = 0; at < files->count && at < MAX_FILES; at++)
        files->hashes[at] = 0;
    files->count = FIRST_FILE;
    return true;
}

static int number_of(const char *path) {
    uint64_t hash = plog_hash_bytes(path, strlen(path)) | 1;
    int count = files->count;
    for (int at = FIRST_FILE; at < count && at < MAX_FILES; at++)
        if (files->hashes[at] == hash)
            return at;
    int file = count < MAX_FILES ? files->count++ : MAX_FILES;
    if (file >= MAX_FILES)
        return PLOG_OTHER_FILES;
    memcpy(files->paths[file], path, strlen(path) + 1);
    files->hashes[file] = hash;
    return file;
}

static long read_link(const char *link, char *path) {
    long length = syscall(SYS_readlinkat, AT_FDCWD, link, path, PLOG_FILE_PATH_BYTES - 1);
    path[length > 0 ? length : 0] = '\0';
    return length;
}

static int file_opened_as(uint64_t name, char *path) {
    char first = '\0';
    long length = plog_memory_read(name, &first, 1) && first != '/' ? read_link("/proc/self/cwd", path) : 0;
    if (!first || length < 0 || length > PLOG_FILE_PATH_BYTES / 2)
        return PLOG_NO_FILE;
    if (length > 1)
        path[length++] = '/';
    long got = plog_kept_read(&plog_memory_file, path + length, (size_t)(PLOG_FILE_PATH_BYTES - 1 - length), name);
    path[length + (got > 0 ? got : 0)] = '\0';
    return number_of(path);
}

/* A launcher connects the standard streams to pipes or sockets, and writing to those is output all the same. */
static int file_with_descriptor(int descriptor, char *path) {
    static const char *const streams[] = {"(standard input)", "(standard output)", "(standard error)"};
    char link[40] = "/proc/thread-self/fd/";
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return PLOG_NO_FILE;
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) && !S_ISBLK(status.st_mode))
        return descriptor < PLOG_COUNT_OF(streams) ? number_of(streams[descriptor]) : PLOG_NOT_A_FILE;
    char *end = link + strlen(link);
    for (int rest = descriptor; rest >= 10; rest /= 10)
        end++;
    for (int rest = descriptor; end >= link + strlen("/proc/thread-self/fd/"); rest /= 10)
        *end-- = (char)('0' + rest % 10);
    return read_link(link, path) > 0 ? number_of(path) : PLOG_NO_FILE;
}

int plog_files_meant_by(const uint64_t arguments[2], char path[PLOG_FILE_PATH_BYTES]) {
    if ((int)arguments[0] == AT_FDCWD)
        return file_opened_as(arguments[1], path);
    return arguments[0] <= INT32_MAX ? file_with_descriptor((int)arguments[0], path) : PLOG_NO_FILE;
}

const char *plog_files_path(int file) {
    return file == PLOG_OTHER_FILES ? PLOG_OTHER_FILES_NAME : files->paths[file];
}
