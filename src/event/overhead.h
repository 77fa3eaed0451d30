/* What recording costs on this processor. */
#ifndef PLOG_EVENT_OVERHEAD_H
#define PLOG_EVENT_OVERHEAD_H

/* Real seconds for one begin and its end. Measured on a scratch tree in some 20 microseconds, once a process.
 * Needs the run's lock. */
double plog_overhead_per_call(void);

#endif
