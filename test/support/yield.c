/* Preloaded by the tests. MPICH spins while it waits, so with more ranks than cores each message costs a time slice.
 * This gives the core away whenever a poll finds nothing. */
#include <dlfcn.h>
#include <sched.h>
#include <string.h>

unsigned ucp_worker_progress(void *worker);

unsigned ucp_worker_progress(void *worker) {
    static unsigned (*poll_network)(void *);
    if (!poll_network) {
        /* Open MPI loads the library in a scope of its own, where RTLD_NEXT would not find it. */
        void *symbol = dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), "ucp_worker_progress");
        memcpy(&poll_network, &symbol, sizeof symbol);
    }
    unsigned events = poll_network(worker);
    if (events == 0)
        sched_yield();
    return events;
}
