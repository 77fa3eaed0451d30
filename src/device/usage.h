/* OS counters, for the calling thread or for the process. */
#ifndef PLOG_DEVICE_USAGE_H
#define PLOG_DEVICE_USAGE_H

#include "base/files.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct plog_usage {
    int64_t page_faults, voluntary_switches, involuntary_switches;
};

/* Each of these costs a system call. getrusage() reports CPU time too, but only as of the scheduler's last tick. */
int64_t plog_usage_cpu_nanoseconds(void);
struct plog_usage plog_usage_of_thread(void);

/* The nanoseconds for which a thread of this process has run, and has waited for a CPU. They are 0 if the kernel does
 * not say. */
struct plog_schedule {
    int64_t ran, waited;
};
struct plog_schedule plog_usage_schedule(pid_t thread);

/* The process's resident memory is read through a file that is kept open. */
bool plog_resident_open(struct plog_held_file *resident);
/* Returns -1 if the file cannot be read. */
int64_t plog_resident_bytes(const struct plog_held_file *resident);
/* Returns the peak resident size in bytes, or 0 if it is unknown. */
int64_t plog_resident_peak(void);

/* The bytes are those that system calls have moved, to or from files, pipes and terminals alike. */
enum { PLOG_PROCESS_CPU_SECONDS, PLOG_PROCESS_BYTES_READ, PLOG_PROCESS_BYTES_WRITTEN, PLOG_PROCESS_TOTALS };
void plog_usage_of_process(double totals[PLOG_PROCESS_TOTALS]);
/* Leaves a read of PLog's own out of those totals. It may be called in a signal handler. */
void plog_usage_discount_read(int64_t bytes);
/* Returns the seconds since the process was created, to the nearest 10 ms, or 0 if that is unknown. */
double plog_usage_age(void);

/* Returns true if the process's first thread has exited and the caller is the only one left. */
bool plog_usage_is_last_thread(void);

#endif
