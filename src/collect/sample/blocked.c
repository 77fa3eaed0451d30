#include "collect/sample/blocked.h"

#include "base/compiler.h"

#include <stdlib.h>
#include <sys/syscall.h>

/* The file reads "running", or gives a call's number and six arguments, or -1 for a page fault; and then the stack
 * pointer and the instruction's address. */
struct plog_blocked_thread plog_blocked_thread_of(const char *text) {
    enum { ARGUMENTS = 6 };
    char *rest;
    long call = strtol(text, &rest, 10);
    uint64_t numbers[ARGUMENTS + 2] = {0};
    for (int at = call >= 0 ? 0 : ARGUMENTS; rest > text && at < PLOG_COUNT_OF(numbers); at++)
        numbers[at] = strtoull(rest, &rest, 16);
    return (struct plog_blocked_thread){.stack_pointer = numbers[ARGUMENTS],
                                        .pc = numbers[ARGUMENTS + 1],
                                        .arguments = {numbers[0], numbers[1]},
                                        .is_in_call = rest > text && call >= 0,
                                        .is_on_thread = call == SYS_futex,
                                        .has_ended = call < 0 && !numbers[ARGUMENTS + 1]};
}
