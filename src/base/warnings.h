/* This rank's warnings. A cause is a pair of a kind and a name; it is counted each time it occurs, and printed once. */
#ifndef PLOG_BASE_WARNINGS_H
#define PLOG_BASE_WARNINGS_H

#include "base/compiler.h"
#include "base/errors.h"

struct plog_warning {
    PLogErr kind;
    const char *name;
    const char *text; /* The message that follows the name, as of the first occurrence. */
    int64_t count;
    bool printed;
};

/* Records a warning and returns `kind`. Rank 0 prints a new cause at once. Under -log_strict, any rank prints it and
 * aborts. */
PLogErr plog_warn(PLogErr kind, const char *name, const char *format, ...) PLOG_PRINTF(3, 4) __attribute__((cold));
PLogErr plog_warn_null(const char *call) __attribute__((cold));
PLogErr plog_warn_no_memory(const char *what) __attribute__((cold));

void plog_warning_print(PLogErr kind, const char *name, const char *text, int rank);
/* Prints a line to standard error now, on any rank, without counting it as a warning. It needs no heap. */
void plog_print_line(const char *format, ...) PLOG_PRINTF(1, 2) __attribute__((cold));

/* Until this is called, the rank is taken from the launcher's environment variables. Only rank 0 prints a warning at
 * once. */
enum { PLOG_SILENT_RANK = -1 };
void plog_warnings_set_rank(int rank);
void plog_warnings_set_strict(bool strict);
void plog_warnings_visit(void (*visit)(void *context, const struct plog_warning *warning), void *context);
/* Resets the counts of one kind, so that reports omit its causes until they recur. They are not printed again. */
void plog_warnings_uncount(PLogErr kind);
void plog_warnings_clear(void);

#endif
