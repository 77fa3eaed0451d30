/* The columns of the compact version, for the tables that have a row for each event. */
#ifndef PLOG_PROFILE_JSON_COLUMNS_H
#define PLOG_PROFILE_JSON_COLUMNS_H

#include "profile/profile.h"

#include <stdio.h>

/* Times are written in nanoseconds: whole ones for what a clock has counted, and to three decimals for the rest. */
enum plog_cell_type { PLOG_AS_INT, PLOG_AS_BOOL, PLOG_AS_NUMBER, PLOG_AS_TIME, PLOG_AS_FINE_TIME };

/* A member of the structure that each row has in some array of its table. */
struct plog_member_column {
    char key[14];
    uint8_t type, offset;
};

#define PLOG_MEMBER(structure, member, type)                                                                           \
    { #member, PLOG_AS_##type, offsetof(struct structure, member) }

static const struct plog_member_column plog_row_columns[] = {
    PLOG_MEMBER(plog_row, owner, INT),  PLOG_MEMBER(plog_row, name, INT),
    PLOG_MEMBER(plog_row, detail, INT), PLOG_MEMBER(plog_row, flags, INT),
    PLOG_MEMBER(plog_row, kind, INT),   PLOG_MEMBER(plog_row, depth, INT),
    PLOG_MEMBER(plog_row, order, INT),  {"", 0, 0}};

static const struct plog_member_column plog_step_columns[] = {
    PLOG_MEMBER(plog_step_stat, mean, FINE_TIME),  PLOG_MEMBER(plog_step_stat, min, TIME),
    PLOG_MEMBER(plog_step_stat, max, TIME),        PLOG_MEMBER(plog_step_stat, sd, FINE_TIME),
    PLOG_MEMBER(plog_step_stat, max_step, NUMBER), {"", 0, 0}};

static const struct plog_member_column plog_team_columns[] = {
    PLOG_MEMBER(plog_team, count, INT),
    PLOG_MEMBER(plog_team, first, INT),
    PLOG_MEMBER(plog_team, slowest, INT),
    {"max_in_turn", PLOG_AS_BOOL, offsetof(struct plog_team, is_max_in_turn)},
    PLOG_MEMBER(plog_team, min, TIME),
    PLOG_MEMBER(plog_team, mean, FINE_TIME),
    PLOG_MEMBER(plog_team, max, TIME),
    PLOG_MEMBER(plog_team, elapsed, TIME),
    {"", 0, 0}};

/* Returns a table's key under "columns", or null if it keeps its rows in every version. */
static inline const char *plog_columns_key(enum plog_table_id table) {
    return table == PLOG_TABLE_EVENTS           ? "events"
           : table == PLOG_TABLE_TREE           ? "tree"
           : table == PLOG_TABLE_SECTION_EVENTS ? "section_events"
                                                : NULL;
}

static inline const char *plog_step_columns_key(enum plog_side side) {
    return side == PLOG_ON_HOST ? "per_step" : "gpu_per_step";
}

static inline struct plog_cell plog_metric_column_key(enum plog_metric metric) {
    struct plog_cell key;
    bool is_counter = plog_metric_is_counter((int)metric);
    (void)snprintf(key.text, sizeof key.text, "%s%.0d", plog_metric_info(is_counter ? METRIC_COUNTER : metric)->key,
                   is_counter ? (int)metric - METRIC_COUNTER + 1 : 0);
    return key;
}

static inline enum plog_cell_type plog_metric_cell_type(enum plog_metric metric) {
    return plog_metric_info(metric)->unit == PLOG_UNIT_SECONDS ? PLOG_AS_TIME : PLOG_AS_NUMBER;
}

#endif
