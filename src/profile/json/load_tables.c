#include "profile/fields.h"
#include "profile/json/format.h"
#include "profile/json/load.h"
#include "schema/kinds.h"
#include "schema/sections.h"

#include <stdio.h>
#include <string.h>

static struct plog_stat read_stat(struct plog_loading loading, const struct plog_item *item,
                                  enum plog_merge_rule merge) {
    struct plog_stat stat;
    if (loading.one_rank || loading.is_compact || merge != PLOG_MERGE_STATISTIC) {
        stat = plog_stat_of(plog_item_number(item), loading.profile->first_rank);
        stat.sum *= merge == PLOG_MERGE_MEAN ? loading.profile->ranks : 1;
        return stat;
    }
    stat.min = plog_member_number(item, "min");
    stat.max = plog_member_number(item, "max");
    stat.mean = plog_member_number(item, "mean");
    stat.sd = plog_member_number(item, "sd");
    stat.sum = plog_member_number(item, "sum");
    stat.min_rank = plog_member_whole(item, "min_rank", 0, PLOG_MAX_RANKS);
    stat.max_rank = plog_member_whole(item, "max_rank", 0, PLOG_MAX_RANKS);
    if (stat.min > stat.mean || stat.mean > stat.max)
        plog_item_fail(item, "should have its mean between its min and its max");
    return stat;
}

static bool is_optional(enum plog_table_id table, enum plog_metric metric) {
    return !plog_table_info(table)->columns && plog_metric_is_optional(metric);
}

static void load_metric(struct plog_loading loading, const struct plog_item *item, enum plog_table_id table, int row,
                        enum plog_metric metric) {
    struct plog_stat stat = read_stat(loading, item, plog_column_info(table, metric)->merge);
    /* An optional metric is in the file only if it was measured. Its column records that, so it is created even for
     * zeros. */
    struct plog_stat *column = row != PLOG_ABSENT && (stat.max > 0 || is_optional(table, metric))
                                   ? plog_profile_column(loading.profile, table, metric)
                                   : NULL;
    if (column)
        column[row] = stat;
}

/* Older profiles have no "counter_names", so their counters take the order in which the first row lists them. */
static void load_counters(struct plog_loading loading, const struct plog_item *counters, enum plog_table_id table,
                          int row) {
    for (struct plog_item counter = {0}; plog_item_next_member(counters, &counter);) {
        int place = 0;
        for (const char *name; place < PLOG_MAX_COUNTERS; place++)
            if (!*(name = plog_profile_counter_name(loading.profile, place)) || strcmp(name, counter.key) == 0)
                break;
        if (place == PLOG_MAX_COUNTERS) {
            plog_item_fail(&counter, "is one more than the %d counters that a profile can have", PLOG_MAX_COUNTERS);
            return;
        }
        plog_profile_set_text(loading.profile, (enum plog_metadata)(PLOG_METADATA_COUNTER + place), counter.key);
        load_metric(loading, &counter, table, row, (enum plog_metric)(METRIC_COUNTER + place));
    }
}

void plog_load_metrics(struct plog_loading loading, const struct plog_item *item, enum plog_table_id table, int row) {
    struct plog_columns columns = plog_table_columns(table);
    for (int at = 0; at < columns.count; at++) {
        enum plog_metric metric = columns.ids[at];
        bool is_counter = plog_json_is_counter(table, metric);
        if (!plog_json_has_metric(loading.one_rank, table, metric) || (is_counter && metric != METRIC_COUNTER))
            continue;
        const char *key = plog_json_metric_key(table, metric);
        struct plog_item member =
            is_optional(table, metric) ? plog_item_member(item, key) : plog_item_required(item, key);
        if (is_counter)
            load_counters(loading, &member, table, row);
        else if (member.value)
            load_metric(loading, &member, table, row, metric);
    }
}

