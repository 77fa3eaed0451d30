/* The program and its libraries, wherever they are or once were loaded. They are found in /proc/self/maps, because the
 * loader's own list cannot be read without its lock. Entries are only ever added, so a closed library keeps its name.
 */
#ifndef PLOG_STACK_OBJECTS_H
#define PLOG_STACK_OBJECTS_H

#include "stack/entries.h"

#define PLOG_MAPS_PATH "/proc/self/maps"
extern PLOG_HIDDEN struct plog_kept_file plog_maps_file;

enum { PLOG_MAX_OBJECTS = 4096 };

struct plog_object {
    uintptr_t header; /* Where its ELF header is loaded. */
    uintptr_t bias;   /* A loaded address, less the address that the file gives. */
    uintptr_t code_start, code_end;
    uint64_t fingerprint; /* The hash of the file's first bytes, which hold its layout and its build id. */
    struct plog_entry_index index;
    const char *path;
    int number;
    bool is_c_library, is_openmp_runtime;
    uint64_t found; /* When it was first seen, on CLOCK_MONOTONIC. */
};

/* Finds the objects that are loaded now. Returns false if memory ran out. */
bool plog_objects_start(void);

/* The rest may be called in a signal handler. */
const struct plog_object *plog_object_numbered(int number);
/* Returns the known object that has code at the address now, or null. `window` is used as scratch space. */
const struct plog_object *plog_object_at(uintptr_t address, struct plog_window *window);
/* The same, but without the system call for an object that was lately seen to be there. */
const struct plog_object *plog_object_lately_at(uintptr_t address, struct plog_window *window, uint64_t now);
/* Returns the end of the process's first stack, which is never unmapped, if the address lies in it. Otherwise returns
 * 0. */
uintptr_t plog_first_stack_end(uintptr_t address);
bool plog_objects_have_openmp(void);
/* Looks for objects that have been loaded since. Returns true if there were any. */
bool plog_objects_refresh(void);

#endif
