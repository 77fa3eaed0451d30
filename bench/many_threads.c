/* Starts as many threads as the argument says, of which each records one event while all are alive. It prints the
 * resident memory at that moment, in kB. */
#include <plog/plog.h>

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_THREADS = 10000 };

static pthread_barrier_t recorded, measured;

static void *work(void *nothing) {
    PLogRegionBegin("Work");
    PLogRegionEnd("Work");
    pthread_barrier_wait(&recorded);
    pthread_barrier_wait(&measured);
    return nothing;
}

static long resident_kilobytes(void) {
    char text[128] = "", *rest;
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file || !fgets(text, sizeof text, file) || fclose(file) != 0)
        abort();
    (void)strtol(text, &rest, 10);
    return strtol(rest, NULL, 10) * sysconf(_SC_PAGESIZE) / 1000;
}

int main(int argc, char **argv) {
    static pthread_t threads[MOST_THREADS];
    PLogInitialize(&argc, &argv);
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    if (count < 1 || count > MOST_THREADS)
        return 2;
    pthread_barrier_init(&recorded, NULL, (unsigned)count + 1);
    pthread_barrier_init(&measured, NULL, (unsigned)count + 1);
    for (int at = 0; at < count; at++)
        if (pthread_create(&threads[at], NULL, work, NULL) != 0)
            abort();
    pthread_barrier_wait(&recorded);
    printf("%ld\n", resident_kilobytes());
    pthread_barrier_wait(&measured);
    for (int at = 0; at < count; at++)
        pthread_join(threads[at], NULL);
    return PLogFinalize();
}
