/* What /proc/self/task/TID/syscall tells of a thread that is blocked. */
#ifndef PLOG_COLLECT_SAMPLE_BLOCKED_H
#define PLOG_COLLECT_SAMPLE_BLOCKED_H

#include <stdbool.h>
#include <stdint.h>

struct plog_blocked_thread {
    uint64_t stack_pointer, pc; /* Both are 0 unless it is blocked. */
    uint64_t arguments[2];
    bool is_in_call, is_on_thread, has_ended;
};

struct plog_blocked_thread plog_blocked_thread_of(const char *text);

#endif
