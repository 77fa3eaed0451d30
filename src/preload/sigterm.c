/* Lets PLog's handler stand in for SIGTERM's default, without any code in the process seeing it. A library that found a
 * handler there would call it in place of dying, or would leave it alone. */
#include "schema/link.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>

typedef void plain_handler(int);

/* Another library's constructor may run before this one's, so these start as the C library's own aliases. */
int own_sigaction(int number, const struct sigaction *action, struct sigaction *old) __asm__("__sigaction");
static __typeof__(sigaction) *next_sigaction = own_sigaction;
static plain_handler *(*next_signal)(int, plain_handler *) = ssignal;
static plain_handler *(*next_sysv_signal)(int, plain_handler *) = sysv_signal;

static const struct sigaction *_Atomic stand_in;

__attribute__((constructor)) static void find_next(void) {
    PLOG_SET_FUNCTION(next_sigaction, dlsym(RTLD_NEXT, "sigaction"));
    PLOG_SET_FUNCTION(next_signal, dlsym(RTLD_NEXT, "signal"));
    PLOG_SET_FUNCTION(next_sysv_signal, dlsym(RTLD_NEXT, "__sysv_signal"));
}

void PLogPrivateStandIn(const struct sigaction *action) {
    static const struct sigaction by_default = {.sa_handler = SIG_DFL};
    const struct sigaction *before = atomic_exchange(&stand_in, action);
    struct sigaction now;
    if (next_sigaction(SIGTERM, NULL, &now) == 0 && now.sa_handler == (before ? before : &by_default)->sa_handler)
        next_sigaction(SIGTERM, action ? action : &by_default, NULL);
}

/* The sampler redirects the calls of the libraries that it finds, but PETSc may be loaded later, as petsc4py does. */
static bool is_petsc_taking_the_ticks(int number, plain_handler *handler) {
    struct sigaction now;
    void *present;
    if (number != SIGURG || handler == SIG_DFL || handler == SIG_IGN || next_sigaction(SIGURG, NULL, &now) != 0)
        return false;
    memcpy(&present, &now.sa_handler, sizeof present);
    return plog_loaded_is_plog(present) && plog_is_petscs_handler(handler);
}

static plain_handler *change_with(__typeof__(next_signal) change, int number, plain_handler *handler) {
    if (is_petsc_taking_the_ticks(number, handler))
        return SIG_DFL;
    const struct sigaction *own = number == SIGTERM ? stand_in : NULL;
    plain_handler *before = change(number, handler);
    if (own && handler == SIG_DFL)
        next_sigaction(SIGTERM, own, NULL);
    return own && before == own->sa_handler ? SIG_DFL : before;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,cert-dcl*): libc's. */
PLOG_PRIVATE_API int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    const struct sigaction *own = number == SIGTERM ? stand_in : NULL;
    int result = next_sigaction(number, own && action && action->sa_handler == SIG_DFL ? own : action, old);
    if (own && result == 0 && old && old->sa_handler == own->sa_handler)
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    return result;
}

PLOG_PRIVATE_API plain_handler *signal(int number, plain_handler *handler) {
    return change_with(next_signal, number, handler);
}

/* This is the signal() of a program that is compiled as strict ISO C. */
PLOG_PRIVATE_API plain_handler *__sysv_signal(int number, plain_handler *handler) {
    return change_with(next_sysv_signal, number, handler);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,cert-dcl*) */
