/* The subcommands of plogperf. Each takes the arguments after its name, and returns the exit status. */
#ifndef PLOG_CLI_COMMANDS_H
#define PLOG_CLI_COMMANDS_H

#include "base/compiler.h"

#include <stdbool.h>

enum { PLOG_EXIT_ERROR = 2 };

struct plog_command {
    const char *name;
    const char *usage;
    const char *purpose;
    int (*run)(int count, char **words);
    void (*print_help)(void);
};

extern const struct plog_command plog_command_run, plog_command_view, plog_command_diff, plog_command_scale,
    plog_command_timeline, plog_command_predict, plog_command_replay;

extern const char *plog_command_name; /* The subcommand's name, once it is known. */
extern bool plog_command_is_silent;   /* Suppresses messages, because another rank prints the same ones. */

/* Prints one line to standard error, after the subcommand's name, and returns PLOG_EXIT_ERROR. */
int plog_command_fail(const char *format, ...) PLOG_PRINTF(1, 2);

#endif
