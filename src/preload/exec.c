/* Keeps this library preloaded behind a launch script that sets its own LD_PRELOAD. Each call that starts a program
 * appends the library to the list again. These calls may run after vfork, so they do not allocate. */
#include "base/loaded.h"
#include "preload/notice.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char preload_variable[] = "LD_PRELOAD=";

static struct {
    const char *own_name; /* This library's name, in the form that LD_PRELOAD needs. */
    __typeof__(execve) *execve, *execvpe;
    __typeof__(posix_spawn) *spawn, *spawn_on_path;
    __typeof__(system) *system;
    __typeof__(popen) *popen;
} next;

/* Another library's constructor may start a program before this constructor has run, so survey_of() calls it too. */
__attribute__((constructor)) static void find_next(void) {
    if (next.own_name)
        return;
    PLOG_SET_FUNCTION(next.execve, dlsym(RTLD_NEXT, "execve"));
    PLOG_SET_FUNCTION(next.execvpe, dlsym(RTLD_NEXT, "execvpe"));
    PLOG_SET_FUNCTION(next.spawn, dlsym(RTLD_NEXT, "posix_spawn"));
    PLOG_SET_FUNCTION(next.spawn_on_path, dlsym(RTLD_NEXT, "posix_spawnp"));
    PLOG_SET_FUNCTION(next.system, dlsym(RTLD_NEXT, "system"));
    PLOG_SET_FUNCTION(next.popen, dlsym(RTLD_NEXT, "popen"));
    const char *path = plog_loaded_path(preload_variable);
    /* LD_PRELOAD cannot hold a space. For such a folder, plogperf run has set LD_LIBRARY_PATH instead. */
    next.own_name = path && strchr(path, ' ') ? strrchr(path, '/') + 1 : path;
}

static bool sets(const char *entry, const char *variable) {
    return strncmp(entry, variable, strlen(variable)) == 0;
}

struct survey {
    size_t count;
    const char *preloaded;
    bool is_under_run, lacks_this_library;
};

/* Once a process has initialized MPI, a helper program that it starts without PLog is left that way. */
static struct survey survey_of(char *const *environment) {
    struct survey survey = {.preloaded = ""};
    find_next();
    for (; environment && environment[survey.count]; survey.count++) {
        const char *entry = environment[survey.count];
        survey.preloaded = sets(entry, preload_variable) ? entry + strlen(preload_variable) : survey.preloaded;
        survey.is_under_run |= sets(entry, PLOG_RUN_VARIABLE "=");
    }
    survey.lacks_this_library =
        next.own_name && !plog_notice_has_seen_mpi() && !strstr(survey.preloaded, PLOG_PRELOADED_LIBRARY);
    return survey;
}

struct start {
    bool spawns, searches_path;
    const char *file;
    char *const *arguments;
    pid_t *child;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
};

static int start_as_it_is(const struct start *start, char *const *environment) {
    if (!start->spawns)
        return (start->searches_path ? next.execvpe : next.execve)(start->file, start->arguments, environment);
    return (start->searches_path ? next.spawn_on_path : next.spawn)(start->child, start->file, start->actions,
                                                                    start->attributes, start->arguments, environment);
}

/* A cleared environment has lost PLog's options too, so the library is not preloaded again in that case. */
static int start_preloaded(struct start start, char *const *environment) {
    struct survey survey = survey_of(environment);
    if (survey.lacks_this_library && !survey.is_under_run)
        plog_notice_lose_sight(PLOG_MARK_CLEARED_ENVIRONMENT, !start.spawns);
    if (!survey.lacks_this_library || !survey.is_under_run)
        return start_as_it_is(&start, environment);
    char setting[sizeof preload_variable + strlen(survey.preloaded) + strlen(":") + strlen(next.own_name)];
    char *mended[survey.count + 2];
    size_t count = 0;
    stpcpy(stpcpy(stpcpy(stpcpy(setting, preload_variable), survey.preloaded), *survey.preloaded ? ":" : ""),
           next.own_name);
    for (size_t at = 0; at < survey.count; at++)
        if (!sets(environment[at], preload_variable))
            mended[count++] = environment[at];
    mended[count++] = setting;
    mended[count] = NULL;
    return start_as_it_is(&start, mended);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter): libc declares
 * these. */
PLOG_PRIVATE_API int execve(const char *file, char *const arguments[], char *const environment[]) {
    return start_preloaded((struct start){.file = file, .arguments = arguments}, environment);
}

PLOG_PRIVATE_API int execv(const char *file, char *const arguments[]) {
    return start_preloaded((struct start){.file = file, .arguments = arguments}, environ);
}

PLOG_PRIVATE_API int execvpe(const char *file, char *const arguments[], char *const environment[]) {
    return start_preloaded((struct start){.searches_path = true, .file = file, .arguments = arguments}, environment);
}

PLOG_PRIVATE_API int execvp(const char *file, char *const arguments[]) {
    return start_preloaded((struct start){.searches_path = true, .file = file, .arguments = arguments}, environ);
}

static int start_with_list(struct start start, const char *first, va_list rest, bool ends_in_environment) {
    size_t count = 0;
    va_list counted;
    va_copy(counted, rest);
    for (const char *argument = first; argument; argument = va_arg(counted, char *))
        count++;
    va_end(counted);
    char *arguments[count + 1];
    for (size_t at = 0; at <= count; at++)
        arguments[at] = at == 0 ? (char *)first : va_arg(rest, char *);
    start.arguments = arguments;
    return start_preloaded(start, ends_in_environment ? va_arg(rest, char **) : environ);
}

#define WITH_LIST(name, on_path, ends_in_environment)                                                                  \
    PLOG_PRIVATE_API int name(const char *file, const char *first, ...) {                                              \
        va_list rest;                                                                                                  \
        va_start(rest, first);                                                                                         \
        int result = start_with_list((struct start){.searches_path = (on_path), .file = file}, first, rest,            \
                                     ends_in_environment);                                                             \
        va_end(rest);                                                                                                  \
        return result;                                                                                                 \
    }
WITH_LIST(execl, false, false)
WITH_LIST(execlp, true, false)
WITH_LIST(execle, false, true)

PLOG_PRIVATE_API int posix_spawn(pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
                                 const posix_spawnattr_t *attributes, char *const arguments[],
                                 char *const environment[]) {
    return start_preloaded((struct start){true, false, file, arguments, child, actions, attributes}, environment);
}

PLOG_PRIVATE_API int posix_spawnp(pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
                                  const posix_spawnattr_t *attributes, char *const arguments[],
                                  char *const environment[]) {
    return start_preloaded((struct start){true, true, file, arguments, child, actions, attributes}, environment);
}

/* system and popen use the process's own environment, which PLog must not change. */
static void note_shell(void) {
    if (survey_of(environ).lacks_this_library)
        plog_notice_lose_sight(PLOG_MARK_SHELL_WITHOUT_PRELOAD, false);
}

PLOG_PRIVATE_API int system(const char *command) {
    note_shell();
    return next.system(command);
}

PLOG_PRIVATE_API FILE *popen(const char *command, const char *mode) {
    note_shell();
    return next.popen(command, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter) */
