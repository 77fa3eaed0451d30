/* plogperf run sets up the environment and then executes the program, which therefore keeps the process id, receives
 * the signals and gives the exit status. */
#include "base/launcher.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/option_words.h"
#include "cli/program.h"
#include "schema/bridges.h"
#include "schema/link.h"
#include "view/help.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void print_help(void) {
    plog_print_options("Put it after any mpiexec. With no --view the summary goes to standard output. Each option is "
                       "also -log_NAME.\n",
                       "--");
}

static void join_in_variable(const char *variable, const char *first, const char *separator, const char *second) {
    struct plog_buffer value = {0};
    plog_buffer_format(&value, "%s%s%s", first ? first : "", first && second ? separator : "", second ? second : "");
    setenv(variable, plog_buffer_text(&value), 1);
    plog_buffer_free(&value);
}

static void pass_on(const struct plog_option_word *word, bool again) {
    const struct plog_option *option = word->option;
    char variable[PLOG_VARIABLE_SIZE];
    if (option->old_name) {
        plog_option_variable(option->old_name, variable);
        unsetenv(variable);
    }
    plog_option_variable(option->name, variable);
    bool is_views = option->type == PLOG_OPTION_VIEWS;
    const char *text = word->text && (*word->text || !is_views) ? word->text : NULL;
    if (!text)
        text = is_views ? "summary" : "1";
    bool adds = again && (is_views || option->type == PLOG_OPTION_WORDS);
    join_in_variable(variable, adds ? plog_environment(variable) : NULL, ",", text);
}

/* Returns the program's own command line, which may be empty. After a bad option it prints the error and returns null.
 */
static char **take_options(int count, char **words) {
    bool given[PLOG_MAX_OPTIONS] = {false};
    int end = 0;
    while (end < count && strcmp(words[end], "--") != 0)
        end++;
    int at = 0;
    while (at < end && words[at][0] == '-') {
        struct plog_option_word word;
        if (!plog_option_word_take(&word, end, words, &at, end < count))
            return NULL;
        pass_on(&word, given[plog_option_number(word.option)]);
        given[plog_option_number(word.option)] = true;
    }
    return words + at + (at == end && end < count);
}

/* The user's own LD_PRELOAD entries stay first, so that their symbols keep their precedence. */
static int preload(void) {
    char path[PATH_MAX];
    if (!plog_find_installed(PLOG_PRELOADED_LIBRARY, path))
        return plog_command_fail("%s is missing: PLog was built without shared libraries, or only a "
                                 "part of it was moved",
                                 PLOG_PRELOADED_LIBRARY);
    char *name = path;
    if (strpbrk(path, ":;"))
        return plog_command_fail("the loader cannot take a path with : or ; in it, as %s is", path);
    if (strchr(path, ' ')) {
        /* LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not. */
        name = strrchr(path, '/');
        *name++ = '\0';
        join_in_variable("LD_LIBRARY_PATH", plog_environment("LD_LIBRARY_PATH"), ":", path);
    }
    join_in_variable("LD_PRELOAD", plog_environment("LD_PRELOAD"), ":", name);
    /* AddressSanitizer would otherwise refuse to start after a preloaded library. */
    join_in_variable("ASAN_OPTIONS", "verify_asan_link_order=0", ":", plog_environment("ASAN_OPTIONS"));
    return 0;
}

/* A library may read its variable before PLog starts. PLog itself warns of a bridge that is missing. */
static int announce_bridges(void) {
    struct plog_buffer list = {0}, names = {0};
    int status = 0;
    plog_buffer_add_text(&list, plog_environment("PLOG_BRIDGES") ? plog_environment("PLOG_BRIDGES") : "");
    plog_text_add_list(&names, list.bytes);
    for (const char *name = NULL; status == 0 && (name = plog_buffer_next_word(&names, name));) {
        const struct plog_bridge *bridge = plog_bridge_named(name);
        char path[PATH_MAX];
        if (!bridge)
            status = plog_command_fail("--bridges takes " PLOG_BRIDGE_NAMES ", not \"%s\"", name);
        else if (plog_find_installed(bridge->module, path))
            plog_bridge_announce(bridge, path);
    }
    plog_buffer_free(&names);
    plog_buffer_free(&list);
    return status;
}

static int leave_file(void) {
    int file = memfd_create(PLOG_RUN_MARK, MFD_CLOEXEC);
    return file >= 0 ? fcntl(file, F_DUPFD, PLOG_RUN_LOWEST_DESCRIPTOR) : -1;
}

/* Creates the files that preload/job_files.h describes. Only the rank that prints notices has them. */
static void leave_files(bool speaks) {
    char setting[128] = "0";
    struct stat output = {0};
    (void)fstat(STDOUT_FILENO, &output);
    int marks = speaks ? leave_file() : -1;
    if (marks >= 0)
        (void)snprintf(setting, sizeof setting, "%ld:%d:%d:%d:%lu:%lu", (long)getpid(), marks, leave_file(),
                       plog_launcher().ranks, (unsigned long)output.st_dev, (unsigned long)output.st_ino);
    setenv(PLOG_RUN_VARIABLE, setting, 1);
}

static int run(int count, char **words) {
    char **program = take_options(count, words);
    if (!program)
        return PLOG_EXIT_ERROR;
    if (!*program)
        return plog_command_fail("needs a program, as in: mpiexec -n 4 plogperf run -- ./solver input");
    if (preload() != 0 || announce_bridges() != 0)
        return PLOG_EXIT_ERROR;
    bool speaks = plog_launcher().rank == 0;
    if (speaks && plog_program_is_static(*program))
        plog_command_fail("%s is linked statically, and runs unmeasured. Link it with plogperf-mpi.", *program);
    leave_files(speaks);
    execvp(*program, program);
    return plog_command_fail("cannot run %s: %s", *program, strerror(errno));
}

const struct plog_command plog_command_run = {"run", "[OPTIONS] -- PROGRAM [ARGUMENTS]", "Profile a program as it is.",
                                              run, print_help};
