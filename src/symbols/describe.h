/* Names addresses in one program or library, from its symbols and its debug information. */
#ifndef PLOG_SYMBOLS_DESCRIBE_H
#define PLOG_SYMBOLS_DESCRIBE_H

#include "base/array.h"
#include "base/names.h"

#include <limits.h>

/* The ids are the same on every rank. */
struct plog_object_file {
    uint64_t id, fingerprint;
    char path[PATH_MAX];
};

struct plog_code_place {
    uint64_t object;
    uint32_t address, function;
};

struct plog_descriptions {
    struct plog_names functions; /* Each is a function's joined fields, as in the profile. */
    /* For each place in turn, as ints: how many functions it lies in, and their ids, the outermost first. */
    struct plog_buffer chains;
};

/* All but the first read debug information, which also gives inlined functions. A function's file and line are then
 * those of its definition, or those at which it is running. */
enum plog_source_detail { PLOG_NAMES_ONLY, PLOG_DEFINING_LINES, PLOG_RUNNING_LINES };

/* The places are in rising order. */
void plog_describe_places(const struct plog_object_file *object, const struct plog_code_place *places, int count,
                          enum plog_source_detail detail, struct plog_descriptions *descriptions);

/* Returns the name by which reports call the object at this path. */
void plog_add_module_name(struct plog_buffer *name, const char *path);

#endif
