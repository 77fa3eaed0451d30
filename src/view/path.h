/* The paths in viewer specs, and their % codes. */
#ifndef PLOG_VIEW_PATH_H
#define PLOG_VIEW_PATH_H

#include "base/array.h"

#include <stdio.h>

#define PLOG_PATH_CODES "%j, %n, %e, %t, %c and %%"

/* What the codes stand for. */
struct plog_path_codes {
    const char *job;     /* %j */
    const char *program; /* %e */
    const char *start;   /* %t */
    int ranks;           /* %n */
    int first_rank;      /* %c */
    int lone_rank;       /* Added to an ordinary file's name as .RANK, unless it is negative. */
    /* If set, this is called with the path of a file that is about to be replaced, and may change the path. */
    void (*claim)(struct plog_buffer *path);
    FILE *standard_output; /* If set, an empty path means this stream. */
};

/* Returns true for the names that mean standard output or standard error. */
bool plog_path_is_standard(const char *given);
/* Makes a path absolute, leaving `fixed` empty for standard output. Returns null, or a description of the problem. */
const char *plog_path_fix(const char *given, struct plog_buffer *fixed);
void plog_path_expand(const char *fixed, const struct plog_path_codes *codes, struct plog_buffer *path);

#endif
