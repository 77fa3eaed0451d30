/* Preloaded by the tests. MPICH spins while it waits, so with more ranks than cores each message costs a time slice.
 * This gives the core away whenever a poll finds nothing, and sleeps once the wait is long, so that waiting ranks leave
 * the cores to the other tests. */
#include <dlfcn.h>
#include <sched.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { POLLS_BEFORE_SLEEPING = 200, NAP_NANOSECONDS = 100000 };

unsigned ucp_worker_progress(void *worker);

unsigned ucp_worker_progress(void *worker) {
    static unsigned (*poll_network)(void *);
    static _Thread_local long empty_polls;
    if (!poll_network) {
        /* Open MPI loads the library in a scope of its own, where RTLD_NEXT would not find it. */
        void *symbol = dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), "ucp_worker_progress");
        memcpy(&poll_network, &symbol, sizeof symbol);
    }
    unsigned events = poll_network(worker);
    empty_polls = events ? 0 : empty_polls + 1;
    if (empty_polls > POLLS_BEFORE_SLEEPING)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    else if (empty_polls > 0)
        sched_yield();
    return events;
}

/* MPICH starts each rank in a session of its own. Linux may share the cores out between sessions first, and a rank then
 * has no one to yield to. A process group serves MPICH as well. */
pid_t setsid(void) {
    return setpgid(0, 0) == 0 ? getpid() : -1;
}
