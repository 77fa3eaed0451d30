#include "cli/draft_folder.h"

#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int plog_draft_open(struct plog_buffer *draft, const char *folder) {
    plog_buffer_format(draft, "%s/.plog-XXXXXX", folder);
    if (draft->failed)
        return ENOMEM;
    plog_create_folders(draft->bytes);
    int error = mkdtemp(draft->bytes) ? 0 : errno;
    if (error)
        plog_buffer_free(draft);
    return error;
}

/* A folder that is already there is filled, so nothing else in it is lost. Closes both descriptors. */
static int move_all(int from, int to) {
    DIR *listing = from >= 0 && to >= 0 ? fdopendir(from) : NULL;
    int error = listing ? 0 : errno;
    for (const struct dirent *entry; listing && !error && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || renameat(from, name, to, name) == 0)
            continue;
        error = errno;
        if (error == ENOTEMPTY || error == EEXIST)
            error = move_all(openat(from, name, O_DIRECTORY | O_CLOEXEC), openat(to, name, O_DIRECTORY | O_CLOEXEC));
    }
    if (listing)
        closedir(listing);
    else if (from >= 0)
        close(from);
    if (to >= 0)
        close(to);
    return error;
}

int plog_draft_commit(const struct plog_buffer *draft) {
    int from = open(draft->bytes, O_DIRECTORY | O_CLOEXEC);
    return from < 0 ? errno : move_all(from, openat(from, "..", O_DIRECTORY | O_CLOEXEC));
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    (void)remove(path);
    return 0;
}

void plog_draft_close(struct plog_buffer *draft) {
    enum { OPEN_FOLDERS = 8 };
    if (draft->size > 0 && !draft->failed)
        nftw(draft->bytes, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    plog_buffer_free(draft);
}