/* Returns false if it is absent. */
static bool load_step_stat(struct plog_profile *profile, const struct plog_item *parent, const char *key,
                           enum plog_table_id table, int row, enum plog_side side) {
    struct plog_item item = plog_item_member(parent, key);
    struct plog_step_stat *column =
        item.value && row != PLOG_ABSENT ? plog_profile_step_column(profile, table, side) : NULL;
    if (!column)
        return false;
    struct plog_step_stat *stat = &column[row];
    stat->mean = plog_member_number(&item, "mean");
    stat->min = plog_member_number(&item, "min");
    stat->max = plog_member_number(&item, "max");
    stat->sd = plog_member_number(&item, "sd");
    stat->max_step = plog_member_number(&item, "max_step");
    stat->max_rank = plog_member_whole(&item, "max_rank", 0, PLOG_MAX_RANKS);
    if (stat->max == 0) {
        profile->stepping.first_step = stat->max_step;
        profile->stepping.first_rank = stat->max_rank;
    }
    return true;
}

static void load_steps(struct plog_loading loading, const struct plog_item *parent) {
    struct plog_profile *profile = loading.profile;
    struct plog_item steps = plog_item_required(parent, "steps");
    int run = plog_profile_run_row(profile);
    if (loading.one_rank)
        plog_profile_set(profile, PLOG_TABLE_RUN, run, METRIC_STEPS, plog_member_number(&steps, "count"));
    profile->stepping.first_rank = profile->first_rank;
    if (load_step_stat(profile, &steps, "time", PLOG_TABLE_RUN, run, PLOG_ON_HOST)) {
        struct plog_item ranks = plog_item_member(&steps, "ranks");
        profile->stepping.ranks = ranks.value ? plog_item_whole(&ranks, 1, profile->ranks) : profile->ranks;
        profile->stepping.steps = plog_profile_stat(profile, PLOG_TABLE_RUN, run, METRIC_STEPS).sum;
    }
    load_step_stat(profile, &steps, "gpu_time", PLOG_TABLE_RUN, run, PLOG_ON_DEVICE);
}

static struct plog_row new_row(struct plog_loading loading, const struct plog_item *item, int owner, const char *name) {
    struct plog_profile *profile = loading.profile;
    struct plog_row row = {.owner = owner,
                           .name = plog_profile_name(profile, name),
                           .detail = PLOG_ABSENT,
                           .ranks = 1,
                           .first_rank = plog_member_count_or(item, "first_rank", profile->first_rank),
                           .order = plog_member_count_or(item, "order", item->index)};
    if (!loading.one_rank)
        row.ranks = plog_member_whole(item, "ranks", 1, profile->ranks);
    return row;
}

static void load_team(struct plog_profile *profile, const struct plog_item *parent, enum plog_table_id table, int row) {
    struct plog_item item = plog_item_member(parent, "threads");
    bool may_have_one = table == PLOG_TABLE_EVENTS || table == PLOG_TABLE_REGIONS;
    struct plog_team *column =
        may_have_one && item.value && row != PLOG_ABSENT ? plog_profile_team_column(profile, table) : NULL;
    if (!column)
        return;
    struct plog_team *team = &column[row];
    team->count = plog_member_whole(&item, "count", 2, INT_MAX);
    team->min = plog_member_number(&item, "min");
    team->mean = plog_member_number(&item, "mean");
    team->max = plog_member_number(&item, "max");
    team->elapsed = plog_member_number(&item, "elapsed");
    team->rank = plog_member_whole(&item, "rank", 0, PLOG_MAX_RANKS);
    team->first = plog_member_whole(&item, "first_thread", 0, INT_MAX);
    team->slowest = plog_member_whole(&item, "max_thread", 0, INT_MAX);
    team->is_max_in_turn = plog_member_flag_or(&item, "max_in_turn", false);
}

static int add_row(struct plog_loading loading, const struct plog_item *item, enum plog_table_id table,
                   const struct plog_row *row) {
    int count = loading.profile->tables[table].count;
    int added = item->document->failed ? PLOG_ABSENT : plog_profile_insert(loading.profile, table, row);
    if (added != PLOG_ABSENT && added < count)
        plog_item_fail(item, "has the same name as an earlier one");
    plog_load_metrics(loading, item, table, added);
    load_team(loading.profile, item, table, added);
    plog_load_bands(loading.profile, item, table, added);
    return added;
}

