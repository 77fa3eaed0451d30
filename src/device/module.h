/* The parts that are loaded only when a run needs them, so that one installation runs where their libraries are not. */
#ifndef PLOG_DEVICE_MODULE_H
#define PLOG_DEVICE_MODULE_H

#include <stdbool.h>

/* The first member of every module's table. Changes with any of them. */
enum { PLOG_MODULE_VERSION = 1 };

#define PLOG_MODULE_EXPORT __attribute__((visibility("default")))

/* What is wrong, in words that go after a name. */
struct plog_problem {
    char text[300];
};

/* Gives the table PLogModule of libplogperf_PART.so, which stays loaded, or null and the problem. */
const void *plog_module_load(const char *part, const char *cmake_switch, struct plog_problem *problem);

/* True if the process has loaded a library whose file name starts so. */
bool plog_library_is_loaded(const char *prefix);

#endif
