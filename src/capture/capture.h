/* A capture reads this rank's recorders and collectors into a profile. Both reports and snapshots use it. */
#ifndef PLOG_CAPTURE_CAPTURE_H
#define PLOG_CAPTURE_CAPTURE_H

#include "event/thread.h"
#include "profile/profile.h"

struct plog_capture {
    int rank;
    int64_t reading;   /* Open calls are counted up to this reading of the run's clock. */
    bool reads_clock;  /* Ignore `reading`, and read the clock after the collectors have refreshed, which may block. */
    bool with_metrics; /* Without this, the profile has only the warnings. */
    bool with_sections, with_tree;
    bool is_snapshot;     /* No other rank takes part. */
    bool gives_way;       /* See event/giving_way.h. The step history then has no events. */
    bool may_use_devices; /* False on the helper thread, at exit and in a forked child. */
};

/* Initializes and fills the profile, which the caller frees. The program's threads keep running meanwhile. It
 * returns false if it gave way to a reset, and so has a mix of metrics. */
bool plog_capture(struct plog_profile *profile, const struct plog_capture *capture);
/* The overhead never passes the run time. */
void plog_capture_add_overhead(struct plog_profile *profile, double seconds);
/* Returns the row of a stage or an event in its flat table, or PLOG_ABSENT. */
int plog_capture_row_of(const struct plog_profile *profile, const struct plog_node *node);
/* Call paths omit anchors, and stages that have always been inactive or paused. */
bool plog_capture_leaves_out_of_paths(const struct plog_node *node);
/* Returns the flags of a node's row in a tree. */
unsigned plog_capture_path_flags(const struct plog_node *node);

/* The functions below are the parts of a capture. The caller holds the recorder's lock. */
void plog_capture_describe_event(struct plog_profile *profile, struct plog_row *row, PLogEvent event);
/* The times that these two add are in ticks. If `thread` is null, the first adds empty sections. */
void plog_capture_sections(struct plog_profile *profile, const struct plog_thread *thread, int64_t reading);
void plog_capture_pairs(struct plog_profile *profile, int64_t reading);
/* These two store seconds, and must run after all rows have been added. The first returns the overhead of the steps. */
double plog_capture_steps(struct plog_profile *profile, int64_t reading, double rate);
void plog_capture_history(struct plog_profile *profile, double rate, bool with_events);

#endif
