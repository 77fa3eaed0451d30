/* A collector is one optional feature: a folder here and a row of list.def. It defines plog_NAME_collector, and
 * declares its options and tables in its schema.c. CONTRIBUTING.md walks through adding one. */
#ifndef PLOG_COLLECT_COLLECTOR_H
#define PLOG_COLLECT_COLLECTOR_H

#include "base/text.h"
#include "capture/capture.h"
#include "runtime/run.h"
#include "schema/link.h"

/* Any hook may be null. They run in this order, under a guard and the run's lock unless a comment says otherwise. */
struct plog_collector {
    /* Runs as a run starts, and again whenever an option is set. */
    void (*configure)(void);
    /* Reads the options and adds any listener, before the clock starts. It must warn of any error that it returns. */
    PLogErr (*prepare)(void);
    /* Collective. The clock runs but nothing is recorded yet, so a hook that takes time may restart the clock. A
     * listener that depends on the kind of clock is added here. */
    void (*synchronize)(void);
    /* Recording has begun. This is where to give the helper thread a task. */
    void (*start)(void);
    /* Collective. Runs when the ranks set up their communicator late, because the run began before MPI_Init. */
    void (*join)(void);

    /* These two run for each capture, before and after the recorders are read. For a snapshot they run on the helper
     * thread, and for a getter `refresh` runs alone; in neither case is the run's lock held. */
    void (*refresh)(const struct plog_capture *capture);
    void (*fill)(struct plog_profile *profile, const struct plog_capture *capture);
    /* If `wants_to_agree` is true on any rank, `agree` runs on all ranks before their profiles are merged. */
    bool (*wants_to_agree)(void);
    void (*agree)(struct plog_profile *profile);

    /* Recording has stopped, at this reading of the clock. A discarded run gets no report. */
    void (*stop)(int64_t reading, bool is_discarded);
    /* Collective, once every rank has reached the end, and before the last report. */
    void (*finish)(void);
    void (*release)(void);
    /* Runs when the process ends without a report. It saves what it can without using the heap or the run's lock. */
    void (*rescue)(int64_t reading);
};

/* In the order of list.def, and ended by null. */
extern PLOG_HIDDEN const struct plog_collector *const plog_collectors[];
enum { PLOG_MAX_COLLECTORS = 64 };

/* Calls one hook of each collector that has it, as in PLOG_TELL_COLLECTORS(rescue, (reading)). */
#define PLOG_TELL_COLLECTORS(hook, arguments)                                                                          \
    for (const struct plog_collector *const *each = plog_collectors; *each; each++)                                    \
        if ((*each)->hook)                                                                                             \
    (*each)->hook arguments

/* Returns an option's value for this run. In a disabled run every option is off. */
static inline const struct plog_option_value *plog_collector_option(const char *name) {
    static const struct plog_option_value off;
    return plog_run_option("disable")->plain.on ? &off : plog_run_option(name);
}

/* True under `plogperf run`, which turns some collectors on unless it is given --basic. */
static inline bool plog_collector_has_run_defaults(void) {
    return plog_environment(PLOG_RUN_VARIABLE) && !plog_run_option("basic")->plain.on &&
           !plog_run_option("disable")->plain.on;
}

#endif
