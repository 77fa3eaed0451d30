#include "schema/metrics.h"

#include "base/compiler.h"
#include "schema/declarations.h"
#include "schema/fields.h"
#include "schema/sampled.h"
#include "schema/sites.h"

enum {
    RUN = 1 << PLOG_TABLE_RUN,
    FLAT = 1 << PLOG_TABLE_STAGES | 1 << PLOG_TABLE_EVENTS,
    OBJECTS = 1 << PLOG_TABLE_OBJECTS,
    TREE = 1 << PLOG_TABLE_TREE,
    GPUS = 1 << PLOG_TABLE_GPUS,
    SECTIONS = 1 << PLOG_TABLE_SECTIONS,
    SECTION_EVENTS = 1 << PLOG_TABLE_SECTION_EVENTS,
    SECTION_KINDS = 1 << PLOG_TABLE_SECTION_KINDS,
    IN_SECTIONS = SECTION_EVENTS | SECTION_KINDS
};

#define PUBLIC(name) .is_public = true, .public_metric = PLOG_METRIC_##name
#define COUNTED_BY(name) .has_count = true, .count = METRIC_##name
#define WORK ROW
#define EXTRA ROW
#define TALLIED ROW
#define DERIVED ROW
#define PLACED ROW

static const struct plog_metric_info metrics[PLOG_METRICS] = {
#define ROW(name, key, unit, ...) [METRIC_##name] = {key, PLOG_UNIT_##unit, .tables = __VA_ARGS__},
#include "schema/metrics.def"
#undef ROW
};

static const enum plog_metric writing_order[] = {
#define ROW(name, ...) METRIC_##name,
#include "schema/metrics.def"
};

const struct plog_metric_info *plog_metric_info(enum plog_metric metric) {
    return &metrics[plog_metric_is_counter((int)metric) ? METRIC_COUNTER : metric];
}

bool plog_metric_is_optional(enum plog_metric metric) {
    return plog_metric_is_extra((int)metric) || metrics[metric].presence != PLOG_BY_ITS_GROUP;
}

enum plog_metric plog_metric_of_public(PLogMetric public_metric) {
    enum plog_metric metric = 0;
    while (metric < PLOG_METRICS && !(metrics[metric].is_public && metrics[metric].public_metric == public_metric))
        metric++;
    return metric;
}

double plog_metric_join_threads(enum plog_metric metric, double first, double second) {
    if (metrics[metric].unit == PLOG_UNIT_SECONDS)
        return first > second ? first : second;
    return first + second;
}

const struct plog_table_info *plog_table_info(enum plog_table_id table) {
    static const struct plog_table_info own[PLOG_FIRST_DECLARED_TABLE] = {
        [PLOG_TABLE_EVENTS] = {PLOG_OWNED_BY(STAGES)},
        [PLOG_TABLE_OBJECTS] = {PLOG_OWNED_BY(STAGES)},
        [PLOG_TABLE_TREE] = {PLOG_OWNED_BY(TREE)},
        [PLOG_TABLE_SECTION_EVENTS] = {PLOG_OWNED_BY(SECTIONS)},
        [PLOG_TABLE_SECTION_KINDS] = {PLOG_OWNED_BY(SECTIONS)}};
    enum plog_table_id next = PLOG_FIRST_COLLECTOR_TABLE;
    if (table == PLOG_TABLE_FIELDS)
        return &plog_fields_table;
    if (table >= PLOG_TABLE_SITES && table < next)
        return &plog_site_tables[table - PLOG_TABLE_SITES];
    if (table < next)
        return table < PLOG_FIRST_DECLARED_TABLE ? &own[table]
                                                 : &plog_sampled_tables[table - PLOG_FIRST_DECLARED_TABLE];
    for (const struct plog_declarations *const *each = plog_declarations; *each; each++)
        for (const struct plog_table_info *info = (*each)->tables; info && info->key && next < PLOG_TABLES; info++)
            if (next++ == table)
                return info;
    return NULL;
}

const struct plog_metric_info *plog_column_info(enum plog_table_id table, enum plog_metric column) {
    const struct plog_metric_info *own = plog_table_info(table)->columns;
    return own ? &own[column] : plog_metric_info(column);
}

struct plog_columns plog_table_columns(enum plog_table_id table) {
    const struct plog_metric_info *own = plog_table_info(table)->columns;
    struct plog_columns columns = {0};
    for (; own && columns.count < PLOG_METRICS && own[columns.count].key; columns.count++)
        columns.ids[columns.count] = (enum plog_metric)columns.count;
    for (int place = 0; !own && place < PLOG_COUNT_OF(writing_order); place++) {
        enum plog_metric metric = writing_order[place];
        enum plog_metric last = metric == METRIC_COUNTER ? METRIC_LAST_COUNTER : metric;
        for (; metric <= last && (plog_metric_info(metric)->tables >> table & 1U); metric++)
            columns.ids[columns.count++] = metric;
    }
    return columns;
}
