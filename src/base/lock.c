#include "base/lock.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

static pthread_mutex_t mutexes[PLOG_LOCK_COUNT] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                                   PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                                   PTHREAD_MUTEX_INITIALIZER};
static int errno_at_locking[PLOG_LOCK_COUNT];

void plog_lock(enum plog_lock lock) {
    pthread_mutex_lock(&mutexes[lock]);
    errno_at_locking[lock] = errno;
}

void plog_unlock(enum plog_lock lock) {
    errno = errno_at_locking[lock];
    pthread_mutex_unlock(&mutexes[lock]);
}

bool plog_locks_come_free(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    for (int lock = 0; lock < PLOG_LOCK_COUNT; lock++) {
        if (pthread_mutex_timedlock(&mutexes[lock], &deadline) != 0)
            return false;
        pthread_mutex_unlock(&mutexes[lock]);
    }
    return true;
}

/* A fork never waits for the run's lock, whose holder may be waiting for other ranks; nor for the GPU's, under which a
 * driver that is starting may itself fork; nor for the timeline's, which is held while a disk is written. */
static void before_fork(void) {
    plog_lock(PLOG_LOCK_RECORDER);
    plog_lock(PLOG_LOCK_WARNINGS);
}

static void after_fork(void) {
    pthread_mutex_unlock(&mutexes[PLOG_LOCK_WARNINGS]);
    pthread_mutex_unlock(&mutexes[PLOG_LOCK_RECORDER]);
}

static void after_fork_in_child(void) {
    after_fork();
    pthread_mutex_init(&mutexes[PLOG_LOCK_RUN], NULL);
    pthread_mutex_init(&mutexes[PLOG_LOCK_GPU], NULL);
    pthread_mutex_init(&mutexes[PLOG_LOCK_TIMELINE], NULL);
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}
