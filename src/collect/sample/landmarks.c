#include "collect/sample/landmarks.h"

#include "base/loaded.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

void plog_find_parsers(struct plog_frame parsers[PLOG_PARSERS]) {
    const uintptr_t entries[PLOG_PARSERS] = {(uintptr_t)strtod, (uintptr_t)strtof, (uintptr_t)strtol,
                                             (uintptr_t)strtoul};
    struct plog_window window;
    for (int at = 0; at < PLOG_PARSERS; at++) {
        uintptr_t target = plog_processor_tail_call(entries[at]);
        const struct plog_object *object = plog_object_at(target, &window);
        parsers[at] = (struct plog_frame){object ? object->number : PLOG_NO_OBJECT,
                                          .function = object ? (uint32_t)(target - object->bias) : 0};
    }
}

struct plog_code_range plog_find_fortran_io(void) {
    struct plog_window window;
    uintptr_t start = (uintptr_t)plog_loaded_function("_gfortran_st_close", NULL);
    uintptr_t end = (uintptr_t)plog_loaded_function("_gfortran_associated", NULL);
    const struct plog_object *object = end > start ? plog_object_at(start, &window) : NULL;
    return object ? (struct plog_code_range){(uint32_t)(start - object->bias), (uint32_t)(end - object->bias)}
                  : (struct plog_code_range){0};
}

bool plog_is_nameless_fortran_io(const char *name, struct plog_code_range range) {
    unsigned long address = fnmatch("libgfortran*+0x*", name, 0) == 0 ? strtoul(strrchr(name, '+'), NULL, 16) : 0;
    return address > range.start && address < range.end;
}
