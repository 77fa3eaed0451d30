/* Some calls fail, or even abort, in a process that has a second thread, as a serial run's helper is. These end that
 * run first. */
#include "preload/serial_run.h"
#include "schema/link.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The helper takes a moment to disappear after it has ended. */
static int change_namespace(long number, int first, int second) {
    enum { TRIES = 100 };
    long result = syscall(number, first, second);
    if (result == 0 || errno != EINVAL)
        return (int)result;
    int tries = plog_serial_run_discard() ? TRIES : 1;
    while ((result = syscall(number, first, second)) != 0 && errno == EINVAL && --tries > 0)
        usleep(1000);
    return (int)result;
}

/* The C library changes ids on every thread, and aborts if one lacks a capability that another has kept. A forked child
 * must not call dlsym, so the functions are found beforehand. */
#define CHANGE_IDS(name, parameters, arguments)                                                                        \
    static __typeof__(name) *next_##name;                                                                              \
    __attribute__((constructor)) static void find_##name(void) {                                                       \
        if (!next_##name)                                                                                              \
            PLOG_SET_FUNCTION(next_##name, dlsym(RTLD_NEXT, #name));                                                   \
    }                                                                                                                  \
    PLOG_PRIVATE_API int name parameters {                                                                             \
        find_##name();                                                                                                 \
        if (geteuid() == 0)                                                                                            \
            plog_serial_run_discard();                                                                                 \
        return next_##name arguments;                                                                                  \
    }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc declares these. */
PLOG_PRIVATE_API int unshare(int flags) {
    return change_namespace(SYS_unshare, flags, 0);
}

PLOG_PRIVATE_API int setns(int descriptor, int type) {
    return change_namespace(SYS_setns, descriptor, type);
}

CHANGE_IDS(setuid, (uid_t user), (user))
CHANGE_IDS(seteuid, (uid_t user), (user))
CHANGE_IDS(setreuid, (uid_t real, uid_t effective), (real, effective))
CHANGE_IDS(setresuid, (uid_t real, uid_t effective, uid_t saved), (real, effective, saved))
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
