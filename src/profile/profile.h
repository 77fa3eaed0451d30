/* A profile: the metrics of one or more ranks, as plain data keyed by names.
 *
 *   table           a row is           its owner is      its detail is
 *   RUN             the run (row 0)
 *   STAGES          a stage
 *   EVENTS          an event           a stage's row     the class
 *   OBJECTS         a class            a stage's row
 *   TREE            a call path        the parent row
 *   SECTIONS        a section, in the order of enum plog_section; all four, or none
 *   SECTION_EVENTS  an event           a section's row   the class
 *   SECTION_KINDS   a kind             a section's row
 *   GPUS            a model            the device number  the bus address
 *   NOTES           a PLogSetInfo key                    the value
 *   WARNINGS        a cause            the error code    the explanation
 *   STACKS          a sampled path     the parent row
 *   SITES           an MPI call's path                   the rank that comes last
 *   FIELDS          a dof or an error  an event's row
 */
#ifndef PLOG_PROFILE_PROFILE_H
#define PLOG_PROFILE_PROFILE_H

#include "base/names.h"
#include "profile/activity.h"
#include "profile/bands.h"
#include "profile/course.h"
#include "profile/map.h"
#include "profile/metadata.h"
#include "profile/stat.h"
#include "profile/step_history.h"
#include "profile/team.h"
#include "profile/traffic.h"
#include "schema/counter_names.h"
#include "schema/metrics.h"

/* Stands for a missing row, owner or name. */
enum { PLOG_ABSENT = -1 };

enum plog_row_flag {
    PLOG_ROW_STAGE = 1,                 /* A stage in the tree or the stacks. Part of the row's key. */
    PLOG_ROW_INVISIBLE = 2,             /* Some rank made this stage invisible. */
    PLOG_ROW_PRINTED = 4,               /* Some rank has printed this warning. */
    PLOG_ROW_STEPS_UNKNOWN = 8,         /* On some rank a call of this event that spanned steps was never ended. */
    PLOG_ROW_WRAPPED = 16,              /* An MPI call that the wrappers timed. */
    PLOG_ROW_DEVICE_STEPS_UNKNOWN = 32, /* On some rank its GPU timers were read out of step order. */
    PLOG_ROW_ESTIMATED = 64             /* On some rank the budget times only some of its calls. */
};

struct plog_row {
    int owner; /* If the owner is a row of the same table, it is an earlier row. */
    int name, detail;
    unsigned flags;
    PLogKind kind;
    int depth;      /* For an event in a section, its smallest nesting depth, counted from 1. */
    int ranks;      /* How many ranks have this row. */
    int first_rank; /* The lowest of those ranks. */
    int order;      /* Its position on that rank, in order of registration or else of first use. */
};

static inline bool plog_rows_share_a_key(const struct plog_row *one, const struct plog_row *other) {
    return one->name == other->name && one->owner == other->owner && !((one->flags ^ other->flags) & PLOG_ROW_STAGE);
}

/* Whether a time per step is host time or GPU time. */
enum plog_side { PLOG_ON_HOST, PLOG_ON_DEVICE, PLOG_SIDES };

struct plog_table {
    struct plog_row *rows;
    int count, capacity;
    /* A column is null if its metric is zero in every row, so that what a run does not measure costs nothing. */
    void *columns[PLOG_METRICS];
    int column_capacity[PLOG_METRICS];
    /* Until ranks are merged, a column holds plain doubles, which take a sixth of the space of statistics. */
    bool has_statistics[PLOG_METRICS];
    struct plog_step_stat *steps[PLOG_SIDES]; /* Also null if zero in every row. */
    int step_capacity[PLOG_SIDES];
    struct plog_team *teams; /* Null if no row ran on several threads. */
    int team_capacity;
    int *index; /* A hash table with open addressing. Each slot holds a row's number plus one. */
    uint32_t index_mask;
};

struct plog_metadata_value {
    bool known;
    int text; /* PLOG_ABSENT for a number. */
    double number;
};

enum { PLOG_MAX_FINDINGS = 5 };

struct plog_finding {
    const char *kind; /* A static string that names the rule, such as "spike". */
    double cost;
    int text, advice, stage, event, function, site, file, host; /* Name ids, or PLOG_ABSENT. */
    int rank, thread;                                           /* May be PLOG_ABSENT. */
    double step;                                                /* May be PLOG_ABSENT. */
};

struct plog_verdict {
    bool is_known;
    int bound, text; /* Name ids. The bound is a key of the breakdown, or "unknown". */
};

struct plog_profile {
    int ranks, first_rank;
    bool incomplete; /* Memory ran out somewhere, and metrics are missing. */
    bool unfinished; /* The run ended by exit or abort, or this is a snapshot from before its end. */
    struct plog_metadata_value metadata[PLOG_METADATA_FIELDS]; /* Taken from the first rank. */
    struct plog_stepping stepping;
    struct plog_names names;
    struct plog_table tables[PLOG_TABLES];
    struct plog_step_history history;
    struct plog_map map;
    struct plog_activity_bins activity;
    struct plog_traffic_map traffic;
    struct plog_course course; /* The first rank's. */
    /* The bands, the verdict and the findings are made after the ranks are merged. The costliest finding comes first.
     */
    struct plog_bands bands;
    struct plog_verdict verdict;
    int finding_count;
    struct plog_finding findings[PLOG_MAX_FINDINGS];
};

