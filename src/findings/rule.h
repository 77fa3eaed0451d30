/* What a finding rule is, and the helpers that rules share. Each rule is one file in rules/ and one row of
 * rules/list.def; rules/overhead.c is a short example. All times are in seconds. */
#ifndef PLOG_FINDINGS_RULE_H
#define PLOG_FINDINGS_RULE_H

#include "base/units.h"
#include "findings/findings.h"
#include "schema/sampled.h"
#include "schema/sites.h"

enum { PLOG_MAX_CANDIDATES = 64, PLOG_MAX_RULE_KINDS = 3 };

/* A possible finding. Once all rules have run, the costliest candidates are put into words and reported. */
struct plog_candidate {
    const struct plog_rule *rule;
    const char *kind;         /* One of the rule's kinds. */
    double cost;              /* What its cure would save of the run's time. */
    double waiting;           /* The part of that in which the mean rank only waits. */
    enum plog_time_part part; /* What bounds a run in which this is the main cost, or PLOG_PARTS if it does not say. */
    int stage, event;         /* Rows of the profile's tables, or PLOG_ABSENT. So are the next three. */
    int function;             /* In `function_table`. */
    int site, file;
    enum plog_table_id function_table;
    int rank, thread;    /* Those at fault, or PLOG_ABSENT. */
    double step;         /* The step's number, or PLOG_ABSENT. */
    int wait_event;      /* The event in which the other ranks wait, if the rule knows it. */
    int other_count;     /* How many further events, ranks or steps have the same cause. */
    double found, usual; /* The two values that the sentence compares. */
    double start, end;   /* The stretch of the run that it is about. The end is 0 for the whole run. */

    /* The remaining fields each belong to one rule. */
    int around;                     /* spike: the innermost event that contains a whole step's delay, or PLOG_ABSENT. */
    double level;                   /* spike: steps of the history that took longer than this are repeats of it. */
    bool off_cpu;                   /* imbalance: the noise is wall time in which the rank had no CPU. */
    const struct plog_patch *patch; /* slow_patch: the patch of the performance map. */
};

/* The state of one pass of the rules over a merged profile. The run's time is the mean rank's work and its idle time.
 * Each candidate takes its waiting out of the last three members, so that no later rule counts those seconds again. */
struct plog_analysis {
    const struct plog_profile *profile;
    const struct plog_rule *rule; /* The rule that is running. */
    plog_rank_locator *locate;
    void *context;
    int located_rank;
    struct plog_whereabouts located;
    int count;
    struct plog_candidate candidates[PLOG_MAX_CANDIDATES];

    double run_time;       /* The slowest rank's recorded time. */
    double min_cost;       /* A cheaper candidate is never reported. */
    struct plog_stat work; /* See evidence.c. */
    double lead;           /* The busiest rank's work, less the mean. */
    double waiting;        /* The mean rank's idle time, less what is known to go to moving data. */
    double communication;  /* Its time in communication. */
};

/* The text that a rule writes to, and phrases for it. A phrase is empty if the candidate has no such thing. */
struct plog_sentence {
    const struct plog_analysis *analysis;
    const char *subject;                  /* The event, the function or the stage. */
    const char *rank;                     /* The rank with its host, as in "3 (node12)". */
    const struct plog_whereabouts *place; /* That rank's. */
    struct plog_buffer *text, *advice;
};

struct plog_rule {
    /* The names under which reports show its findings. Most rules have one; the first is the default. */
    const char *kinds[PLOG_MAX_RULE_KINDS];
    /* Examines the profile, and calls plog_candidate_add for each problem that it finds. */
    void (*detect)(struct plog_analysis *analysis);
    /* Writes the advice, and the first sentence up to where the other ranks wait. It returns the cure, as the subject
     * of "would save", or null if the cost is no saving. */
    const char *(*describe)(const struct plog_candidate *candidate, const struct plog_sentence *sentence);
};

#define PLOG_DRIFT_ADVICE "Look for a list that grows, rising iteration counts or a leak."
#define PLOG_SLOW_HOST_ADVICE                                                                                          \
    "Check that host for other processes, throttling and remote memory, or avoid it next time."

#define PLOG_RULE(name) extern PLOG_HIDDEN const struct plog_rule plog_rule_##name;
#include "findings/rules/list.def"
#undef PLOG_RULE

/* rule.c */
/* Returns a blank candidate of the running rule, about a row of the event table or, for PLOG_ABSENT, about no event. */
struct plog_candidate plog_candidate_new(const struct plog_analysis *analysis, int event);
/* Adds a copy of a candidate that costs enough, and returns whether it did. If the list is full, it replaces the
 * cheapest one, provided that it costs more. */
