#include "collect/sample/tick.h"

#include "base/compiler.h"
#include "schema/link.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/signalfd.h>

typedef void plain_handler(int);

/* These are the definitions that the program would have reached. They are set before any call is redirected. */
static struct {
    __typeof__(sigaction) *sigaction;
    plain_handler *(*signal)(int, plain_handler *), *(*sysv_signal)(int, plain_handler *);
    __typeof__(sigwait) *sigwait;
    __typeof__(sigwaitinfo) *sigwaitinfo;
    __typeof__(sigtimedwait) *sigtimedwait;
    __typeof__(sigsuspend) *sigsuspend;
    __typeof__(pselect) *pselect;
    __typeof__(ppoll) *ppoll;
    int (*checked_ppoll)(struct pollfd *, nfds_t, const struct timespec *, const sigset_t *, size_t);
    __typeof__(epoll_pwait) *epoll_pwait;
    __typeof__(signalfd) *signalfd;
} next = {.sigaction = sigaction};

static struct sigaction own_action;
static void (*stop)(void);
static _Atomic bool is_held;
static _Atomic(plain_handler *) programs_choice; /* One that has no use for the signal. */

static bool is_function(plain_handler *handler) {
    return handler != SIG_DFL && handler != SIG_IGN;
}

static bool wants_signal(plain_handler *handler) {
    return is_function(handler) && !plog_is_petscs_handler(handler);
}

static bool is_own(const struct sigaction *action) {
    return action->sa_sigaction == own_action.sa_sigaction;
}

