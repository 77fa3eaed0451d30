#include "profile/pack.h"

#include "base/pages.h"

/* Changes with the layout, so that ranks on different builds of PLog refuse each other's bytes. */
static const uint64_t layout = (uint64_t)PLOG_VERSION_MAJOR << 56 | (uint64_t)PLOG_VERSION_MINOR << 48 |
                               (uint64_t)PLOG_TABLES << 40 | (uint64_t)PLOG_FIGURES << 32 | PLOG_FACTS << 16 |
                               sizeof(struct plog_row);

/* One rank's statistic follows from its value, which is a sixth of the size. */
static void pack_column(const struct plog_profile *profile, enum plog_table_id table, enum plog_figure figure,
                        struct plog_buffer *packed) {
    for (int row = 0; row < profile->tables[table].count; row++) {
        struct plog_stat stat = plog_profile_stat(profile, table, row, figure);
        if (profile->ranks == 1)
            PLOG_PACK(packed, stat.sum);
        else
            PLOG_PACK(packed, stat);
    }
}

static void unpack_column(struct plog_profile *profile, enum plog_table_id table, enum plog_figure figure,
                          struct plog_reader *reader) {
    struct plog_stat *column = plog_profile_column(profile, table, figure);
    reader->failed |= !column;
    for (int row = 0; column && row < profile->tables[table].count; row++) {
        if (profile->ranks == 1) {
            double value;
            PLOG_UNPACK(reader, value);
            column[row] = plog_stat_of(value, profile->first_rank);
        } else {
            PLOG_UNPACK(reader, column[row]);
        }
    }
}

void plog_profile_pack(const struct plog_profile *profile, struct plog_buffer *packed) {
    int name_count = plog_names_count(&profile->names);
    PLOG_PACK(packed, layout);
    PLOG_PACK(packed, profile->ranks);
    PLOG_PACK(packed, profile->first_rank);
    PLOG_PACK(packed, profile->incomplete);
    PLOG_PACK(packed, profile->facts);
    PLOG_PACK(packed, profile->stepping);
    PLOG_PACK(packed, name_count);
    for (int name = 0; name < name_count; name++)
        plog_buffer_add_word(packed, plog_profile_text(profile, name));
    for (enum plog_table_id table_id = 0; table_id < PLOG_TABLES; table_id++) {
        const struct plog_table *table = &profile->tables[table_id];
        PLOG_PACK(packed, table->count);
        plog_buffer_add(packed, table->rows, (size_t)table->count * sizeof *table->rows);
        for (enum plog_figure figure = 0; figure < PLOG_FIGURES; figure++) {
            bool present = table->columns[figure] != NULL;
            PLOG_PACK(packed, present);
            if (present)
                pack_column(profile, table_id, figure, packed);
        }
        for (int side = 0; side < PLOG_SIDES; side++) {
            int step_rows = table->step_capacity[side] < table->count ? table->step_capacity[side] : table->count;
            PLOG_PACK(packed, step_rows);
            plog_buffer_add(packed, table->steps[side], (size_t)step_rows * sizeof(struct plog_step_stat));
        }
    }
    plog_sample_pack(&profile->sample, packed);
    plog_map_pack(&profile->map, packed);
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
    for (enum plog_figure figure = 0; figure < PLOG_FIGURES; figure++) {
        bool present;
        PLOG_UNPACK(reader, present);
        if (present)
            unpack_column(profile, table, figure, reader);
    }
    for (enum plog_side side = 0; side < PLOG_SIDES; side++) {
        int step_rows;
        PLOG_UNPACK(reader, step_rows);
        struct plog_step_stat *steps = step_rows > 0 ? plog_profile_step_column(profile, table, side) : NULL;
        reader->failed |= step_rows > 0 && !steps;
        if (steps)
            plog_reader_take(reader, steps, (size_t)step_rows * sizeof *steps);
    }
}

bool plog_profile_unpack(struct plog_profile *profile, const struct plog_buffer *packed) {
    struct plog_reader reader = plog_reader_of(packed);
    uint64_t sender_layout;
    int name_count;
    plog_profile_init(profile, 0);
    PLOG_UNPACK(&reader, sender_layout);
    reader.failed |= sender_layout != layout;
    PLOG_UNPACK(&reader, profile->ranks);
    PLOG_UNPACK(&reader, profile->first_rank);
    PLOG_UNPACK(&reader, profile->incomplete);
    PLOG_UNPACK(&reader, profile->facts);
    PLOG_UNPACK(&reader, profile->stepping);
    PLOG_UNPACK(&reader, name_count);
    plog_names_expect(&profile->names, name_count);
    for (int name = 0; name < name_count && !reader.failed; name++) {
        int added = plog_profile_name(profile, plog_reader_word(&reader));
        reader.failed |= added != name;
    }
    for (enum plog_table_id table = 0; table < PLOG_TABLES; table++)
        unpack_table(profile, table, &reader);
    plog_sample_unpack(&profile->sample, &reader);
    plog_map_unpack(&profile->map, &reader);
    return !reader.failed;
}