bool plog_candidate_add(struct plog_analysis *analysis, const struct plog_candidate *candidate);
/* Returns the rule's candidate about this event, or null. */
struct plog_candidate *plog_candidate_find(struct plog_analysis *analysis, const struct plog_rule *rule, int event);
/* Returns the cost of the rule's candidates or, for null, of all so far. */
double plog_claimed(const struct plog_analysis *analysis, const struct plog_rule *rule);
/* Returns what a saving in proportion to all work comes to, once the earlier candidates are cured. */
double plog_after_other_cures(const struct plog_analysis *analysis, double cost);
/* Returns the waiting that a delay of one rank causes, as a mean over ranks. */
double plog_waiting_for_one(const struct plog_analysis *analysis, double delay);
/* Returns the time in communication that is neither explained yet nor known to be waiting. */
double plog_unexplained_transfer(const struct plog_analysis *analysis);
/* Returns true if some rank was without a CPU for long enough to explain a delay. */
bool plog_may_be_noise(const struct plog_analysis *analysis, double delay);
/* The result is valid until the next call. */
const struct plog_whereabouts *plog_locate(struct plog_analysis *analysis, int rank);
/* Formats an estimate with two digits, as in "1.2 s". */
struct plog_cell plog_cell_roughly(double seconds);
static inline const char *plog_plural(double count) {
    return count == 1 ? "" : "s";
}

/* These return a metric's statistics over ranks, for the whole run or for one event. */
struct plog_stat plog_run_stat(const struct plog_analysis *analysis, enum plog_metric metric);
struct plog_stat plog_event_stat(const struct plog_analysis *analysis, int row, enum plog_metric metric);

/* Returns true if the spike, which may be null, accounts for the step at index `at` of the history. */
static inline bool plog_spike_covers(const struct plog_candidate *spike, const struct plog_step_history *history,
                                     const struct plog_history_time *times, int at) {
    return spike && ((double)history->steps[at].number == spike->step ||
                     (spike->event == PLOG_ABSENT ? history->steps[at].max : times[at].total_max) > spike->level);
}

/* evidence.c */
/* Returns true for an event in which a rank may be waiting for other ranks. */
bool plog_is_communication(const struct plog_profile *profile, int event);
/* Returns the mean self time of all communication events, or of reductions only, and the row that has most of it. */
double plog_communication_time(const struct plog_profile *profile, bool in_reductions, int *largest);
/* Returns false if time under no event may be waiting in MPI. */
bool plog_sees_mpi(const struct plog_profile *profile);
double plog_site_mean(const struct plog_profile *profile, int site, enum plog_site_column column);
/* Returns true if a site's calls wait so briefly that this is the latency of the network. */
bool plog_site_is_brief(const struct plog_profile *profile, int site);
/* Returns the mean time that a site's polls take from the work between them, or oversleep. */
double plog_site_polling(const struct plog_profile *profile, int site);
/* Returns true if a row of the own time is in that part of the breakdown. */
bool plog_own_time_is(const struct plog_profile *profile, int row, enum plog_time_part part);
/* Returns a row's self time on the located rank, or 0 if it is not among that rank's longest. */
double plog_time_on_rank(const struct plog_profile *profile, const struct plog_whereabouts *place,
                         enum plog_table_id table, int row);

/* rules/binding.c */
void plog_advise_binding(const struct plog_sentence *sentence, double cpus);

/* trend.c */
/* What the same work took in each fifth of a run, and how much work was done before the middle of that fifth. */
enum { PLOG_TREND_PARTS = 5 };
struct plog_trend {
    double levels[PLOG_TREND_PARTS], places[PLOG_TREND_PARTS];
};
/* Returns true if the levels rise steadily, and by more than `jitter`. */
bool plog_trend_rises(const struct plog_trend *trend, double jitter);
/* These extrapolate to a place before the first fifth's middle, and after the last's. */
double plog_trend_start(const struct plog_trend *trend, double place);
double plog_trend_end(const struct plog_trend *trend, double place);

/* culprits.c */
/* Which of the own time to search, and how to weigh it. */
struct plog_search {
    enum plog_time_part part;             /* PLOG_PARTS for any. */
    const struct plog_whereabouts *place; /* If it is set, a row counts by that rank's time above the mean. */
    uint64_t name;                        /* If it is set, only the function with this hash counts. */
};
/* The program's own function that weighs most: its heaviest row, or PLOG_ABSENT, and the sums over all its rows. */
struct plog_culprit {
    int row;
    double weight, mean;
};
struct plog_culprit plog_find_function(const struct plog_profile *profile, struct plog_search search);
/* Returns the row with the largest mean in a column of a declared table, or PLOG_ABSENT. */
int plog_largest_row(const struct plog_profile *profile, enum plog_table_id table, int column);
/* Fills in the site or the event in which ranks wait for the candidate. */
void plog_find_waiting(const struct plog_analysis *analysis, struct plog_candidate *candidate);
/* Appends the name of a function or region. A row of the own time also has its caller and its library routine. */
void plog_add_function_name(struct plog_buffer *text, const struct plog_profile *profile, enum plog_table_id table,
                            int row);
/* Appends a phrase such as "MPI_Send from exchange_halo". */
void plog_add_site_name(struct plog_buffer *text, const struct plog_profile *profile, int site);

/* verdict.c. `first` is the costliest visible finding, or null, and `saving` is what all the cures would save.
 * A job that hangs has no analysis. */
void plog_verdict_make(struct plog_profile *profile, const struct plog_analysis *analysis,
                       const struct plog_candidate *first, double saving);

#endif