/* Functions that build a profile. If memory runs out, they mark the profile incomplete. They accept PLOG_ABSENT as a
 * name or a row and pass it on, so callers need not check each step. */
void plog_profile_init(struct plog_profile *profile, int rank);
void plog_profile_free(struct plog_profile *profile);
/* The text must be valid UTF-8. */
int plog_profile_name(struct plog_profile *profile, const char *text);
int plog_profile_repaired_name(struct plog_profile *profile, const char *text);
/* Reserves room for this many rows in total, so that a large table need not grow repeatedly. */
void plog_profile_expect(struct plog_profile *profile, enum plog_table_id table, int rows);
/* Builds the index for looking up rows by name. Returns false if memory ran out. */
bool plog_profile_index(struct plog_profile *profile);
/* Finds the row with the key of `row`, or else adds `row`. */
int plog_profile_insert(struct plog_profile *profile, enum plog_table_id table, const struct plog_row *row);
/* The same, for a one-rank profile. */
int plog_profile_row(struct plog_profile *profile, enum plog_table_id table, int owner, int name, unsigned flags);
int plog_profile_run_row(struct plog_profile *profile);
/* These return a column with room for every row, or null. Use the first only on a column that holds plain doubles. */
double *plog_profile_values(struct plog_profile *profile, enum plog_table_id table, enum plog_metric metric);
struct plog_stat *plog_profile_column(struct plog_profile *profile, enum plog_table_id table, enum plog_metric metric);
struct plog_step_stat *plog_profile_step_column(struct plog_profile *profile, enum plog_table_id table,
                                                enum plog_side side);
struct plog_team *plog_profile_team_column(struct plog_profile *profile, enum plog_table_id table);
/* These two are for one-rank profiles only. */
void plog_profile_add(struct plog_profile *profile, enum plog_table_id table, int row, enum plog_metric metric,
                      double amount);
void plog_profile_set(struct plog_profile *profile, enum plog_table_id table, int row, enum plog_metric metric,
                      double value);
/* Adds one value for each column to a row of a collector's table. `owner` is a row of the owning table, or PLOG_ABSENT.
 */
void plog_profile_record(struct plog_profile *profile, const struct plog_table_info *table, int owner, const char *name,
                         const double *values);
/* A null or empty text leaves the field unknown. */
void plog_profile_set_text(struct plog_profile *profile, enum plog_metadata field, const char *text);
void plog_profile_set_note(struct plog_profile *profile, const char *key, const char *value);
void plog_profile_set_number(struct plog_profile *profile, enum plog_metadata field, double number);

/* Functions that read a profile. Anything absent reads as zero on every rank, or as "". */
struct plog_stat plog_profile_stat(const struct plog_profile *profile, enum plog_table_id table, int row,
                                   enum plog_metric metric);
/* Gets the row's time per step. Returns false, with zeros, if no step was counted or that time is unknown. */
bool plog_profile_steps(const struct plog_profile *profile, enum plog_table_id table, int row,
                        struct plog_step_stat *steps);
bool plog_profile_steps_on(const struct plog_profile *profile, enum plog_table_id table, int row, enum plog_side side,
                           struct plog_step_stat *steps);
struct plog_team plog_profile_team(const struct plog_profile *profile, enum plog_table_id table, int row);
bool plog_profile_has_teams(const struct plog_profile *profile, enum plog_table_id table);
int plog_profile_find(const struct plog_profile *profile, enum plog_table_id table, int owner, const char *name);
const char *plog_profile_text(const struct plog_profile *profile, int name);
const char *plog_profile_metadata_text(const struct plog_profile *profile, enum plog_metadata field);
/* Returns false for work that no rank ever declared and that the MPI wrappers did not count. */
bool plog_profile_measured(const struct plog_profile *profile, enum plog_metric metric);
/* Returns the columns that the data formats have for this table: the optional ones only if they were measured. */
struct plog_columns plog_profile_columns(const struct plog_profile *profile, enum plog_table_id table);
/* Returns "" if there is no counter at this index. */
const char *plog_profile_counter_name(const struct plog_profile *profile, int place);
/* Returns -1 if there is no such counter. */
int plog_profile_counter_place(const struct plog_profile *profile, enum plog_counter_role role);
bool plog_profile_has_counters(const struct plog_profile *profile);
/* Returns true for an MPI program whose messages were counted neither by the wrappers nor by the program. */
bool plog_profile_lacks_traffic(const struct plog_profile *profile);

static inline const struct plog_row *plog_profile_at(const struct plog_profile *profile, enum plog_table_id table,
                                                     int row) {
    return &profile->tables[table].rows[row];
}

static inline const char *plog_profile_row_name(const struct plog_profile *profile, enum plog_table_id table, int row) {
    return plog_profile_text(profile, plog_profile_at(profile, table, row)->name);
}

static inline bool plog_profile_stage_is_visible(const struct plog_profile *profile, int stage) {
    return !(plog_profile_at(profile, PLOG_TABLE_STAGES, stage)->flags & PLOG_ROW_INVISIBLE);
}

#endif