/* An unknown kind, from a newer PLog, is read as plain computation. */
static PLogKind kind_of(const struct plog_item *item) {
    const char *key = plog_member_text(item, "kind");
    for (PLogKind kind = 0; plog_kind_info(kind); kind++)
        if (strcmp(plog_kind_info(kind)->key, key) == 0)
            return kind;
    return PLOG_KIND_COMPUTE;
}

static void load_events(struct plog_loading loading, const struct plog_item *parent, enum plog_table_id table,
                        int owner) {
    struct plog_profile *profile = loading.profile;
    struct plog_item events = (loading.is_compact ? plog_item_member : plog_item_required)(parent, "events");
    for (struct plog_item item = {0}; plog_item_next(&events, &item);) {
        struct plog_row event = new_row(loading, &item, owner, plog_member_text(&item, "name"));
        const char *class_name = plog_member_text(&item, "class");
        event.detail = *class_name ? plog_profile_name(profile, class_name) : PLOG_ABSENT;
        event.kind = kind_of(&item);
        event.flags = plog_member_flag_or(&item, "wrapped", false) ? PLOG_ROW_WRAPPED : 0;
        event.flags |= plog_member_flag_or(&item, "estimated", false) ? PLOG_ROW_ESTIMATED : 0;
        event.depth = plog_member_count_or(&item, "depth", 0);
        int row = add_row(loading, &item, table, &event);
        bool is_stepped = profile->stepping.ranks > 0 && (table == PLOG_TABLE_EVENTS || owner == PLOG_SECTION_LOOP);
        if (!load_step_stat(profile, &item, "per_step", table, row, PLOG_ON_HOST) && is_stepped && row != PLOG_ABSENT)
            profile->tables[table].rows[row].flags |= PLOG_ROW_STEPS_UNKNOWN;
        load_step_stat(profile, &item, "gpu_per_step", table, row, PLOG_ON_DEVICE);
    }
}

static void load_objects(struct plog_loading loading, const struct plog_item *stage, int owner) {
    struct plog_profile *profile = loading.profile;
    struct plog_item objects = plog_item_member(stage, "objects");
    for (struct plog_item item = {0}; plog_item_next(&objects, &item);) {
        struct plog_row objects_row = new_row(loading, &item, owner, plog_member_text(&item, "class"));
        int row = add_row(loading, &item, PLOG_TABLE_OBJECTS, &objects_row);
        /* Older profiles have no "first_rank", so all that can be inferred is whether rank 0 has the row. */
        if (row != PLOG_ABSENT && profile->ranks > 1 && !plog_item_member(&item, "first_rank").value)
            profile->tables[PLOG_TABLE_OBJECTS].rows[row].first_rank =
                plog_profile_stat(profile, PLOG_TABLE_OBJECTS, row, METRIC_CREATED_ON_RANK_0).max == 0 &&
                plog_profile_stat(profile, PLOG_TABLE_OBJECTS, row, METRIC_DESTROYED_ON_RANK_0).max == 0;
    }
}

static void load_stages(struct plog_loading loading, const struct plog_item *parent) {
    struct plog_item stages = plog_item_required(parent, "stages");
    for (struct plog_item item = {0}; plog_item_next(&stages, &item);) {
        struct plog_row stage = new_row(loading, &item, PLOG_ABSENT, plog_member_text(&item, "name"));
        stage.flags = plog_member_flag_or(&item, "visible", true) ? 0 : PLOG_ROW_INVISIBLE;
        int row = add_row(loading, &item, PLOG_TABLE_STAGES, &stage);
        load_events(loading, &item, PLOG_TABLE_EVENTS, row);
        load_objects(loading, &item, row);
    }
}

static unsigned stage_flags(const struct plog_profile *profile, const struct plog_item *item, const char *name) {
    if (!plog_member_flag_or(item, "is_stage", false))
        return 0;
    int stage = plog_profile_find(profile, PLOG_TABLE_STAGES, PLOG_ABSENT, name);
    return PLOG_ROW_STAGE | (stage == PLOG_ABSENT ? 0 : plog_profile_at(profile, PLOG_TABLE_STAGES, stage)->flags);
}

