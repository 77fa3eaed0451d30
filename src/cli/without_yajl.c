/* Stand-ins for the subcommands that read JSON, in a build without YAJL. */
#include "cli/commands.h"

#include <stdio.h>

static const char reason[] = "PLog was built without PLOGPERF_YAJL; Debian has it in libyajl-dev";

static int refuse(int count, char **words) {
    (void)count;
    (void)words;
    return plog_command_fail("cannot read profiles: %s", reason);
}

static void print_help(void) {
    printf("%s.\n", reason);
}

const struct plog_command plog_command_view = {"view", "PROFILE", "Not in this build.", refuse, print_help};
const struct plog_command plog_command_diff = {"diff", "OLD NEW", "Not in this build.", refuse, print_help};
const struct plog_command plog_command_scale = {"scale", "PROFILE...", "Not in this build.", refuse, print_help};
