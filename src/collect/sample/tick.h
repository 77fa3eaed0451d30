/* Shares the sampler's signal with the program. It is SIGURG, which hardly any program needs. That signal is ignored by
 * default, so a tick that comes after an exec, or after the handler is gone, does nothing.
 *
 * The program's own calls of sigaction and signal, and its waits that take signals or a mask, are redirected. A program
 * that wants SIGURG then gets it to itself, one that waits for all signals is not woken, and no tick lands on a small
 * alternate stack. */
#ifndef PLOG_COLLECT_SAMPLE_TICK_H
#define PLOG_COLLECT_SAMPLE_TICK_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

enum { PLOG_TICK = SIGURG };

/* Installs the handler, or returns false if the program has its own. `stop_ticks` is called, perhaps in a signal
 * handler, just before the program gets the signal. */
bool plog_tick_take(void (*handler)(int, siginfo_t *, void *), void (*stop_ticks)(void));
/* Notices what a library has done without being redirected. Returns false once the program has taken the signal. */
bool plog_tick_keep(void);
void plog_tick_give_back(void);
/* Returns true for the address of a function that a call is redirected to, which is no part of the program's stack. */
bool plog_tick_is_redirection(uintptr_t function);

#endif
