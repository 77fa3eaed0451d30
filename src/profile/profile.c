#include "profile/profile.h"

#include "base/array.h"
#include "base/pages.h"
#include "base/text.h"

#include <stdlib.h>

enum { MIN_PLACES = 16 };

void plog_profile_init(struct plog_profile *profile, int rank) {
    memset(profile, 0, sizeof *profile);
    profile->ranks = 1;
    profile->first_rank = rank;
}

void plog_profile_free(struct plog_profile *profile) {
    for (struct plog_table *table = profile->tables; table < profile->tables + PLOG_TABLES; table++) {
        free(table->rows);
        free(table->index);
        free(table->teams);
        for (int side = 0; side < PLOG_SIDES; side++)
            free(table->steps[side]);
        for (int metric = 0; metric < PLOG_METRICS; metric++)
            free(table->columns[metric]);
    }
    plog_step_history_free(&profile->history);
    plog_buffer_free(&profile->bands.rows);
    plog_map_free(&profile->map);
    plog_activity_free(&profile->activity);
    free(profile->traffic.cells);
    plog_names_free(&profile->names);
    plog_profile_init(profile, 0);
}

static int fail(struct plog_profile *profile) {
    profile->incomplete = true;
    return PLOG_ABSENT;
}

int plog_profile_name(struct plog_profile *profile, const char *text) {
    int name = plog_names_intern(&profile->names, text);
    return name < 0 ? fail(profile) : name;
}

int plog_profile_repaired_name(struct plog_profile *profile, const char *text) {
    struct plog_buffer repaired = {0};
    plog_text_add_repaired(&repaired, text);
    int name = repaired.failed ? fail(profile) : plog_profile_name(profile, plog_buffer_text(&repaired));
    plog_buffer_free(&repaired);
    return name;
}

/* Returns the hash slot of the row with this key, or the empty slot where it belongs. Name ids mostly arrive in order,
 * so consecutive ones are hashed to one cache line. The probe stride skips such a run, and is odd so that it reaches
 * every slot. */
static int *place_of(const struct plog_table *table, const struct plog_row *key) {
    enum { RUN = PLOG_CACHE_LINE / sizeof(int), STRIDE = RUN + 1 };
    uint32_t name = (uint32_t)key->name;
    for (uint32_t at = (uint32_t)plog_hash_pair((uint32_t)key->owner, name / RUN) + name % RUN;; at += STRIDE) {
        int *place = &table->index[at & table->index_mask];
        const struct plog_row *row = *place ? &table->rows[*place - 1] : NULL;
        if (!row || plog_rows_share_a_key(row, key))
            return place;
    }
}

static bool make_room(struct plog_table *table, int count) {
    if (!PLOG_RESERVE(table->rows, table->capacity, count))
        return false;
    if ((uint32_t)count <= table->index_mask / 2)
        return true;
    size_t places = MIN_PLACES;
    while (places / 2 <= (size_t)count)
        places *= 2;
    int *index = plog_allocate_dense(places, sizeof *index);
    if (!index)
        return false;
    free(table->index);
    table->index = index;
    table->index_mask = (uint32_t)(places - 1);
    for (int row = 0; row < table->count; row++)
        *place_of(table, &table->rows[row]) = row + 1;
    return true;
}

void plog_profile_expect(struct plog_profile *profile, enum plog_table_id table, int rows) {
    if (rows > 0)
        (void)make_room(&profile->tables[table], rows);
}

bool plog_profile_index(struct plog_profile *profile) {
    PLOG_EACH_TABLE (table)
        if (profile->tables[table].count > 0 && !make_room(&profile->tables[table], profile->tables[table].count))
            return false;
    return true;
}

int plog_profile_insert(struct plog_profile *profile, enum plog_table_id table_id, const struct plog_row *row) {
    struct plog_table *table = &profile->tables[table_id];
    if (row->name == PLOG_ABSENT || !make_room(table, table->count + 1))
        return fail(profile);
    int *place = place_of(table, row);
    if (!*place) {
        table->rows[table->count++] = *row;
        *place = table->count;
    }
    return *place - 1;
}

int plog_profile_row(struct plog_profile *profile, enum plog_table_id table, int owner, int name, unsigned flags) {
    struct plog_row row = {.owner = owner,
                           .name = name,
                           .detail = PLOG_ABSENT,
                           .flags = flags,
                           .ranks = 1,
                           .first_rank = profile->first_rank,
                           .order = profile->tables[table].count};
    return plog_profile_insert(profile, table, &row);
}

int plog_profile_run_row(struct plog_profile *profile) {
    return plog_profile_row(profile, PLOG_TABLE_RUN, PLOG_ABSENT, plog_profile_name(profile, "run"), 0);
}

void plog_profile_set_text(struct plog_profile *profile, enum plog_metadata field, const char *text) {
    int name = text && *text ? plog_profile_repaired_name(profile, text) : PLOG_ABSENT;
    if (name != PLOG_ABSENT)
        profile->metadata[field] = (struct plog_metadata_value){true, name, 0};
}

void plog_profile_set_note(struct plog_profile *profile, const char *key, const char *value) {
    int row = plog_profile_row(profile, PLOG_TABLE_NOTES, PLOG_ABSENT, plog_profile_repaired_name(profile, key), 0);
    if (row != PLOG_ABSENT)
        profile->tables[PLOG_TABLE_NOTES].rows[row].detail = plog_profile_repaired_name(profile, value);
}

void plog_profile_set_number(struct plog_profile *profile, enum plog_metadata field, double number) {
    profile->metadata[field] = (struct plog_metadata_value){true, PLOG_ABSENT, number};
}

int plog_profile_find(const struct plog_profile *profile, enum plog_table_id table, int owner, const char *name) {
    const struct plog_name *known = plog_names_find(&profile->names, name);
    if (!known || !profile->tables[table].index)
        return PLOG_ABSENT;
    return *place_of(&profile->tables[table], &(struct plog_row){.owner = owner, .name = known->id}) - 1;
}

const char *plog_profile_text(const struct plog_profile *profile, int name) {
    return name == PLOG_ABSENT ? "" : plog_names_text(&profile->names, name);
}

const char *plog_profile_metadata_text(const struct plog_profile *profile, enum plog_metadata field) {
    return profile->metadata[field].known ? plog_profile_text(profile, profile->metadata[field].text) : "";
}
