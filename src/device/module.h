/* Modules are the parts of PLog that are loaded only when a run needs them, so that one installation also runs on hosts
 * that lack their libraries. */
#ifndef PLOG_DEVICE_MODULE_H
#define PLOG_DEVICE_MODULE_H

#include <stdbool.h>
#include <stddef.h>

/* Every module's table starts with this number. Increase it whenever any of those tables changes. */
enum { PLOG_MODULE_VERSION = 3 };

#define PLOG_MODULE_EXPORT __attribute__((visibility("default")))

/* A description of what went wrong, worded to follow a name in a warning. */
struct plog_problem {
    char text[300];
};

/* Loads libplogperf_PART.so for good, and returns its table, PLogModule. On failure, returns null and fills in
 * `problem`. */
const void *plog_module_load(const char *part, const char *cmake_switch, struct plog_problem *problem);

/* Looks beside the library, and in the installation's folder. */
bool plog_module_find(const char *file, char *path, size_t size);
/* For a program that knows where the modules are. */
void plog_module_look_in(const char *folder);

/* Returns true if the process has loaded a library whose file name starts with `prefix`. */
bool plog_library_is_loaded(const char *prefix);

#endif
