/* The budget. While a thread's overhead is beyond it, short leaf nodes are *thinned*: their calls are counted, but only
 * some, chosen at random, are timed, and listeners hear none of them. An untimed call makes its node the thread's
 * current one without opening it.
 *
 * A node's `countdown` is 0 unless it is thinned. At 1 its next call is chosen, and above that it is untimed. */
#ifndef PLOG_EVENT_BUDGET_H
#define PLOG_EVENT_BUDGET_H

#include "event/thread.h"

enum plog_budget_scope { PLOG_NO_BUDGET, PLOG_BUDGET_FOR_POLLS, PLOG_BUDGET_FOR_ALL };
enum { PLOG_CALLS_PER_REVIEW = 1024 };

/* These bits of a thread's mode do not keep it from leaving a call untimed. */
enum { PLOG_MODES_OF_THINNING = PLOG_MODE_BUDGETED | PLOG_MODE_LISTENED | PLOG_MODE_OTHER_CLOCK };

/* Call this before a run starts. `share` is a fraction of the elapsed time. */
void plog_budget_set(enum plog_budget_scope scope, double share);
/* Returns the bit that the budget adds to each thread's mode. */
unsigned plog_budget_mode(void);

void plog_budget_review(struct plog_thread *thread, struct plog_node *node);
int64_t plog_budget_weigh(struct plog_thread *thread, struct plog_node *node, int64_t now);

PLOG_ALWAYS_INLINE void plog_budget_begin_untimed(struct plog_thread *thread, struct plog_node *node) {
    node->countdown--;
    PLOG_OWNER_ADD(node->calls, 1);
    PLOG_STORE(thread->current, node);
}

/* Call this before a timed begin that could have been an untimed one. */
PLOG_ALWAYS_INLINE void plog_budget_before_timed(struct plog_thread *thread, struct plog_node *node) {
    if (PLOG_UNLIKELY(node->countdown || PLOG_LOAD(node->calls) % PLOG_CALLS_PER_REVIEW == PLOG_CALLS_PER_REVIEW - 1))
        plog_budget_review(thread, node);
}

/* Call this before a timed call is closed. Returns the ticks that it has added to the node for untimed calls. */
PLOG_ALWAYS_INLINE int64_t plog_budget_settle(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    return PLOG_UNLIKELY(thread->chosen == node) ? plog_budget_weigh(thread, node, now) : 0;
}

/* Any thread may call this. */
static inline bool plog_node_is_estimated(const struct plog_node *node) {
    const struct plog_extras *extras = PLOG_ACQUIRE(node->extras);
    return extras && PLOG_LOAD(extras->thinning.is_estimated);
}

#endif
