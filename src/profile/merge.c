#include "profile/merge.h"

#include <stdlib.h>

/* Maps the names and rows of `from` to those of `into`. */
struct matching {
    struct plog_profile *into;
    const struct plog_profile *from;
    bool same_rank;
    int *names; /* The id in `into` plus one, or 0 if not looked up yet. */
    int *rows[PLOG_TABLES];
};

static int *new_numbers(int count) {
    return calloc((size_t)count + 1, sizeof(int));
}

/* Names are copied only as rows need them: each rank's host and command would otherwise pile up on rank 0. */
static int match_name(const struct matching *matching, int name) {
    if (name == PLOG_ABSENT)
        return PLOG_ABSENT;
    if (!matching->names[name]) {
        const char *text = plog_profile_text(matching->from, name);
        /* Most ranks have the same names in the same order. */
        bool is_in_place = name < plog_names_count(&matching->into->names) &&
                           strcmp(plog_profile_text(matching->into, name), text) == 0;
        matching->names[name] = (is_in_place ? name : plog_profile_name(matching->into, text)) + 1;
    }
    return matching->names[name] - 1;
}

static int match_row(const struct matching *matching, enum plog_table_id table, int number) {
    struct plog_row row = matching->from->tables[table].rows[number];
    const struct plog_table_info *info = plog_table_info(table);
    if (info->has_owner && row.owner != PLOG_ABSENT) {
        row.owner = matching->rows[info->owner][row.owner];
        if (row.owner == PLOG_ABSENT)
            return PLOG_ABSENT;
    }
    int detail = row.detail;
    row.name = match_name(matching, row.name);
    row.detail = PLOG_ABSENT;
    int old_count = matching->into->tables[table].count;
    if (matching->same_rank && table == PLOG_TABLE_TREE)
        row.order = old_count;
    /* Most ranks also have the same rows in the same order. */
    bool is_in_place =
        number < old_count && plog_rows_share_a_key(plog_profile_at(matching->into, table, number), &row);
    int match = is_in_place ? number : plog_profile_insert(matching->into, table, &row);
    if (match == PLOG_ABSENT)
        return PLOG_ABSENT;
    struct plog_row *kept = &matching->into->tables[table].rows[match];
    kept->flags |= row.flags;
    if (match < old_count && !matching->same_rank)
        kept->ranks += row.ranks;
    if (kept->detail == PLOG_ABSENT)
        kept->detail = match_name(matching, detail);
    if (row.depth < kept->depth)
        kept->depth = row.depth;
    if (kept->kind == PLOG_KIND_COMPUTE)
        kept->kind = row.kind;
    return match;
}

static void join_threads(const struct matching *matching, enum plog_table_id table, enum plog_metric metric,
                         const int *sources) {
    struct plog_profile *into = matching->into;
    for (int row = 0; matching->from->tables[table].columns[metric] && row < into->tables[table].count; row++)
        plog_profile_set(
            into, table, row, metric,
            plog_metric_join_threads(metric, plog_profile_stat(into, table, row, metric).sum,
                                     plog_profile_stat(matching->from, table, sources[row] - 1, metric).sum));
}

static void join_steps(const struct matching *matching, enum plog_table_id table, enum plog_side side,
                       const int *sources) {
    struct plog_profile *into = matching->into;
    if (!matching->from->tables[table].steps[side] && !into->tables[table].steps[side])
        return;
    struct plog_step_stat *column = plog_profile_step_column(into, table, side);
    for (int row = 0; column && row < into->tables[table].count; row++) {
        struct plog_step_stat own, other;
        plog_profile_steps_on(into, table, row, side, &own);
        plog_profile_steps_on(matching->from, table, sources[row] - 1, side, &other);
        column[row] = plog_step_stat_merge(own, into->stepping, other, matching->from->stepping);
    }
}

static void join_teams(const struct matching *matching, enum plog_table_id table) {
    const struct plog_table *from = &matching->from->tables[table];
    struct plog_team *column = from->teams ? plog_profile_team_column(matching->into, table) : NULL;
    for (int row = 0; column && row < from->count && row < from->team_capacity; row++)
        if (matching->rows[table][row] != PLOG_ABSENT)
            (matching->same_rank ? plog_team_pool : plog_team_merge)(&column[matching->rows[table][row]],
                                                                     &from->teams[row]);
}

