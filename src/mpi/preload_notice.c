#include "mpi/preload_notice.h"

#include "mpi/loaded.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t first_process;
static char mark_path[64];
/* A copy of standard error, which many programs close before they exit. */
static int error_copy = -1;
static struct stat error_file;
static void (*next_exit)(int);

/* Gives -1 once the file is gone. By its path, since a descendant may have had its descriptors closed. */
static int open_mark(void) {
    static const char expected[] = "/memfd:" PLOG_RUN_MARK;
    char target[sizeof expected - 1];
    if (readlink(mark_path, target, sizeof target) != (ssize_t)sizeof target ||
        memcmp(target, expected, sizeof target) != 0)
        return -1;
    return open(mark_path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

/* True for the job's first caller. */
static bool set_mark(void) {
    int mark = open_mark();
    if (mark < 0)
        return false;
    bool first = write(mark, "", 1) == 1 && lseek(mark, 0, SEEK_CUR) == 1;
    close(mark);
    return first;
}

/* The program may have closed the copy, and have a file of its own under that number. */
static bool has_error_copy(void) {
    struct stat now;
    return error_copy >= 0 && fstat(error_copy, &now) == 0 && now.st_dev == error_file.st_dev &&
           now.st_ino == error_file.st_ino;
}

void PLogPrivateSawMpi(void) {
    set_mark();
    if (has_error_copy())
        close(error_copy);
    error_copy = -1;
}

void plog_notice_give(const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (set_mark())
        (void)fprintf(stderr, "plogperf run: %s %s\n", program_invocation_short_name, text);
}

__attribute__((constructor)) static void prepare(void) {
    const char *setting = getenv(PLOG_RUN_VARIABLE);
    int error_number = errno;
    char *rest = NULL;
    long process = setting ? strtol(setting, &rest, 10) : 0;
    if (process > 0 && *rest == ':')
        (void)snprintf(mark_path, sizeof mark_path, "/proc/%ld/fd/%ld", process, strtol(rest + 1, NULL, 10));
    if (process == getpid() && fstat(STDERR_FILENO, &error_file) == 0) {
        first_process = getpid();
        error_copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, PLOG_RUN_LOWEST_DESCRIPTOR);
    }
    PLOG_SET_FUNCTION(next_exit, dlsym(RTLD_NEXT, "_exit"));
    errno = error_number;
}

/* Safe in a signal handler, and after vfork. */
__attribute__((destructor)) static void notice_if_mpi_was_never_called(void) {
    static const char text[] = "plogperf run: the program never called MPI_Init, so no MPI call was measured. (PLog "
                               "cannot see it in a static MPI, or behind another PMPI tool.)\n";
    if (getpid() != first_process || !has_error_copy() || !set_mark())
        return;
    /* A closed pipe must not change how the program ends. */
    (void)signal(SIGPIPE, SIG_IGN);
    ssize_t written = write(error_copy, text, sizeof text - 1);
    (void)written;
}

/* Some shells leave this way, which runs no destructor. */
PLOG_PRIVATE_API void _exit(int status) { /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
    notice_if_mpi_was_never_called();
    if (next_exit)
        next_exit(status);
    for (;;)
        syscall(SYS_exit_group, status);
}
