/* The module that profiles a program which never starts MPI. */
#include "base/launcher.h"
#include "base/warnings.h"
#include "device/module.h"
#include "runtime/sudden_end.h"
#include "schema/declarations.h"
#include "schema/link.h"

extern const struct plog_declarations plog_sample_declarations, plog_bridges_declarations;

static char *text;
static size_t text_size;

static bool is_wanted(void) {
    const struct plog_option_value *sample = plog_run_option("sample");
    if (plog_run_option("disable")->plain.on)
        return false;
    return sample->source == PLOG_SOURCE_NONE ? !plog_run_option("basic")->plain.on : sample->plain.on;
}

static void warn_of_unused_options(void) {
    for (const struct plog_declarations *const *each = plog_declarations; *each; each++)
        for (const struct plog_option *option = (*each)->options; option && option->name; option++)
            if (*each != &plog_sample_declarations && *each != &plog_bridges_declarations &&
                plog_run_option(option->name)->source != PLOG_SOURCE_NONE)
                plog_warn(PLOG_ERR_BAD_OPTION, option->name,
                          "has no effect on a program that calls neither MPI_Init nor PLogInitialize");
}

/* One of several ranks that has an MPI library is about to start it. */
static bool start(void (*on_sigterm)(void)) {
    struct plog_guard guard;
    if (plog_launcher().ranks > 1 && plog_loaded_function("PMPI_Init", NULL))
        return false;
    plog_run_enter(&guard);
    plog_run.is_provisional = true;
    plog_run.end_with_process = on_sigterm;
    plog_run_start(NULL, NULL, false);
    warn_of_unused_options();
    if (!is_wanted() || !(plog_run.standard_output = open_memstream(&text, &text_size)))
        plog_run_discard();
    plog_run_leave(&guard);
    return plog_run.running;
}

static void discard(void) {
    struct plog_guard guard;
    plog_run_enter(&guard);
    plog_run_discard();
    plog_run_leave(&guard);
}

static const char *end(void) {
    plog_run_end_suddenly(PLOG_WITH_PROCESS);
    return plog_run.running ? NULL : text;
}

PLOG_MODULE_EXPORT const struct plog_serial_link PLogModule = {PLOG_LINK_VERSION, start, discard, end};
