/* Finds library code that has no symbol by its address. */
#ifndef PLOG_COLLECT_SAMPLE_LANDMARKS_H
#define PLOG_COLLECT_SAMPLE_LANDMARKS_H

#include "stack/unwind.h"

/* The C library's strtod and its like jump to functions that have no symbol, and so leave no frame of their own. */
enum { PLOG_PARSERS = 4 };
void plog_find_parsers(struct plog_frame parsers[PLOG_PARSERS]);

/* GNU Fortran's statements jump in the same way. Its library keeps the code for I/O together, so the address tells. */
struct plog_code_range {
    uint32_t start, end;
};
struct plog_code_range plog_find_fortran_io(void);
bool plog_is_nameless_fortran_io(const char *name, struct plog_code_range range);

#endif
