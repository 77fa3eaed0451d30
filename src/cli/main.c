#include "base/safe_file.h"
#include "base/streams.h"
#include "cli/commands.h"
#include "cli/draft_folder.h"

#include <plog/plog.h>

#include <string.h>

static const struct plog_command *const commands[] = {
    &plog_command_run,      &plog_command_view,    &plog_command_diff,  &plog_command_scale,
    &plog_command_timeline, &plog_command_predict, &plog_command_replay};

static void print_usage(FILE *stream) {
    (void)fprintf(stream, "usage: plogperf COMMAND ...    (COMMAND --help tells more; --version)\n\n");
    for (int at = 0; at < PLOG_COUNT_OF(commands); at++)
        (void)fprintf(stream, "  plogperf %s %s\n      %s\n", commands[at]->name, commands[at]->usage,
                      commands[at]->purpose);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

int main(int argc, char **argv) {
    const struct plog_command *chosen = NULL;
    plog_streams_reserve();
    plog_draft_observer = plog_remove_on_signal;
    if (argc < 2) {
        print_usage(stderr);
        return PLOG_EXIT_ERROR;
    }
    if (asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_usage(stdout);
        return 0;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("plogperf %d.%d.%d\n", PLOG_VERSION_MAJOR, PLOG_VERSION_MINOR, PLOG_VERSION_PATCH);
        return 0;
    }
    for (int at = 0; at < PLOG_COUNT_OF(commands); at++)
        if (strcmp(argv[1], commands[at]->name) == 0)
            chosen = commands[at];
    if (!chosen)
        return plog_command_fail("\"%s\" is no command; plogperf --help lists them", argv[1]);
    plog_command_name = chosen->name;
    if (argc < 3 || !asks_for_help(argv[2]))
        return chosen->run(argc - 2, argv + 2);
    printf("usage: plogperf %s %s\n%s\n\n", chosen->name, chosen->usage, chosen->purpose);
    chosen->print_help();
    return 0;
}