/* Ignoring a signal for a moment discards the ticks that are pending on any thread. */
void plog_tick_give_back(void) {
    struct sigaction now;
    if (!atomic_exchange(&is_held, false))
        return;
    stop();
    if (next.sigaction(PLOG_TICK, NULL, &now) == 0 && is_own(&now)) {
        next.sigaction(PLOG_TICK, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
        next.sigaction(PLOG_TICK, &(struct sigaction){.sa_handler = programs_choice}, NULL);
    }
}

bool plog_tick_keep(void) {
    struct sigaction now;
    if (!is_held || next.sigaction(PLOG_TICK, NULL, &now) != 0 || is_own(&now))
        return is_held;
    if (wants_signal(now.sa_handler))
        plog_tick_give_back();
    else if (is_held)
        next.sigaction(PLOG_TICK, &own_action, NULL);
    return is_held;
}

static bool needs_shelter(const struct sigaction *action) {
    return action->sa_flags & SA_ONSTACK && is_function(action->sa_handler) &&
           !sigismember(&action->sa_mask, PLOG_TICK);
}

static int change_action(int number, const struct sigaction *action, struct sigaction *old) {
    struct sigaction wanted = action ? *action : (struct sigaction){.sa_handler = programs_choice};
    if (number == PLOG_TICK && wants_signal(wanted.sa_handler))
        plog_tick_give_back();
    if (number == PLOG_TICK && is_held) {
        plain_handler *before = atomic_exchange(&programs_choice, wanted.sa_handler);
        if (old)
            *old = (struct sigaction){.sa_handler = before};
        return 0;
    }
    if (is_held && needs_shelter(&wanted))
        sigaddset(&wanted.sa_mask, PLOG_TICK);
    return next.sigaction(number, action ? &wanted : NULL, old);
}

static plain_handler *change_with(__typeof__(next.signal) change, int number, plain_handler *handler) {
    if (number == PLOG_TICK && wants_signal(handler))
        plog_tick_give_back();
    return number == PLOG_TICK && is_held ? atomic_exchange(&programs_choice, handler) : change(number, handler);
}

static plain_handler *change_handler(int number, plain_handler *handler) {
    return change_with(next.signal, number, handler);
}

/* This is the signal() of a program that is compiled as strict ISO C. */
static plain_handler *change_sysv_handler(int number, plain_handler *handler) {
    return change_with(next.sysv_signal, number, handler);
}

static const sigset_t *without_tick(const sigset_t *signals, sigset_t *copy) {
    if (!is_held || !signals)
        return signals;
    *copy = *signals;
    sigdelset(copy, PLOG_TICK);
    return copy;
}

static int wait_for_number(const sigset_t *signals, int *number) {
    return next.sigwait(without_tick(signals, &(sigset_t){0}), number);
}

static int wait_for_info(const sigset_t *signals, siginfo_t *info) {
    return next.sigwaitinfo(without_tick(signals, &(sigset_t){0}), info);
}

static int wait_a_while(const sigset_t *signals, siginfo_t *info, const struct timespec *timeout) {
    return next.sigtimedwait(without_tick(signals, &(sigset_t){0}), info, timeout);
}

static int open_signals(int descriptor, const sigset_t *signals, int flags) {
    return next.signalfd(descriptor, without_tick(signals, &(sigset_t){0}), flags);
}

/* A tick that came while the thread had it blocked must not end a wait that unblocks signals. */
static const sigset_t *with_tick(const sigset_t *mask, sigset_t *copy) {
    if (!is_held || !mask)
        return mask;
    *copy = *mask;
    sigaddset(copy, PLOG_TICK);
    return copy;
}

static int suspend(const sigset_t *mask) {
    return next.sigsuspend(with_tick(mask, &(sigset_t){0}));
}

static int select_masked(int count, fd_set *reads, fd_set *writes, fd_set *errors, const struct timespec *timeout,
                         const sigset_t *mask) {
    return next.pselect(count, reads, writes, errors, timeout, with_tick(mask, &(sigset_t){0}));
}

static int poll_masked(struct pollfd *files, nfds_t count, const struct timespec *timeout, const sigset_t *mask) {
    return next.ppoll(files, count, timeout, with_tick(mask, &(sigset_t){0}));
}

static int poll_checked(struct pollfd *files, nfds_t count, const struct timespec *timeout, const sigset_t *mask,
                        size_t size) {
    return next.checked_ppoll(files, count, timeout, with_tick(mask, &(sigset_t){0}), size);
}

static int epoll_masked(int descriptor, struct epoll_event *events, int most, int timeout, const sigset_t *mask) {
    return next.epoll_pwait(descriptor, events, most, timeout, with_tick(mask, &(sigset_t){0}));
}

typedef void any_function(void);
static const struct redirection {
    const char *name;
    any_function *replacement;
    void *next;
} redirections[] = {{"sigaction", (any_function *)change_action, &next.sigaction},
                    {"signal", (any_function *)change_handler, &next.signal},
                    {"__sysv_signal", (any_function *)change_sysv_handler, &next.sysv_signal},
                    {"sigwait", (any_function *)wait_for_number, &next.sigwait},
                    {"sigwaitinfo", (any_function *)wait_for_info, &next.sigwaitinfo},
                    {"sigtimedwait", (any_function *)wait_a_while, &next.sigtimedwait},
                    {"sigsuspend", (any_function *)suspend, &next.sigsuspend},
                    {"pselect", (any_function *)select_masked, &next.pselect},
                    {"ppoll", (any_function *)poll_masked, &next.ppoll},
                    {"__ppoll_chk", (any_function *)poll_checked, &next.checked_ppoll},
                    {"epoll_pwait", (any_function *)epoll_masked, &next.epoll_pwait},
                    {"signalfd", (any_function *)open_signals, &next.signalfd}};

/* Most names in a large program are C++'s, which start with _Z. */
static void *replacement_for(const char *name) {
    void *address = NULL;
    for (int at = 0; name[1] != 'Z' && at < PLOG_COUNT_OF(redirections); at++)
        if (strcmp(name, redirections[at].name) == 0)
            memcpy(&address, &redirections[at].replacement, sizeof address);
    return address;
}

bool plog_tick_is_redirection(uintptr_t function) {
    for (int at = 0; at < PLOG_COUNT_OF(redirections); at++)
        if (function == (uintptr_t)redirections[at].replacement)
            return true;
    return false;
}

/* A static program has no calls that could be redirected. */
static void redirect_calls(void) {
    for (int at = 0; at < PLOG_COUNT_OF(redirections) && !next.signalfd; at++) {
        void *definition = plog_loaded_function(redirections[at].name, NULL);
        if (!definition)
            return;
        memcpy(redirections[at].next, &definition, sizeof definition);
    }
    plog_loaded_redirect(NULL, replacement_for);
}

bool plog_tick_take(void (*handler)(int, siginfo_t *, void *), void (*stop_ticks)(void)) {
    struct sigaction action;
    redirect_calls();
    if (next.sigaction(PLOG_TICK, NULL, &action) != 0 || wants_signal(action.sa_handler))
        return false;
    programs_choice = action.sa_handler;
    stop = stop_ticks;
    for (int number = 1; number < NSIG; number++)
        if (next.sigaction(number, NULL, &action) == 0 && needs_shelter(&action)) {
            sigaddset(&action.sa_mask, PLOG_TICK);
            next.sigaction(number, &action, NULL);
        }
    /* With every signal blocked, no handler of the program's can jump out of a sample. */
    own_action = (struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&own_action.sa_mask);
    is_held = next.sigaction(PLOG_TICK, &own_action, NULL) == 0;
    return is_held;
}
