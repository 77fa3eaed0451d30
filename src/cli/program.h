/* What can be told of a program before it runs. */
#ifndef PLOG_CLI_PROGRAM_H
#define PLOG_CLI_PROGRAM_H

#include <stdbool.h>

/* True if the program, searched for as a shell would, is an executable that no loader starts. */
bool plog_program_is_static(const char *name);
bool plog_program_exists(const char *name);

#endif
