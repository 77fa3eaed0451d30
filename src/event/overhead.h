/* Measures what recording costs on this processor. */
#ifndef PLOG_EVENT_OVERHEAD_H
#define PLOG_EVENT_OVERHEAD_H

#include "event/thread.h"

/* Every begin counts as one pair. A thread's `other_costs` corrects that, in hundredths of a pair. The benchmarks
 * measure these ratios, which vary less between processors than the times do. */
enum {
    PLOG_COST_OF_PAIR = 100,
    PLOG_COST_OF_DEACTIVATED_CALL = 70,
    PLOG_COST_OF_UNTIMED_CALL = 40,
    PLOG_COST_OF_CHOICE = 300,
    PLOG_COST_OF_SPAN = 400,
    PLOG_COST_OF_WRAPPER = 50,
    PLOG_COST_OF_SITE = 70,
    PLOG_COST_OF_EXCLUDED_CALL = 75,
    PLOG_COST_OF_UNTIMED_POLL = 70,
    PLOG_COST_OF_EXCLUDED_POLL = 43
};

PLOG_ALWAYS_INLINE void plog_overhead_add(struct plog_thread *thread, int64_t hundredths) {
    PLOG_OWNER_ADD(thread->other_costs, hundredths);
}

/* Returns the wall-clock seconds for one begin and its end. It is measured once per process, on a scratch tree, in
 * about 20 microseconds. The caller holds the run's lock. */
double plog_overhead_per_call(void);

#endif
