#include "base/files.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

void plog_create_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(path, F_OK) != 0)
            mkdir(path, 0777);
        *slash = '/';
    }
}

const char *plog_temporary_folder(void) {
    return plog_environment("TMPDIR") ? plog_environment("TMPDIR") : "/tmp";
}
