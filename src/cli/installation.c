#include "cli/installation.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

char *plog_installed_library(const char *name) {
    /* As installed, and as built. */
    static const char *const folders[] = {PLOG_BIN_TO_LIB, "../lib"};
    char *command = realpath("/proc/self/exe", NULL);
    char *found = NULL;
    for (int at = 0; command && !found && at < PLOG_COUNT_OF(folders); at++) {
        struct plog_buffer path = {0};
        plog_buffer_format(&path, "%.*s/%s/%s", (int)(strrchr(command, '/') - command), command, folders[at], name);
        found = realpath(plog_buffer_text(&path), NULL);
        plog_buffer_free(&path);
    }
    free(command);
    return found;
}