/* The tree is written depth first, so each path is a prefix of the previous path plus one name. */
static void load_tree(struct plog_loading loading, const struct plog_item *parent) {
    struct plog_profile *profile = loading.profile;
    struct plog_item tree = plog_item_required(parent, "tree");
    int rows[PLOG_LONGEST_PATH];
    int known = 0;
    for (struct plog_item item = {0}; plog_item_next(&tree, &item) && !profile->incomplete;) {
        struct plog_item path = plog_item_required(&item, "path");
        const char *name = NULL;
        int depth = 0;
        for (struct plog_item part = {0}; plog_item_next(&path, &part); name = plog_item_text(&part)) {
            depth = part.index;
            if (depth >= PLOG_LONGEST_PATH)
                plog_item_fail(&path, "is longer than %d", PLOG_LONGEST_PATH);
            else if (name && (depth > known ||
                              strcmp(name, plog_profile_row_name(profile, PLOG_TABLE_TREE, rows[depth - 1])) != 0))
                plog_item_fail(&path, "should come after the path of its parent");
        }
        if (!name)
            plog_item_fail(&path, "should not be empty");
        if (!name || item.document->failed)
            return;
        struct plog_row node = new_row(loading, &item, depth ? rows[depth - 1] : PLOG_ABSENT, name);
        node.flags = stage_flags(profile, &item, name);
        node.flags |= plog_member_flag_or(&item, "estimated", false) ? PLOG_ROW_ESTIMATED : 0;
        rows[depth] = add_row(loading, &item, PLOG_TABLE_TREE, &node);
        known = depth + 1;
    }
}

static void load_sections(struct plog_loading loading, const struct plog_item *parent) {
    struct plog_profile *profile = loading.profile;
    struct plog_item sections = plog_item_required(parent, "sections");
    for (struct plog_item item = {0}; plog_item_next(&sections, &item) && item.index < PLOG_SECTIONS;) {
        const char *name = plog_section_name((enum plog_section)item.index);
        if (strcmp(plog_member_text(&item, "name"), name) != 0)
            plog_item_fail(&item, "should be named \"%s\"", name);
        int row = plog_profile_row(profile, PLOG_TABLE_SECTIONS, PLOG_ABSENT, plog_profile_name(profile, name), 0);
        plog_load_metrics(loading, &item, PLOG_TABLE_SECTIONS, row);
        load_events(loading, &item, PLOG_TABLE_SECTION_EVENTS, row);
        struct plog_item kinds = plog_item_required(&item, "kinds");
        for (struct plog_item kind = {0}; plog_item_next(&kinds, &kind);) {
            struct plog_row kind_row = new_row(loading, &kind, row, plog_member_text(&kind, "kind"));
            kind_row.kind = kind_of(&kind);
            add_row(loading, &kind, PLOG_TABLE_SECTION_KINDS, &kind_row);
        }
    }
    if (profile->tables[PLOG_TABLE_SECTIONS].count != PLOG_SECTIONS)
        plog_item_fail(&sections, "should have all %d sections", PLOG_SECTIONS);
}

static int find_owner(struct plog_loading loading, const struct plog_item *item, enum plog_table_id table) {
    const struct plog_table_info *info = plog_table_info(table);
    if (!info->has_owner)
        return PLOG_ABSENT;
    struct plog_item name = plog_item_required(item, plog_json_owner_key(info->owner));
    int row =
        plog_profile_find(loading.profile, info->owner, find_owner(loading, item, info->owner), plog_item_text(&name));
    if (row == PLOG_ABSENT)
        plog_item_fail(&name, "is not in the profile");
    return row;
}

static void add_field(struct plog_buffer *text, const struct plog_item *field, const struct plog_field_info *info) {
    if (info->is_list)
        for (struct plog_item item = {0}; plog_item_next(field, &item);)
            plog_list_add(text, plog_item_text(&item));
    else if (field->value && info->is_number)
        plog_buffer_format(text, "%d", plog_item_whole(field, 0, INT_MAX));
    else if (field->value)
        plog_buffer_add_text(text, plog_item_text(field));
}

