/* What the json format's writer and its reader share. */
#ifndef PLOG_PROFILE_JSON_FORMAT_H
#define PLOG_PROFILE_JSON_FORMAT_H

#include "profile/position.h"
#include "schema/metrics.h"

#define PLOG_PROFILE_FORMAT "plogperf-profile"
/* The second version is the first with its largest tables in columns. Only snapshots have it. */
enum { PLOG_PROFILE_VERSION = 1, PLOG_COMPACT_VERSION = 2 };

/* A snapshot's file name is the prefix, the rank and the suffix. */
#define PLOG_SNAPSHOT_PREFIX "rank-"
#define PLOG_SNAPSHOT_SUFFIX ".json"

/* What sets a snapshot apart from a report. Dates are seconds since 1970. */
struct plog_snapshot_mark {
    const char *run;
    bool run_is_shared; /* If false, the ranks could not agree on `run`, which then matches only within one host. */
    bool finished, is_in_mpi_finalize;
    int rank, ranks;
    double started, written, period;
    const char *where;              /* The main thread's open stages and events. */
    double open_seconds;            /* Seconds since the innermost of them began. */
    struct plog_position *position; /* Null unless the MPI wrappers or the sampler ran. */
};

/* In a "per_rank" entry, the key "steps" names an object, so this metric is written as that object's "count". */
static inline bool plog_json_has_metric(bool one_rank, enum plog_table_id table, enum plog_metric metric) {
    return !one_rank || table != PLOG_TABLE_RUN || metric != METRIC_STEPS;
}

/* The counters are written together, in one nested object. */
static inline bool plog_json_is_counter(enum plog_table_id table, enum plog_metric metric) {
    return plog_column_info(table, metric) == plog_metric_info(METRIC_COUNTER);
}

static inline const char *plog_json_metric_key(enum plog_table_id table, enum plog_metric metric) {
    bool is_untimed = (table == PLOG_TABLE_STAGES || table == PLOG_TABLE_SECTIONS) && metric == METRIC_SELF;
    return is_untimed ? "untimed" : plog_column_info(table, metric)->key;
}

static inline const char *plog_json_field_key(const struct plog_field_info *fields, int field) {
    const char *key = fields[field].key;
    return key || field > 0 ? key : "name";
}

/* A row of a collector's table names the rows that own it, under these keys. */
static inline const char *plog_json_owner_key(enum plog_table_id table) {
    return table == PLOG_TABLE_STAGES ? "stage" : "event";
}

#endif
