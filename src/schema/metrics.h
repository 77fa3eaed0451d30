/* The metrics of metrics.def, and the tables of a profile. Captures, getters, the merge and the viewers are all driven
 * by these definitions. */
#ifndef PLOG_SCHEMA_METRICS_H
#define PLOG_SCHEMA_METRICS_H

#include "base/units.h"

#include <plog/plog.h>

enum { PLOG_MAX_COUNTERS = 12 };

/* The metrics that a node stores come first, so that their values also index its amounts. The enum is built group by
 * group, so the rows of metrics.def need not be sorted by group. */
enum plog_metric {
#define WORK(name, ...) METRIC_##name,
#include "schema/each_metric.h"
    METRIC_COUNTER, /* The first counter, and the first of the extras. */
    METRIC_LAST_COUNTER = METRIC_COUNTER + PLOG_MAX_COUNTERS - 1,
#define EXTRA(name, ...) METRIC_##name,
#include "schema/each_metric.h"
    METRIC_QUANTITY, /* Unlike work, it does not include nested events. */
#define TALLIED(name, ...) METRIC_##name,
#include "schema/each_metric.h"
    PLOG_TALLIED_METRICS,
    METRIC_LAST_TALLIED = PLOG_TALLIED_METRICS - 1,
#define DERIVED(name, ...) METRIC_##name,
#include "schema/each_metric.h"
    PLOG_METRICS
};

enum {
    PLOG_FIRST_EXTRA = METRIC_COUNTER,
    PLOG_EXTRAS = METRIC_QUANTITY - PLOG_FIRST_EXTRA,
    PLOG_INCLUSIVE_AMOUNTS = METRIC_QUANTITY,
    PLOG_AMOUNTS = METRIC_QUANTITY + 1
};

static inline bool plog_metric_is_extra(int metric) {
    return metric >= PLOG_FIRST_EXTRA && metric < PLOG_FIRST_EXTRA + PLOG_EXTRAS;
}

static inline bool plog_metric_is_counter(int metric) {
    return metric >= METRIC_COUNTER && metric <= METRIC_LAST_COUNTER;
}

/* A declared table has columns of its own, and its json and its text follow from its declaration. Those that viewers
 * read come first, and the collectors' follow, up to PLOG_TABLES in all. */
enum plog_table_id {
    PLOG_TABLE_RUN,
    PLOG_TABLE_STAGES,
    PLOG_TABLE_EVENTS,
    PLOG_TABLE_OBJECTS,
    PLOG_TABLE_TREE,
    PLOG_TABLE_SECTIONS,
    PLOG_TABLE_SECTION_EVENTS,
    PLOG_TABLE_SECTION_KINDS,
    PLOG_TABLE_GPUS,
    PLOG_TABLE_NOTES,
    PLOG_TABLE_WARNINGS,
    PLOG_FIRST_DECLARED_TABLE,
    PLOG_TABLE_SAMPLING = PLOG_FIRST_DECLARED_TABLE,
    PLOG_TABLE_BREAKDOWN,
    PLOG_TABLE_FUNCTIONS,
    PLOG_TABLE_MODULES,
    PLOG_TABLE_FILES,
    PLOG_TABLE_STACKS,
    PLOG_TABLE_OPENMP,
    PLOG_TABLE_REGIONS,
    PLOG_TABLE_SERIAL,
    PLOG_TABLE_OWN_TIME,
    PLOG_TABLE_PLACEMENTS,
    PLOG_TABLE_SITES,
    PLOG_TABLE_MPI_TIME,
    PLOG_TABLE_STAGE_MPI_TIME,
    PLOG_TABLE_FIELDS,
    PLOG_FIRST_COLLECTOR_TABLE,
    PLOG_TABLES = 32
};

/* What a column keeps of the ranks' values: the whole statistic, or one number. */
enum plog_merge_rule { PLOG_MERGE_STATISTIC, PLOG_MERGE_SUM, PLOG_MERGE_MAX, PLOG_MERGE_MEAN };

