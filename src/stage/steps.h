/* Time steps. Only the thread that initialized PLog may begin and end them. */
#ifndef PLOG_STAGE_STEPS_H
#define PLOG_STAGE_STEPS_H

#include "stage/phases.h"
#include "stage/series.h"

/* Totals over the steps so far, including an open one. */
struct plog_step_totals {
    int64_t counted, skipped;
    int64_t first_number; /* The number of the first counted step. */
    struct plog_series time;
    enum plog_progress progress;
    bool incomplete;
    int64_t edge_ticks; /* What the begins and ends of steps took, on the real clock. */
};

struct plog_step_moment {
    enum plog_progress progress;
    bool counts; /* True inside a step that is not skipped. */
    int64_t begun, number;
};

/* Sets how many steps to skip. It has no effect once a step has begun. */
void plog_steps_skip(int64_t count);
bool plog_steps_have_begun(void);
/* Warns if a step is still open, and returns that error. */
PLogErr plog_steps_check_closed(void);
void plog_steps_release(void);

/* These need the recorder's lock and a started run. The visitor is called only if a step has been counted. */
struct plog_step_moment plog_steps_moment(void);
struct plog_step_totals plog_steps_totals(int64_t reading);
/* Returns the ticks of an event in the latest counted step that has ended, or with event 0 those of the stage. */
int64_t plog_steps_last(int64_t reading, PLogStage stage, PLogEvent event);
bool plog_steps_visit_series(int64_t reading, plog_series_visitor *visit, void *context);

#endif
