#include "base/files.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

bool plog_file_hold(struct plog_held_file *file, int descriptor) {
    struct stat status = {0};
    if (descriptor >= 0)
        fstat(descriptor, &status);
    *file = (struct plog_held_file){descriptor, status.st_dev, status.st_ino};
    return descriptor >= 0;
}

static bool is_same(const struct plog_held_file *file, const struct stat *status) {
    return status->st_dev == file->device && status->st_ino == file->inode;
}

/* On NFS, asking for the file's times, as fstat does, would first write all of its cached data to the server. */
bool plog_file_is_held(const struct plog_held_file *file) {
    struct statx found;
    struct stat status;
    if (statx(file->descriptor, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_INO, &found) == 0)
        return makedev(found.stx_dev_major, found.stx_dev_minor) == file->device && found.stx_ino == file->inode;
    return fstat(file->descriptor, &status) == 0 && is_same(file, &status); /* Some containers refuse statx. */
}

bool plog_file_is_at(const struct plog_held_file *file, const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && is_same(file, &status);
}

int plog_file_let_go(const struct plog_held_file *file) {
    return plog_file_is_held(file) && close(file->descriptor) != 0 ? errno : 0;
}

int plog_write_at(int descriptor, const void *bytes, size_t size, int64_t place) {
    for (size_t done = 0; done < size;) {
        ssize_t part = pwrite(descriptor, (const char *)bytes + done, size - done, place + (int64_t)done);
        if (part > 0)
            done += (size_t)part;
        else if (part == 0 || errno != EINTR)
            return part == 0 ? EIO : errno;
    }
    return 0;
}

bool plog_read_at(int descriptor, void *bytes, size_t size, int64_t place) {
    for (size_t done = 0; done < size;) {
        ssize_t part = pread(descriptor, (char *)bytes + done, size - done, place + (int64_t)done);
        if (part > 0)
            done += (size_t)part;
        else if (part == 0 || errno != EINTR)
            return false;
    }
    return true;
}

int plog_create_folders(char *path) {
    int error = 0;
    for (char *slash = strchr(path + 1, '/'); slash && !error; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0 && errno != EEXIST)
            error = errno;
        *slash = '/';
    }
    return error;
}

void plog_cut_to_nearest_folder(char *path) {
    do {
        size_t length = strlen(path);
        if (length > 0)
            path[length - 1] = '\0';
        path[plog_folder_length(path)] = '\0';
    } while (strlen(path) > 1 && access(path, F_OK) != 0 && errno == ENOENT);
}

size_t plog_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

const char *plog_temporary_folder(void) {
    return plog_environment("TMPDIR") ? plog_environment("TMPDIR") : "/tmp";
}
