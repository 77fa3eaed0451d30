/* The interface of the module that reads debug information with libdw. */
#ifndef PLOG_DEVICE_DWARF_BACKEND_H
#define PLOG_DEVICE_DWARF_BACKEND_H

#include "device/module.h"

#include <stdint.h>

struct plog_source_function {
    const char *symbol; /* Mangled, if the language mangles. */
    const char *file;   /* Where it is defined, or null. */
    int line;
    bool is_inlined;
};

/* The strings that the two functions get are valid only during the call. */
struct plog_dwarf_request {
    const char *path;
    const uint32_t *addresses; /* In rising order. */
    int count;
    void *context;
    /* Called if the symbols are in a separate debug file. */
    void (*found_file)(void *context, const char *path);
    /* Called for each function that holds the address with this index, outermost first. It may be null. */
    void (*found_function)(void *context, int index, const struct plog_source_function *function);
    /* Called after each of those, with the line that it is running. It may be null. */
    void (*found_line)(void *context, int index, const char *file, int line);
};

struct plog_dwarf_backend {
    int version;
    void (*describe)(const struct plog_dwarf_request *request);
};

#endif
