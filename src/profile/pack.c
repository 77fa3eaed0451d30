#include "profile/pack.h"

#include "base/pages.h"

/* Returns a signature of the packed layout, so that ranks with different builds of PLog reject each other's data. */
static uint64_t layout(void) {
    uint64_t tables = 0;
    while (plog_table_info((enum plog_table_id)tables))
        tables++;
    return (uint64_t)PLOG_VERSION_MAJOR << 56 | (uint64_t)PLOG_VERSION_MINOR << 48 | tables << 40 |
           (uint64_t)PLOG_METRICS << 24 | PLOG_METADATA_FIELDS << 12 | sizeof(struct plog_row);
}

static size_t item_size(const struct plog_table *table, enum plog_metric metric) {
    return table->has_statistics[metric] ? sizeof(struct plog_stat) : sizeof(double);
}

/* Rows past a column's end are zero. */
static void pack_column(const struct plog_table *table, const void *column, int capacity, size_t size,
                        struct plog_buffer *packed) {
    int rows = capacity < table->count ? capacity : table->count;
    PLOG_PACK(packed, rows);
    plog_buffer_add(packed, column, (size_t)rows * size);
}

static void take_column(struct plog_reader *reader, void *column, int rows, size_t size) {
    reader->failed |= !column;
    if (column)
        plog_reader_take(reader, column, (size_t)rows * size);
}

void plog_profile_pack(const struct plog_profile *profile, struct plog_buffer *packed) {
    int name_count = plog_names_count(&profile->names);
    const uint64_t own_layout = layout();
    PLOG_PACK(packed, own_layout);
    PLOG_PACK(packed, profile->ranks);
    PLOG_PACK(packed, profile->first_rank);
    PLOG_PACK(packed, profile->incomplete);
    PLOG_PACK(packed, profile->unfinished);
    PLOG_PACK(packed, profile->metadata);
    PLOG_PACK(packed, profile->stepping);
    PLOG_PACK(packed, name_count);
    for (int name = 0; name < name_count; name++)
        plog_buffer_add_word(packed, plog_profile_text(profile, name));
    PLOG_EACH_TABLE (table_id) {
        const struct plog_table *table = &profile->tables[table_id];
        PLOG_PACK(packed, table->count);
        plog_buffer_add(packed, table->rows, (size_t)table->count * sizeof *table->rows);
        PLOG_PACK(packed, table->has_statistics);
        for (enum plog_metric metric = 0; metric < PLOG_METRICS; metric++)
            pack_column(table, table->columns[metric], table->column_capacity[metric], item_size(table, metric),
                        packed);
        for (int side = 0; side < PLOG_SIDES; side++)
            pack_column(table, table->steps[side], table->step_capacity[side], sizeof(struct plog_step_stat), packed);
        pack_column(table, table->teams, table->team_capacity, sizeof(struct plog_team), packed);
    }
    plog_step_history_pack(&profile->history, packed);
    plog_map_pack(&profile->map, packed);
    plog_activity_pack(&profile->activity, packed);
    plog_traffic_pack(&profile->traffic, packed);
}

static void unpack_table(struct plog_profile *profile, enum plog_table_id table, struct plog_reader *reader) {
    int count;
    PLOG_UNPACK(reader, count);
    struct plog_table *rows = &profile->tables[table];
    rows->rows = count > 0 ? plog_allocate_dense((size_t)count, sizeof *rows->rows) : NULL;
    reader->failed |= count > 0 && !rows->rows;
    if (rows->rows) {
        rows->count = rows->capacity = count;
        plog_reader_take(reader, rows->rows, (size_t)count * sizeof *rows->rows);
    }
    PLOG_UNPACK(reader, rows->has_statistics);
    for (enum plog_metric metric = 0; metric < PLOG_METRICS; metric++) {
        PLOG_UNPACK(reader, count);
        if (count > 0 && rows->has_statistics[metric])
            take_column(reader, plog_profile_column(profile, table, metric), count, sizeof(struct plog_stat));
        else if (count > 0)
            take_column(reader, plog_profile_values(profile, table, metric), count, sizeof(double));
    }
    for (enum plog_side side = 0; side < PLOG_SIDES; side++) {
        PLOG_UNPACK(reader, count);
        if (count > 0)
            take_column(reader, plog_profile_step_column(profile, table, side), count, sizeof(struct plog_step_stat));
    }
    PLOG_UNPACK(reader, count);
    if (count > 0)
        take_column(reader, plog_profile_team_column(profile, table), count, sizeof(struct plog_team));
}

bool plog_profile_unpack(struct plog_profile *profile, const struct plog_buffer *packed) {
    struct plog_reader reader = plog_reader_of(packed);
    uint64_t sender_layout;
    int name_count;
    plog_profile_init(profile, 0);
    PLOG_UNPACK(&reader, sender_layout);
    reader.failed |= sender_layout != layout();
    PLOG_UNPACK(&reader, profile->ranks);
    PLOG_UNPACK(&reader, profile->first_rank);
    PLOG_UNPACK(&reader, profile->incomplete);
    PLOG_UNPACK(&reader, profile->unfinished);
    PLOG_UNPACK(&reader, profile->metadata);
    PLOG_UNPACK(&reader, profile->stepping);
    PLOG_UNPACK(&reader, name_count);
    plog_names_expect(&profile->names, name_count);
    for (int name = 0; name < name_count && !reader.failed; name++) {
        int added = plog_profile_name(profile, plog_reader_word(&reader));
        reader.failed |= added != name;
    }
    PLOG_EACH_TABLE (table)
        unpack_table(profile, table, &reader);
    plog_step_history_unpack(&profile->history, &reader);
    plog_map_unpack(&profile->map, &reader);
    plog_activity_unpack(&profile->activity, &reader);
    plog_traffic_unpack(&profile->traffic, &reader);
    return !reader.failed;
}
