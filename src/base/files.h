/* Small things that the system's file calls leave to their caller. */
#ifndef PLOG_BASE_FILES_H
#define PLOG_BASE_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns 0 or an errno value. */
int plog_write_at(int descriptor, const void *bytes, size_t size, int64_t place);
/* Returns whether all of it could be read. */
bool plog_read_at(int descriptor, void *bytes, size_t size, int64_t place);
/* Creates those above the file. Failures are left for the opening of the file to report. */
void plog_create_folders(char *path);
const char *plog_temporary_folder(void);

#endif
