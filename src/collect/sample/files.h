/* The files that sampled system calls were working on. All but plog_files_start() may be called in a signal handler. */
#ifndef PLOG_COLLECT_SAMPLE_FILES_H
#define PLOG_COLLECT_SAMPLE_FILES_H

#include <stdbool.h>
#include <stdint.h>

enum { PLOG_FILE_PATH_BYTES = 1024 };

/* The first is for a socket, a pipe or a device, and the second for the files past the table's size. */
enum { PLOG_NOT_A_FILE, PLOG_OTHER_FILES };
#define PLOG_OTHER_FILES_NAME "(other files)"

/* Empties the table. Returns false if memory ran out. */
bool plog_files_start(void);
/* Returns the number of the file that a system call's first arguments would mean, if it were a file call, or else
 * PLOG_NO_FILE. Whether it was one is judged later, by the function's name. `path` is scratch space. */
int plog_files_meant_by(const uint64_t arguments[2], char path[PLOG_FILE_PATH_BYTES]);
const char *plog_files_path(int file);

#endif
