/* These few calls of PETSc's have been the same since version 3.10, so they need none of its headers. */
#include "runtime/petsc.h"

#include "base/loaded.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "base/warnings.h"
#include "comm/comm.h"
#include "runtime/outputs.h"
#include "runtime/run.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

static struct timespec newer_than;

/* PetscBool has one byte or four, so it is read through an int that starts as zero. */
bool plog_petsc_is_running(void) {
    int (*ask)(int *);
    int answer = 0;
    PLOG_SET_FUNCTION(ask, plog_loaded_function("PetscInitialized", NULL));
    return ask && ask(&answer) == 0 && answer;
}

/* Asking for an option also marks it as used. */
static const char *petsc_option(const char *prefix, const char *name) {
    int (*find)(void *, const char *, const char *, const char **, int *);
    char option[PLOG_VARIABLE_SIZE];
    const char *value = NULL;
    (void)snprintf(option, sizeof option, "%s%s", prefix, name);
    PLOG_SET_FUNCTION(find, plog_loaded_function("PetscOptionsFindPair", NULL));
    return find && find(NULL, NULL, option, &value, &(int){0}) == 0 && value ? value : "";
}

void plog_petsc_note_own_options(void) {
    const struct plog_option *option;
    for (int number = 0; (option = plog_option_at(number)); number++)
        if (plog_run.options.values[number].source == PLOG_SOURCE_COMMAND_LINE && plog_petsc_is_running()) {
            petsc_option("-plog_", option->name);
            if (!plog_run_option("prefix")->plain.on)
                petsc_option("-log_", option->name);
        }
}

void plog_petsc_keep_from_signals(void) {
    struct plog_buffer options = {0};
    if (!plog_run.is_attached || plog_loaded_function("PLogPrivateStandIn", NULL) ||
        plog_loaded_function("PetscInitialized", NULL))
        return;
    plog_buffer_format(&options, "-no_signal_handler %s", getenv("PETSC_OPTIONS") ? getenv("PETSC_OPTIONS") : "");
    if (!options.failed)
        setenv("PETSC_OPTIONS", options.bytes, 1);
    plog_buffer_free(&options);
}

void plog_petsc_forget_older_files(void) {
    clock_gettime(CLOCK_REALTIME, &newer_than);
}

static bool has_been_written(const char *path) {
    struct stat file;
    return plog_loaded_function("PetscInitialized", NULL) && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           file.st_size > 0 &&
           (file.st_mtim.tv_sec != newer_than.tv_sec ? file.st_mtim.tv_sec > newer_than.tv_sec
                                                     : file.st_mtim.tv_nsec > newer_than.tv_nsec);
}

/* PETSc's specs are TYPE:FILE:FORMAT:MODE, with commas between them. */
static bool will_be_written(const char *path) {
    struct plog_buffer specs = {0};
    bool found = false;
    plog_buffer_add_text(&specs, plog_petsc_is_running() ? petsc_option("-log_", "view") : "");
    for (char *rest = specs.failed ? NULL : specs.bytes; rest && !found;) {
        char *spec = plog_text_split(&rest, ',');
        struct plog_buffer file = {0};
        plog_text_split(&spec, ':');
        if (spec && !plog_path_fix(plog_text_split(&spec, ':'), &file) && file.size > 0 && !file.failed)
            found = plog_safe_file_is_ordinary(path) &&
                    (strcmp(file.bytes, path) == 0 || plog_safe_file_is_same(file.bytes, path));
        plog_buffer_free(&file);
    }
    plog_buffer_free(&specs);
    return found;
}

void plog_petsc_spare_its_files(void) {
    const struct plog_path_codes codes = plog_outputs_codes();
    for (int at = 0; at < plog_run.options.views.count && plog_comm_rank() == 0; at++) {
        struct plog_output *output = &plog_run.options.views.items[at];
        struct plog_buffer path = {0}, other = {0};
        plog_path_expand(output->path, &codes, &path);
        if (path.size > 0 && !path.failed &&
            (will_be_written(path.bytes) || (!output->append && has_been_written(path.bytes))))
            plog_buffer_format(&other, "%s.plog", output->path);
        if (other.size > 0 && !other.failed) {
            plog_warn(PLOG_ERR_BAD_OPTION, path.bytes,
                      "is also the file of PETSc's -log_view, so PLog adds .plog to its name");
            free(output->path);
            output->path = other.bytes;
            other = (struct plog_buffer){0};
        }
        plog_buffer_free(&other);
        plog_buffer_free(&path);
    }
}
