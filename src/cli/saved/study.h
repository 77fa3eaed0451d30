/* A scaling study: runs of one program at several sizes. Times are in seconds. */
#ifndef PLOG_CLI_SAVED_STUDY_H
#define PLOG_CLI_SAVED_STUDY_H

#include "cli/saved/growth.h"
#include "profile/efficiency.h"
#include "profile/json/writer.h"

enum plog_part_kind { PLOG_OF_EVENTS, PLOG_OF_FUNCTIONS, PLOG_OF_SITES, PLOG_PART_KINDS };
enum { PLOG_COMPUTATION = PLOG_EFFICIENCIES, PLOG_FACTORS, PLOG_SHOWN_PARTS = 8 };
#define PLOG_GOOD_EFFICIENCY 0.7

/* What is kept of one profile. */
struct plog_trial {
    struct plog_run_size size;
    double run_time, steps, step_time;
    bool has_factors;
    double factors[PLOG_FACTORS], useful;
    struct plog_part_times {
        struct plog_part_time {
            double whole, in_steps; /* Only events have the second. */
        } * seconds;                /* By the id of the part's name. Null if the run did not measure this kind. */
        int capacity;
    } parts[PLOG_PART_KINDS];
};

/* The trials of one size, as means. */
struct plog_study_size {
    const struct plog_trial *trials;
    int repeats;
    double time, min_time, max_time;
    double work, speedup, efficiency, core_hours;
    bool has_factors;
    double factors[PLOG_FACTORS];
};

struct plog_lagging_part {
    const char *name;
    double first, last, excess; /* Its time at the smallest size, at the largest, and there over the ideal. */
};

struct plog_study {
    struct plog_buffer trials, sizes; /* Arrays, in rising order of cores once the study is finished. */
    struct plog_names names[PLOG_PART_KINDS], programs, processors;
    struct plog_buffer warnings; /* A list of sentences. */
    bool failed;                 /* Memory ran out. */

    enum plog_scaling scaling;
    const char *reason; /* Why that is the scaling. */
    bool is_per_step;
    bool has_only_events; /* It is per step, and other figures, which are of whole runs, cannot stand for the steps. */
    const struct plog_study_size *first, *last, *largest_good;
    struct plog_lagging_part lagging[PLOG_PART_KINDS][PLOG_SHOWN_PARTS];
};

void plog_study_add(struct plog_study *study, const struct plog_saved *saved);
/* `asked` is null unless the user has said what the scaling is. */
void plog_study_finish(struct plog_study *study, const enum plog_scaling *asked);
void plog_study_free(struct plog_study *study);

/* These are in study_views.c. */
void plog_study_write_text(struct plog_out *out, const struct plog_study *study);
void plog_study_write_json(struct plog_out *out, const struct plog_study *study);
void plog_study_write_html(struct plog_out *out, const struct plog_study *study);

#endif