static void join_metadata(const struct matching *matching) {
    for (enum plog_metadata field = 0; field < PLOG_METADATA_FIELDS; field++)
        if (!plog_metadata_info(field)->key && !matching->into->metadata[field].known)
            plog_profile_set_text(matching->into, field, plog_profile_metadata_text(matching->from, field));
}

/* Ranks that initialized PLog before MPI read their own options, so the same column may hold different counters. */
static bool is_another_counter(const struct matching *matching, int metric) {
    return plog_metric_is_counter(metric) &&
           strcmp(plog_profile_counter_name(matching->into, metric - METRIC_COUNTER),
                  plog_profile_counter_name(matching->from, metric - METRIC_COUNTER)) != 0;
}

static void join_ranks(const struct matching *matching, enum plog_table_id table, enum plog_metric metric,
                       const int *sources) {
    struct plog_profile *into = matching->into;
    const struct plog_profile *from = matching->from;
    if (!from->tables[table].columns[metric] && !into->tables[table].columns[metric])
        return;
    struct plog_stat *column = plog_profile_column(into, table, metric);
    bool foreign = !plog_table_info(table)->columns && is_another_counter(matching, (int)metric);
    for (int row = 0; column && row < into->tables[table].count; row++)
        column[row] = plog_stat_merge(plog_profile_stat(into, table, row, metric), into->ranks,
                                      plog_profile_stat(from, table, foreign ? PLOG_ABSENT : sources[row] - 1, metric),
                                      from->ranks);
}

static void join_stepping(struct plog_stepping *into, const struct plog_stepping *from) {
    if (into->ranks == 0) {
        *into = *from;
        return;
    }
    into->steps += from->steps;
    into->ranks += from->ranks;
}

static void join_columns(const struct matching *matching, enum plog_table_id table) {
    struct plog_profile *into = matching->into;
    const struct plog_table *from = &matching->from->tables[table];
    /* For each row of `into`, its row in `from` plus one. */
    int *sources = new_numbers(into->tables[table].count);
    into->incomplete |= !sources;
    for (int row = 0; sources && row < from->count; row++)
        if (matching->rows[table][row] != PLOG_ABSENT)
            sources[matching->rows[table][row]] = row + 1;
    for (enum plog_metric metric = 0; sources && metric < PLOG_METRICS; metric++)
        (matching->same_rank ? join_threads : join_ranks)(matching, table, metric, sources);
    for (enum plog_side side = 0; sources && side < PLOG_SIDES; side++)
        join_steps(matching, table, side, sources);
    free(sources);
}

static void merge(struct plog_profile *into, const struct plog_profile *from, bool same_rank) {
    struct matching matching = {into, from, same_rank, new_numbers(plog_names_count(&from->names)), {0}};
    bool ready = matching.names != NULL;
    PLOG_EACH_TABLE (table) {
        matching.rows[table] = new_numbers(from->tables[table].count);
        ready = ready && matching.rows[table];
    }
    if (ready) {
        join_metadata(&matching);
        PLOG_EACH_TABLE (table) {
            for (int row = 0; row < from->tables[table].count; row++)
                matching.rows[table][row] = match_row(&matching, table, row);
            join_columns(&matching, table);
            join_teams(&matching, table);
        }
        into->incomplete |= !plog_step_history_merge(&into->history, &from->history, matching.rows) ||
                            !plog_map_merge(&into->map, &from->map) ||
                            !plog_activity_merge(&into->activity, &from->activity) ||
                            !plog_traffic_merge(&into->traffic, &from->traffic);
        join_stepping(&into->stepping, &from->stepping);
        into->ranks += same_rank ? 0 : from->ranks;
    }
    into->incomplete |= !ready || from->incomplete;
    into->unfinished |= from->unfinished;
    free(matching.names);
    PLOG_EACH_TABLE (table)
        free(matching.rows[table]);
}

void plog_profile_merge(struct plog_profile *into, const struct plog_profile *from) {
    merge(into, from, false);
}

void plog_profile_join_thread(struct plog_profile *into, const struct plog_profile *from) {
    merge(into, from, true);
}
