/* terminated CASE: a job that is sent SIGTERM. Each rank prints its process number once it is ready for that. */
#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static volatile int is_never_set;

static void on_termination(int number) {
    (void)number;
    _exit(42);
}

static __attribute__((noinline)) void allocate_for_ever(void) {
    while (!is_never_set) {
        void *volatile block = malloc(5000);
        free(block);
    }
}

static void *raise_termination(void *unused) {
    (void)raise(SIGTERM);
    return unused;
}

/* The last rank's main thread gets to its end while another thread has the signal. */
static int end_in_spite_of_signal(void) {
    pthread_t thread;
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 1)
        pthread_create(&thread, NULL, raise_termination, NULL);
    usleep(300000);
    return MPI_Finalize();
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    struct sigaction seen;
    if (strcmp(name, "handled_before") == 0)
        (void)signal(SIGTERM, on_termination);
    if (strcmp(name, "serial") != 0)
        MPI_Init(&argc, &argv);
    /* A library that is loaded this late gets the function that the loader finds. */
    int (*ask)(int, const struct sigaction *, struct sigaction *);
    memcpy(&ask, (void *[]){dlsym(RTLD_DEFAULT, "sigaction")}, sizeof ask);
    ask(SIGTERM, NULL, &seen);
    if (strcmp(name, "handled_after") == 0 && seen.sa_handler == SIG_DFL)
        (void)signal(SIGTERM, on_termination);
    if (strcmp(name, "restored") == 0)
        (void)signal(SIGTERM, signal(SIGTERM, on_termination));
    if (strcmp(name, "on_thread") == 0)
        return end_in_spite_of_signal();
    printf("%d\n", (int)getpid());
    (void)fflush(stdout);
    allocate_for_ever();
    return 0;
}
