/* terminated CASE: a job that is sent SIGTERM. Each rank prints its process number once it is ready for that. */
#include <mpi.h>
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

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    struct sigaction seen;
    if (strcmp(name, "handled_before") == 0)
        (void)signal(SIGTERM, on_termination);
    if (strcmp(name, "serial") != 0)
        MPI_Init(&argc, &argv);
    sigaction(SIGTERM, NULL, &seen);
    if (strcmp(name, "handled_after") == 0 && seen.sa_handler == SIG_DFL)
        (void)signal(SIGTERM, on_termination);
    if (strcmp(name, "restored") == 0)
        (void)signal(SIGTERM, signal(SIGTERM, on_termination));
    printf("%d\n", (int)getpid());
    (void)fflush(stdout);
    allocate_for_ever();
    return 0;
}
