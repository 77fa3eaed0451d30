#include "device/ranges.h"

#include "base/compiler.h"
#include "base/loaded.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* The program may reach ROCm only through its own RUNPATH, so the folder of HIP's runtime is searched too. */
static void *open_in_rocm(const char *file) {
    const char *runtime = plog_loaded_path(plog_loaded_function("hipRuntimeGetVersion", NULL));
    const char *slash = runtime ? strrchr(runtime, '/') : NULL;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - runtime) : 0, slash ? runtime : "", file);
    void *library = dlopen(path, RTLD_NOW);
    return library ? library : dlopen(file, RTLD_NOW);
}

/* PLog needs only two functions from ROCTX, so they are looked up directly, with no module. The null entry stands for
 * the libraries that are already loaded. */
static const struct plog_ranges *load_roctx(struct plog_problem *problem) {
    static const char *const libraries[] = {NULL, "librocprofiler-sdk-roctx.so.1", "librocprofiler-sdk-roctx.so.0",
                                            "libroctx64.so.4", "libroctx64.so"};
    static struct plog_ranges roctx;
    for (int at = 0; !roctx.push && at < PLOG_COUNT_OF(libraries); at++) {
        void *library = libraries[at] ? open_in_rocm(libraries[at]) : RTLD_DEFAULT;
        if (libraries[at] && !library)
            continue;
        void *push = dlsym(library, "roctxRangePushA");
        void *pop = dlsym(library, "roctxRangePop");
        if (push && pop) {
            memcpy(&roctx.push, &push, sizeof push);
            memcpy(&roctx.pop, &pop, sizeof pop);
        }
    }
    (void)dlerror();
    (void)snprintf(problem->text, sizeof problem->text, "ROCTX (libroctx64 or librocprofiler-sdk-roctx) was not found");
    return roctx.push ? &roctx : NULL;
}

const struct plog_ranges *plog_ranges_load(struct plog_problem *problem) {
    if (plog_library_is_loaded("libamdhip64.so") || plog_library_is_loaded("libroctx64.so") ||
        plog_library_is_loaded("librocprofiler-sdk-roctx.so"))
        return load_roctx(problem);
    return plog_module_load("nvtx", "PLOGPERF_CUDA", problem);
}
