#include "mpi/loaded.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

struct naming {
    int to_skip;
    char path[PATH_MAX];
};

/* Only takes the name: dlopen() under dl_iterate_phdr()'s lock could deadlock with another thread. */
static int take_name(struct dl_phdr_info *object, size_t size, void *context) {
    struct naming *naming = context;
    (void)size;
    return naming->to_skip-- == 0 && snprintf(naming->path, sizeof naming->path, "%s", object->dlpi_name) >= 0;
}

void *plog_loaded_symbol(const char *name, const void *after) {
    Dl_info start = {0};
    bool searching = !after || !dladdr(after, &start);
    void *address = NULL;
    struct naming naming;
    for (int place = 0; !address && (naming.to_skip = place, dl_iterate_phdr(take_name, &naming)); place++) {
        void *object = searching && *naming.path ? dlopen(naming.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        if (object) {
            address = dlsym(object, name);
            dlclose(object);
        }
        searching = searching || strcmp(naming.path, start.dli_fname) == 0;
    }
    (void)dlerror();
    return address;
}