static void add_joined_name(struct plog_buffer *name, const struct plog_item *item,
                            const struct plog_field_info *infos) {
    struct plog_buffer texts[PLOG_MAX_FIELDS] = {{0}};
    const char *fields[PLOG_MAX_FIELDS] = {""};
    for (int at = 0; at < PLOG_MAX_FIELDS && plog_json_field_key(infos, at); at++) {
        struct plog_item field =
            (at == 0 ? plog_item_required : plog_item_member)(item, plog_json_field_key(infos, at));
        add_field(&texts[at], &field, &infos[at]);
        fields[at] = plog_buffer_text(&texts[at]);
    }
    if (infos[0].key)
        plog_fields_join(name, fields);
    else
        plog_buffer_add_text(name, fields[0]);
    for (int at = 0; at < PLOG_MAX_FIELDS; at++) {
        name->failed |= texts[at].failed;
        plog_buffer_free(&texts[at]);
    }
}

static int load_detail(struct plog_profile *profile, const struct plog_item *row, const struct plog_table_info *info) {
    struct plog_item item = plog_item_member(row, info->detail_key);
    struct plog_buffer detail = {0};
    if (!item.value)
        return PLOG_ABSENT;
    add_joined_name(&detail, &item, info->detail_fields);
    int name = plog_profile_name(profile, plog_buffer_text(&detail));
    profile->incomplete |= detail.failed;
    plog_buffer_free(&detail);
    return name;
}

/* A row's parent comes before it, and is given by its index. */
static void place_in_tree(const struct plog_profile *profile, const struct plog_item *item, enum plog_table_id table,
                          struct plog_row *row) {
    struct plog_item parent = plog_item_member(item, "parent");
    row->flags = stage_flags(profile, item, plog_profile_text(profile, row->name));
    int owner = parent.value ? plog_item_whole(&parent, 0, INT_MAX) : PLOG_ABSENT;
    if (owner >= profile->tables[table].count)
        plog_item_fail(&parent, "should be the index of an earlier row");
    if (owner == PLOG_ABSENT || item->document->failed)
        return;
    row->owner = owner;
    row->depth = plog_profile_at(profile, table, owner)->depth + 1;
    if (row->depth >= PLOG_LONGEST_PATH)
        plog_item_fail(item, "is deeper than %d", PLOG_LONGEST_PATH);
}

static void load_declared(struct plog_loading loading, const struct plog_item *parent, enum plog_table_id table) {
    struct plog_profile *profile = loading.profile;
    const struct plog_table_info *info = plog_table_info(table);
    struct plog_item rows = plog_item_member(parent, info->key);
    if (info->is_record && rows.value) {
        const struct plog_row record = {PLOG_ABSENT, plog_profile_name(profile, info->key), PLOG_ABSENT,
                                        .ranks = profile->ranks, .first_rank = profile->first_rank};
        plog_load_metrics(loading, &rows, table, plog_profile_insert(profile, table, &record));
    }
    for (struct plog_item item = {0}; !info->is_record && plog_item_next(&rows, &item);) {
        struct plog_buffer name = {0};
        bool is_tree = plog_table_is_tree(table);
        add_joined_name(&name, &item, info->fields);
        profile->incomplete |= name.failed;
        struct plog_row row =
            new_row(loading, &item, is_tree ? PLOG_ABSENT : find_owner(loading, &item, table), plog_buffer_text(&name));
        if (info->detail_key)
            row.detail = load_detail(profile, &item, info);
        if (is_tree)
            place_in_tree(profile, &item, table, &row);
        add_row(loading, &item, table, &row);
        plog_buffer_free(&name);
    }
}

void plog_load_tables(struct plog_loading loading, const struct plog_item *parent) {
    load_steps(loading, parent);
    load_stages(loading, parent);
    if (!loading.is_compact)
        load_tree(loading, parent);
    load_sections(loading, parent);
    if (loading.is_compact) {
        struct plog_item columns = plog_item_required(parent, "columns");
        plog_load_columns(loading.profile, &columns);
    }
    for (enum plog_table_id table = PLOG_FIRST_DECLARED_TABLE; plog_table_info(table); table++)
        load_declared(loading, parent, table);
}