/* Describes a metric, or a column of a collector's table. Such a column sets only the first four members. */
struct plog_metric_info {
    const char *key; /* Its key in json and csv. */
    enum plog_unit unit;
    const char *label; /* Its column heading in text reports, or null if it has none. */
    enum plog_merge_rule merge;
    unsigned tables; /* A bit for each table that has it. */
    /* How to tell whether a run measured it. PLOG_IF_SET is for a metric of the run that is there once it is set. */
    enum { PLOG_BY_ITS_GROUP, PLOG_IF_SET, PLOG_WITH_MEMORY, PLOG_WITH_MAP } presence;
    bool is_traffic; /* The MPI wrappers count it. */
    bool is_public, has_count;
    PLogMetric public_metric; /* The constant that selects it in the getters. */
    enum plog_metric count;   /* For a metric in bytes, the metric that counts the messages or copies. */
};

enum { PLOG_MAX_FIELDS = 4 };

/* One part of a row's name or detail. See profile/fields.h. A number is shown after the field before it. */
struct plog_field_info {
    const char *key;
    bool is_number, is_list;
};

struct plog_table_info {
    const char *key;   /* Its key in json. */
    const char *title; /* The heading above the row names. Without one, the reports show no grid of the table. */
    bool has_owner;
    /* The table whose rows own these rows. For a declared table, the stages, the events or the table itself. */
    enum plog_table_id owner;
    bool is_record;  /* It has one row, which json writes as an object. */
    bool is_sampled; /* Its first column is estimated from samples, and is shown with its share of them. */
    bool is_pruned;  /* It keeps only its costliest rows, as a sampled table does, and json lists them by cost. */
    bool is_elapsed; /* Its times are not summed over threads, so that share is of the run time. */
    int text_rows;   /* If not 0, text reports show only this many rows. */
    struct plog_field_info fields[PLOG_MAX_FIELDS]; /* Those of its name, unless it has only the one called "name". */
    /* If this is set, json writes a row's detail as an object with these fields. */
    const char *detail_key;
    struct plog_field_info detail_fields[PLOG_MAX_FIELDS];
    /* A collector's own columns, ended by an entry of zeros. The other tables have metrics as their columns. */
    const struct plog_metric_info *columns;
};

#define PLOG_OWNED_BY(table) .has_owner = true, .owner = PLOG_TABLE_##table

const struct plog_metric_info *plog_metric_info(enum plog_metric metric);
/* True of the metrics that a report has only if they were measured. */
bool plog_metric_is_optional(enum plog_metric metric);
/* Returns PLOG_METRICS if no table stores the public metric. */
enum plog_metric plog_metric_of_public(PLogMetric public_metric);
/* A rank's time is that of its slowest thread. Every other metric is summed over its threads. */
double plog_metric_join_threads(enum plog_metric metric, double first, double second);

/* Returns null past the last table. */
const struct plog_table_info *plog_table_info(enum plog_table_id table);
#define PLOG_EACH_TABLE(id)                                                                                            \
    for (enum plog_table_id id = 0; (id) < PLOG_FIRST_DECLARED_TABLE || plog_table_info(id); (id)++)
const struct plog_metric_info *plog_column_info(enum plog_table_id table, enum plog_metric column);

static inline bool plog_table_is_tree(enum plog_table_id table) {
    return plog_table_info(table)->has_owner && plog_table_info(table)->owner == table;
}

/* Returns the column by which a table's rows are ranked. In a declared table, that is the first. */
static inline enum plog_metric plog_table_time_column(enum plog_table_id table) {
    return table < PLOG_FIRST_DECLARED_TABLE ? METRIC_TIME : (enum plog_metric)0;
}

struct plog_columns {
    int count;
    enum plog_metric ids[PLOG_METRICS];
};

/* Returns a table's columns, in the order in which reports write them. */
struct plog_columns plog_table_columns(enum plog_table_id table);

#endif
