/* The parts of a program that is hard on a sampler. Each makes the process fail if it sees any harm. */
#ifndef ROUGH_H
#define ROUGH_H

#ifdef __cplusplus
extern "C" {
#endif

void check(int is_right, const char *what);

void throw_and_catch(void);

void use_own_profiling_timer(void);
void use_small_signal_stack(void);
void reset_every_handler(void);
void take_sigurg(void);
void wait_for_any_signal(void);
void sleep_poll_and_read(void);

#ifdef __cplusplus
}
#endif

#endif
