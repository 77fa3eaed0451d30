/* Gives each thread a timer on its own CPU clock. Such a timer never fires while its thread sleeps, so it interrupts no
 * system call. The helper thread finds new threads, and accounts for the CPU time that no timer can sample. */
#ifndef PLOG_COLLECT_SAMPLE_TIMERS_H
#define PLOG_COLLECT_SAMPLE_TIMERS_H

#include <stdbool.h>
#include <stdint.h>

/* The calling thread is the one that initializes PLog. A thread's rate halves as its samples mount, down to the least.
 * Returns why there can be no timers, or null. */
const char *plog_timers_start(int rate, int least_rate);
/* Runs on the helper thread. Returns true if threads have lately come or gone. */
bool plog_timers_tend(void);
/* Charges the time that is long overdue for a sample. Returns false if the program has taken the signal since the
 * start. */
bool plog_timers_stop(void);

/* These are for the helper thread, or for after it has stopped. */
int plog_timers_slots(void);
/* Returns the nanoseconds that samples have taken from the initializing thread. */
int64_t plog_timers_cost(void);
void plog_timers_reset_cost(void);
struct plog_timed_worker {
    int id;      /* 0 for a free slot, the initializing thread and the helper thread. */
    int64_t cpu; /* As of the latest tending. */
};
struct plog_timed_worker plog_timers_worker(int slot);

/* Returns the CPU time of a thread of this process, or -1 if it has ended. */
int64_t plog_thread_cpu_nanoseconds(int thread);

#endif
