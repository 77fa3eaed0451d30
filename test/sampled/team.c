/* Plants known amounts of CPU time on two OpenMP threads, and knows nothing of PLog. It is also valid C++. */
#include "spin.h"

#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define CASE(name) __attribute__((noinline)) static void name(void)

CASE(balanced) {
#pragma omp parallel for schedule(static)
    for (int item = 0; item < 2; item++)
        SPIN(0.6);
}

CASE(lopsided) {
#pragma omp parallel for schedule(static)
    for (int item = 0; item < 2; item++)
        SPIN(item == 1 ? 0.8 : 0.2);
}

CASE(leader_only) {
#pragma omp parallel
    SPIN(omp_get_thread_num() == 0 ? 0.6 : 0);
}

/* The same items as in a lopsided loop, but handed out as threads come free. */
CASE(dynamic) {
#pragma omp parallel for schedule(dynamic)
    for (int item = 0; item < 100; item++)
        SPIN(item < 50 ? 0.016 : 0.008);
}

/* Each thread works for 0.5 s in all, of 0.8 s. */
CASE(turns) {
#pragma omp parallel
    for (int turn = 0; turn < 2; turn++) {
        SPIN(turn == omp_get_thread_num() ? 0.4 : 0.1);
#pragma omp barrier
    }
}

CASE(tasks) {
#pragma omp parallel
#pragma omp single
    for (int task = 0; task < 2; task++) {
#pragma omp task firstprivate(task)
        SPIN(task == 0 ? 0.8 : 0.2);
    }
}

CASE(sleepers) {
#pragma omp parallel
    for (int nap = 0; nap < 3; nap++)
        usleep(300000);
}

SPINNER(read_input, 0.6)

CASE(half_serial) {
    read_input();
    balanced();
}

static void *wait_for_ever(void *nothing) {
    pause();
    return nothing;
}

/* The worker has next to nothing to do, and another thread that is not OpenMP's has none. */
CASE(idle_worker) {
    pthread_t outsider;
    pthread_create(&outsider, NULL, wait_for_ever, NULL);
#pragma omp parallel
    SPIN(1e-5);
    read_input();
}

CASE(block_signals) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
}

int main(int argc, char **argv) {
#define RUN_IF_NAMED(name)                                                                                             \
    if (strcmp(argv[at], #name) == 0)                                                                                  \
    name()
    for (int at = 1; at < argc; at++) {
        RUN_IF_NAMED(balanced);
        RUN_IF_NAMED(lopsided);
        RUN_IF_NAMED(leader_only);
        RUN_IF_NAMED(dynamic);
        RUN_IF_NAMED(turns);
        RUN_IF_NAMED(tasks);
        RUN_IF_NAMED(sleepers);
        RUN_IF_NAMED(half_serial);
        RUN_IF_NAMED(idle_worker);
        RUN_IF_NAMED(block_signals);
    }
    return 0;
}
