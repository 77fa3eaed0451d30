#include "fuzz.h"

#include "base/files.h"
#include "cli/draft_folder.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static struct plog_buffer folder;

static void remove_folder(void) {
    plog_draft_close(&folder);
}

char *scratch_path(const char *name) {
    static char paths[4][PATH_MAX];
    static unsigned turn;
    if (folder.size == 0 && (plog_draft_open(&folder, plog_temporary_folder()) != 0 || atexit(remove_folder) != 0))
        abort();
    char *path = paths[turn++ % 4];
    (void)snprintf(path, PATH_MAX, "%s/%s", folder.bytes, name);
    plog_create_folders(path);
    return path;
}

void write_scratch(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(scratch_path(name), "w");
    if (!file || (size > 0 && fwrite(bytes, 1, size, file) != size) || fclose(file) != 0)
        abort();
}
