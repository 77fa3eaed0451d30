#include "base/text.h"
#include "cli/commands.h"

#include <plog/plog.h>

#include <stdarg.h>
#include <string.h>

static const struct plog_command *const commands[] = {&plog_command_run, &plog_command_view, &plog_command_diff};
static const struct plog_command *chosen;

int plog_command_fail(const char *format, ...) {
    char text[4096];
    struct plog_buffer visible = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    plog_text_add_visible(&visible, text);
    (void)fprintf(stderr, "plogperf%s%s: %s\n", chosen ? " " : "", chosen ? chosen->name : "",
                  plog_buffer_text(&visible));
    plog_buffer_free(&visible);
    return PLOG_EXIT_ERROR;
}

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
    if (argc < 3 || !asks_for_help(argv[2]))
        return chosen->run(argc - 2, argv + 2);
    printf("usage: plogperf %s %s\n%s\n\n", chosen->name, chosen->usage, chosen->purpose);
    chosen->print_help();
    return 0;
}
