/* The part of plogperf diff that compares sampled functions. */
#ifndef PLOG_CLI_SAVED_FUNCTION_CHANGES_H
#define PLOG_CLI_SAVED_FUNCTION_CHANGES_H

#include "cli/saved/compare.h"

/* Functions are matched by name alone, since a rebuild may rename their library or move their lines. */
struct plog_function_change {
    const char *name;
    double self[PLOG_RUNS], time[PLOG_RUNS];
    bool is_noise; /* Sampling alone could explain the change in self time. */
};

struct plog_function_changes {
    struct plog_function_change *items; /* Sorted with the largest change in self time first. */
    int count, capacity;
    struct plog_names names;
};

/* Returns false if memory runs out. */
bool plog_compare_functions(struct plog_function_changes *changes, const struct plog_profile *const runs[PLOG_RUNS]);
void plog_function_changes_free(struct plog_function_changes *changes);

#endif
