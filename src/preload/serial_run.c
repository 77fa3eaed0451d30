#include "preload/serial_run.h"

#include "preload/job_files.h"
#include "schema/link.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* A process that takes less CPU time than this is a helper, unless it is the whole job. */
static const double least_seconds = 0.2;

const struct plog_link *PLogPrivateOffer;

static const struct plog_serial_link *_Atomic module; /* Null without a run. */
static pid_t process;
static double own_before, childrens_before;

void *plog_open_beside(const char *file, int scope) {
    const char *own_file = plog_loaded_path(&process);
    const char *slash = own_file ? strrchr(own_file, '/') : NULL;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - own_file) : 0, slash ? own_file : "", file);
    return dlopen(path, RTLD_NOW | scope);
}

static double cpu_seconds(int whose) {
    struct rusage usage = {0};
    getrusage(whose, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static bool is_shell(void) {
    char path[PATH_MAX] = "", word[NAME_MAX + 3];
    const char *slash = readlink("/proc/self/exe", path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
    (void)snprintf(word, sizeof word, " %s ", slash ? slash + 1 : "sh");
    return strstr(" sh ash bash dash ksh ksh93 mksh zsh csh bsd-csh tcsh fish busybox ", word);
}

void plog_serial_run_start(void (*on_sigterm)(void)) {
    if (!(plog_job_is_first_process() || plog_job_has_one_rank()) || is_shell() || plog_job_is_settled() ||
        plog_loaded_any_mentions("PLogInitialize", NULL, NULL))
        return;
    void *library = plog_open_beside(PLOG_SERIAL_MODULE, RTLD_LOCAL);
    const struct plog_serial_link *link = library ? dlsym(library, "PLogModule") : NULL;
    (void)dlerror();
    process = getpid();
    own_before = cpu_seconds(RUSAGE_SELF);
    childrens_before = cpu_seconds(RUSAGE_CHILDREN);
    if (link && link->version == PLOG_LINK_VERSION && link->start(on_sigterm))
        module = link;
}

/* A child has only a copy of the run, and after vfork it shares this variable. */
static const struct plog_serial_link *take_run(void) {
    return getpid() == process ? atomic_exchange(&module, NULL) : NULL;
}

bool plog_serial_run_discard(void) {
    const struct plog_serial_link *link = take_run();
    if (link)
        link->discard();
    return link;
}

void plog_serial_run_end(void) {
    const struct plog_serial_link *link = take_run();
    if (!link || PLogPrivateOffer)
        return;
    double own = cpu_seconds(RUSAGE_SELF) - own_before;
    bool is_the_job = plog_job_is_first_process() && plog_job_has_one_rank() &&
                      own >= cpu_seconds(RUSAGE_CHILDREN) - childrens_before;
    bool is_the_program = is_the_job || (own >= least_seconds && own > plog_job_reported_seconds());
    if (!is_the_program || plog_job_is_settled())
        return;
    const char *text = link->end();
    plog_job_save_report(own > least_seconds ? own : least_seconds, text ? text : "");
}
