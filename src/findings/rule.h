/* What a finding rule is, and the helpers that rules share. Each rule is one file in rules/ and one row of
 * rules/list.def; rules/overhead.c is a short example. All times are in seconds. */
#ifndef PLOG_FINDINGS_RULE_H
#define PLOG_FINDINGS_RULE_H

#include "base/units.h"
#include "findings/findings.h"

enum { PLOG_MAX_CANDIDATES = 64, PLOG_MAX_RULE_KINDS = 3 };

/* A possible finding. Once all rules have run, the costliest candidates are put into words and reported. */
struct plog_candidate {
    const struct plog_rule *rule;
    const char *kind; /* One of the rule's kinds. */
    double cost;      /* The time that it accounts for. A later rule may lower it. */
    int stage, event; /* Rows of the profile's tables, or PLOG_ABSENT. */
    int rank;         /* The rank at fault, or PLOG_ABSENT. */
    int thread;       /* The thread at fault, or PLOG_ABSENT. */
    int function;     /* A row of `function_table`, or PLOG_ABSENT. */
    enum plog_table_id function_table;
    double step;         /* The step's number, or PLOG_ABSENT. */
    int waiting;         /* The row of the event in which the other ranks wait, or PLOG_ABSENT. */
    int other_count;     /* How many further events, ranks or steps have the same cause. */
    double found, usual; /* The two values that the sentence compares. */

    /* The remaining fields each belong to one rule. */
    int around;                     /* spike: the innermost event that contains a whole step's delay, or PLOG_ABSENT. */
    double level;                   /* spike: steps of the history that took longer than this are repeats of it. */
    bool is_gap;                    /* imbalance: the cost is the slowest rank's time less the mean. False for noise. */
    bool off_cpu;                   /* imbalance: the noise is wall time in which the rank had no CPU. */
    const struct plog_patch *patch; /* slow_patch: the patch of the performance map. */
};

/* The state of one pass of the rules over a merged profile. */
struct plog_analysis {
    const struct plog_profile *profile;
    const struct plog_rule *rule; /* The rule that is running. */
    double run_time;              /* The mean over ranks. */
    double min_cost;              /* A cheaper candidate is never reported. */
    int count;
    struct plog_candidate candidates[PLOG_MAX_CANDIDATES];
};

/* The text that a rule writes to, and phrases for it. A phrase is empty if the candidate has no such thing. */
struct plog_sentence {
    const struct plog_analysis *analysis;
    const char *subject;   /* The event or the stage, in quotes. */
    const char *rank;      /* The rank with its host, as in "3 (node12)". */
    const char *binding;   /* The CPUs that the rank is bound to. */
    const char *placement; /* Its busy threads and their cores, as in "4 busy threads on core 0". */
    struct plog_buffer *text;
};

struct plog_rule {
    /* The names under which reports show its findings. Most rules have one; the first is the default. */
    const char *kinds[PLOG_MAX_RULE_KINDS];
    /* Examines the profile, and calls plog_candidate_add for each problem that it finds. */
    void (*detect)(struct plog_analysis *analysis);
    /* Writes the start of the sentence. The caller adds where the other ranks wait, the cost and the full stop. */
    void (*describe)(const struct plog_candidate *candidate, const struct plog_sentence *sentence);
    const char *cost_phrase; /* The words before the cost. Null means "this costs". */
};

#define PLOG_RULE(name) extern PLOG_HIDDEN const struct plog_rule plog_rule_##name;
#include "findings/rules/list.def"
#undef PLOG_RULE

/* Returns a blank candidate of the running rule, about a row of the event table or, for PLOG_ABSENT, about no event. */
struct plog_candidate plog_candidate_new(const struct plog_analysis *analysis, int event);
/* Adds a copy of the candidate. If the list is full, it replaces the cheapest one, provided that it costs more. */
void plog_candidate_add(struct plog_analysis *analysis, const struct plog_candidate *candidate);
/* Returns the rule's candidate about this event, or null. */
struct plog_candidate *plog_candidate_find(struct plog_analysis *analysis, const struct plog_rule *rule, int event);

/* Returns true if the spike, which may be null, accounts for the step at index `at` of the history. */
static inline bool plog_spike_covers(const struct plog_candidate *spike, const struct plog_step_history *history,
                                     const struct plog_history_time *times, int at) {
    return spike && ((double)history->steps[at].number == spike->step ||
                     (spike->event == PLOG_ABSENT ? history->steps[at].max : times[at].total_max) > spike->level);
}

/* These return a metric's statistics over ranks, for the whole run or for one event. */
struct plog_stat plog_run_stat(const struct plog_analysis *analysis, enum plog_metric metric);
static inline struct plog_stat plog_event_stat(const struct plog_analysis *analysis, int row, enum plog_metric metric) {
    return plog_profile_stat(analysis->profile, PLOG_TABLE_EVENTS, row, metric);
}

/* Appends the name of a function or region, in quotes. */
void plog_add_function_name(const struct plog_sentence *sentence, enum plog_table_id table, int row);

enum plog_activity plog_event_activity(const struct plog_profile *profile, int event);
/* Returns true for an event in which a rank may be waiting for other ranks. */
bool plog_is_communication(const struct plog_profile *profile, int event);
/* Returns the mean self time of all communication events, or of reductions only, and the row that has most of it. */
double plog_communication_time(const struct plog_analysis *analysis, bool in_reductions, int *largest);
/* Returns the communication time, as a mean over ranks, that the candidates so far account for. */
double plog_explained_communication(const struct plog_analysis *analysis, bool in_reductions);

#endif
