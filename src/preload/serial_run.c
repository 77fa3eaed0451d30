#include "preload/serial_run.h"

#include "preload/job_files.h"
#include "schema/link.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A process that takes less CPU time than this is a helper, unless it is the whole job. */
static const double least_seconds = 0.2;

const struct plog_link *PLogPrivateOffer;

static const struct plog_serial_link *_Atomic module; /* Null without a run. */
static pid_t process;
static double own_before, childrens_before;

void *plog_open_beside(const char *file) {
    const char *own_file = plog_loaded_path(&process);
    const char *slash = own_file ? strrchr(own_file, '/') : NULL;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - own_file) : 0, slash ? own_file : "", file);
    return dlopen(path, RTLD_NOW);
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

void plog_serial_run_start(void) {
    if (!(plog_job_is_first_process() || plog_job_has_one_rank()) || is_shell() || plog_job_is_settled() ||
        plog_loaded_any_mentions("PLogInitialize", NULL, NULL))
        return;
    void *library = plog_open_beside(PLOG_SERIAL_MODULE);
    const struct plog_serial_link *link = library ? dlsym(library, "PLogModule") : NULL;
    (void)dlerror();
    process = getpid();
    own_before = cpu_seconds(RUSAGE_SELF);
    childrens_before = cpu_seconds(RUSAGE_CHILDREN);
    if (link && link->version == PLOG_LINK_VERSION && link->start())
        module = link;
}

/* A child has only a copy of the run, and after vfork it shares this variable. */
static const struct plog_serial_link *take_run(void) {
    return getpid() == process ? atomic_exchange(&module, NULL) : NULL;
}

void plog_serial_run_discard(void) {
    const struct plog_serial_link *link = take_run();
    if (link)
        link->discard();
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

/* The kernel refuses some changes of namespace to a process that has a second thread, as the run's helper is. That
 * thread takes a moment to disappear after it has ended. */
static int call_with_one_thread(long number, int first, int second) {
    enum { TRIES = 100 };
    long result = syscall(number, first, second);
    if (result == 0 || errno != EINVAL || !module)
        return (int)result;
    plog_serial_run_discard();
    for (int tries = 0; tries < TRIES && (result = syscall(number, first, second)) != 0 && errno == EINVAL; tries++)
        usleep(1000);
    return (int)result;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc declares these. */
PLOG_PRIVATE_API int unshare(int flags) {
    return call_with_one_thread(SYS_unshare, flags, 0);
}

PLOG_PRIVATE_API int setns(int descriptor, int type) {
    return call_with_one_thread(SYS_setns, descriptor, type);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
