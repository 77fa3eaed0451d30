/* The single helper thread, on which collectors do periodic work. It blocks all signals and makes no MPI call. It never
 * takes the run's lock, which a hung rank may hold. Callers of the functions below hold that lock. */
#ifndef PLOG_COLLECT_HELPER_THREAD_H
#define PLOG_COLLECT_HELPER_THREAD_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct plog_helper_task {
    /* Runs once every -log_period, under a guard, and is given a reading of the run's clock. */
    void (*run)(int64_t reading);
    bool frames_run;   /* Also run when the thread starts, and after recording has stopped. */
    bool starts_early; /* Run after 1, 2, 4, ... seconds at first, until the period is reached. */
    /* A task may have this in place of `run`. It runs without a guard, and returns the nanoseconds until it is next
     * due. It sets its argument if the program's threads may all have ended. Only one task can have it. */
    uint64_t (*poll)(bool *may_be_last);
    const char *name, *loss; /* The subject and text of the warning if the thread cannot be created. */
    struct plog_helper_task *next;
};

/* Call this from a collector's `start` hook. The task must stay valid for the whole run. */
void plog_helper_add(struct plog_helper_task *task);
/* Starts the thread if it has a task. */
void plog_helper_start(void);
/* Returns the kernel's number for the thread, or 0 if it is not running. */
pid_t plog_helper_thread_id(void);
/* Ends the thread. A forked child has none, and only forgets its tasks. */
void plog_helper_stop(void);
/* Runs the tasks that have `frames_run` one last time, unless the run is discarded. It then removes all tasks. */
void plog_helper_finish(int64_t reading, bool is_discarded);

#endif
