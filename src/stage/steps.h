/* Time steps. They belong to the thread that initialized. */
#ifndef PLOG_STAGE_STEPS_H
#define PLOG_STAGE_STEPS_H

#include "stage/phases.h"
#include "stage/series.h"

/* The steps so far, an open one included. */
struct plog_step_totals {
    int64_t counted, skipped;
    int64_t first_number; /* Of the first counted step. */
    struct plog_series time;
    enum plog_progress progress;
    bool incomplete;
    double path_visits; /* For the overhead: call paths, summed over steps. */
};

struct plog_step_moment {
    enum plog_progress progress;
    bool counts; /* In a step that is not skipped. */
    int64_t begun, number;
};

/* Has no effect once a step has begun. */
void plog_steps_skip(int64_t count);
bool plog_steps_have_begun(void);
/* Warns of a step that is still open, and returns that error. */
PLogErr plog_steps_check_closed(void);
void plog_steps_release(void);

/* These need the recorder's lock, and a run. The visitor is called only if a step has been counted. */
struct plog_step_moment plog_steps_moment(void);
struct plog_step_totals plog_steps_totals(int64_t reading);
bool plog_steps_visit_series(int64_t reading, plog_series_visitor *visit, void *context);

#endif
