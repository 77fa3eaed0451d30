#include "device/module.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The folder that holds PLog's code. It is found at load time, before the program can change its working directory. */
static char own_folder[PATH_MAX];

__attribute__((constructor)) static void find_own_folder(void) {
    Dl_info place;
    const char *slash = dladdr(own_folder, &place) && place.dli_fname ? strrchr(place.dli_fname, '/') : NULL;
    if (!slash || (*place.dli_fname != '/' && !getcwd(own_folder, sizeof own_folder)))
        return;
    size_t length = strlen(own_folder);
    (void)snprintf(own_folder + length, sizeof own_folder - length, "/%.*s", (int)(slash - place.dli_fname),
                   place.dli_fname);
}

void plog_module_look_in(const char *folder) {
    (void)snprintf(own_folder, sizeof own_folder, "%s", folder);
}

/* The installation's folder, and then the loader's path, are for a program that links the static library, and so is not
 * beside the modules. */
bool plog_module_find(const char *file, char *path, size_t size) {
    const char *const folders[] = {own_folder, PLOG_INSTALLED_LIBRARIES};
    bool found = false;
    for (int at = 0; at < 2 && !found; at++) {
        (void)snprintf(path, size, "%s/%s", folders[at], file);
        found = *folders[at] && access(path, F_OK) == 0;
    }
    return found;
}

static void *open_module(const char *file, const char *cmake_switch, struct plog_problem *problem) {
    char path[2 * PATH_MAX];
    bool found = plog_module_find(file, path, sizeof path);
    void *module = dlopen(found ? path : file, RTLD_NOW);
    const char *why = module ? NULL : dlerror();
    if (why && !found && strncmp(why, file, strlen(file)) == 0)
        (void)snprintf(problem->text, sizeof problem->text,
                       "PLog was built without %s, or %s is not on LD_LIBRARY_PATH", cmake_switch, file);
    else if (why)
        (void)snprintf(problem->text, sizeof problem->text, "%s cannot be loaded: %s", file, why);
    return module;
}

const void *plog_module_load(const char *part, const char *cmake_switch, struct plog_problem *problem) {
    char file[64];
    (void)snprintf(file, sizeof file, "libplogperf_%s.so", part);
    void *module = open_module(file, cmake_switch, problem);
    const int *table = module ? dlsym(module, "PLogModule") : NULL;
    if (table && *table == PLOG_MODULE_VERSION)
        return table;
    if (module)
        (void)snprintf(problem->text, sizeof problem->text, "%s is from another version of PLog", file);
    return NULL;
}

static int has_prefix(struct dl_phdr_info *object, size_t size, void *prefix) {
    const char *slash = strrchr(object->dlpi_name, '/');
    const char *wanted = *(const char **)prefix;
    (void)size;
    return strncmp(slash ? slash + 1 : object->dlpi_name, wanted, strlen(wanted)) == 0;
}

bool plog_library_is_loaded(const char *prefix) {
    return dl_iterate_phdr(has_prefix, &prefix) != 0;
}
