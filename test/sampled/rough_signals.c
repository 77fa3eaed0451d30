/* The acts that have to do with signals. */
#include "rough.h"
#include "spin.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

static volatile sig_atomic_t signals_seen;

static void count_signal(int number) {
    (void)number;
    signals_seen++;
}

void use_own_profiling_timer(void) {
    struct sigaction before;
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = count_signal}, &before);
    check(before.sa_handler == SIG_DFL, "SIGPROF is free");
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL);
    SPIN(0.2);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    check(signals_seen >= 5 && signals_seen <= 15, "the program's timer keeps its own rate");
}

static void spin_in_handler(int number) {
    (void)number;
    SPIN(0.1);
}

/* The stack has room for one signal's frame and not for a second, and a page below it that cannot be touched. */
void use_small_signal_stack(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, 16 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stack_t stack = {.ss_sp = memory + page, .ss_size = 2560};
    mprotect(memory, page, PROT_NONE);
#ifdef _SC_MINSIGSTKSZ
    stack.ss_size = (size_t)sysconf(_SC_MINSIGSTKSZ) + 512;
#endif
    SPIN(0.01);
    check(sigaltstack(&stack, NULL) == 0, "the signal stack is accepted");
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = spin_in_handler, .sa_flags = SA_ONSTACK}, NULL);
    (void)raise(SIGUSR1);
    /* The thread may have lost its timer in the handler, and is looked at again only after 50 ms of work. */
    SPIN(0.3);
}

void reset_every_handler(void) {
    for (int number = 1; number < NSIG; number++)
        (void)signal(number, SIG_DFL);
    SPIN(0.001);
}

void take_sigurg(void) {
    SPIN(0.1);
    check(signal(SIGURG, count_signal) == SIG_DFL, "SIGURG looks free");
    SPIN(0.1);
    (void)raise(SIGURG);
    check(signals_seen == 1, "the program gets its own SIGURG and no other");
}

void wait_for_any_signal(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    SPIN(0.03);
    check(sigtimedwait(&all, NULL, &(struct timespec){0}) < 0 && errno == EAGAIN, "no signal is waiting");
    sigemptyset(&all);
    check(ppoll(NULL, 0, &(struct timespec){.tv_nsec = 1000}, &all) == 0, "a poll that unblocks signals goes on");
    check(pselect(0, NULL, NULL, NULL, &(struct timespec){.tv_nsec = 1000}, &all) == 0, "so does a select");
    check(epoll_pwait(epoll_create1(0), &(struct epoll_event){0}, 1, 1, &all) == 0, "so does an epoll");
    (void)signal(SIGALRM, count_signal);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 5000}, NULL);
    sigsuspend(&all);
    check(signals_seen == 1, "sigsuspend waits for the program's own signal");
}

static void *echo(void *socket) {
    for (char byte; read(*(int *)socket, &byte, 1) == 1;)
        check(write(*(int *)socket, &byte, 1) == 1, "the echo is sent");
    return NULL;
}

/* None of these calls is restarted after a handler; nor is a read from a socket that has a timeout. */
void sleep_poll_and_read(void) {
    const struct timespec moment = {.tv_nsec = 5000};
    int sockets[2], calls = 0;
    pthread_t thread;
    char byte = 0;
    prctl(PR_SET_TIMERSLACK, 1);
    socketpair(AF_UNIX, SOCK_STREAM, 0, sockets);
    setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 100}, sizeof(struct timeval));
    pthread_create(&thread, NULL, echo, &sockets[1]);
    for (; calls < 100000; calls += 3) {
        check(nanosleep(&moment, NULL) == 0, "a sleep is not interrupted");
        check(ppoll(NULL, 0, &moment, NULL) == 0, "a poll is not interrupted");
        check(write(sockets[0], &byte, 1) == 1 && read(sockets[0], &byte, 1) == 1, "a read is not interrupted");
    }
    close(sockets[0]);
    pthread_join(thread, NULL);
    printf("%d\n", calls);
}
