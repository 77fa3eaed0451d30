/* Files of /proc that the sampler keeps open. Their descriptors are high, so that the program's own files are numbered
 * as they would be without PLog. All but plog_kept_open() may be called in a signal handler. */
#ifndef PLOG_STACK_KEPT_FILE_H
#define PLOG_STACK_KEPT_FILE_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct plog_kept_file {
    _Atomic int descriptor;
    _Atomic uint64_t identity; /* Of the device and inode, since the program may close and reuse the descriptor. */
    int openings;
};

/* Opens the file, unless it is still open. Returns false if that fails. */
bool plog_kept_open(struct plog_kept_file *file, const char *path);
bool plog_kept_is_open(const struct plog_kept_file *file);
/* Returns the number of bytes read, or -1. Unlike pread, it is no cancellation point. */
long plog_kept_read(const struct plog_kept_file *file, void *bytes, size_t size, uint64_t offset);
/* Reads the start of the file as a string, which is empty after an error. */
void plog_kept_read_text(const struct plog_kept_file *file, char *text, size_t size);
void plog_kept_close(struct plog_kept_file *file);

#endif
