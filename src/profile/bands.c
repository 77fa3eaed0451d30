#include "profile/bands.h"

#include "profile/profile.h"

#include <math.h>

static const struct {
    enum plog_table_id table;
    int rows;
} shares[] = {{PLOG_TABLE_STAGES, 8}, {PLOG_TABLE_EVENTS, 32}, {PLOG_TABLE_FUNCTIONS, 12}, {PLOG_TABLE_SITES, 12}};

struct keyed_time {
    uint64_t key;
    double seconds;
};

struct plog_banded_row *plog_bands_add(struct plog_bands *bands, enum plog_table_id table, int row) {
    struct plog_banded_row *added =
        bands->rows.size < PLOG_BANDED_ROWS * sizeof *added ? plog_buffer_extend(&bands->rows, sizeof *added) : NULL;
    if (added)
        *added = (struct plog_banded_row){.table = table, .row = row};
    return added;
}

const struct plog_banded_row *plog_bands_find(const struct plog_bands *bands, enum plog_table_id table, int row) {
    PLOG_EACH (struct plog_banded_row, banded, bands->rows)
        if (banded->table == table && banded->row == row)
            return banded;
    return NULL;
}

static uint64_t key_of(const struct plog_profile *profile, enum plog_table_id table, int row) {
    const char *name = plog_profile_row_name(profile, table, row);
    int owner = plog_profile_at(profile, table, row)->owner;
    return plog_hash_pair(table == PLOG_TABLE_EVENTS ? key_of(profile, PLOG_TABLE_STAGES, owner) : table,
                          plog_hash_bytes(name, strlen(name)));
}

static double time_of(const struct plog_profile *profile, enum plog_table_id table, int row) {
    return plog_profile_stat(profile, table, row, plog_table_time_column(table)).max;
}

void plog_bands_list_times(const struct plog_profile *own, struct plog_buffer *times) {
    for (int at = 0; at < PLOG_COUNT_OF(shares); at++)
        for (int row = 0; row < own->tables[shares[at].table].count; row++) {
            struct keyed_time time = {key_of(own, shares[at].table, row), time_of(own, shares[at].table, row)};
            PLOG_PACK(times, time);
        }
}

double plog_bands_time_of(const struct plog_buffer *times, uint64_t key) {
    PLOG_EACH (struct keyed_time, time, *times)
        if (time->key == key)
            return time->seconds;
    return 0;
}

/* Rows are chosen by their slowest rank, since those are the ones whose spread matters. */
static int costliest_left(const struct plog_profile *merged, enum plog_table_id table) {
    int best = PLOG_ABSENT;
    double most = 0;
    for (int row = 0; row < merged->tables[table].count; row++)
        if (time_of(merged, table, row) > most && !plog_bands_find(&merged->bands, table, row))
            most = time_of(merged, table, best = row);
    return best;
}

int plog_bands_choose(struct plog_profile *merged, int ranks, uint64_t keys[PLOG_BANDED_ROWS]) {
    int count = 0;
    merged->bands.ranks = ranks;
    for (int at = 0; at < PLOG_COUNT_OF(shares); at++)
        for (int left = shares[at].rows, row; left > 0 && (row = costliest_left(merged, shares[at].table)) >= 0; left--)
            if (plog_bands_add(&merged->bands, shares[at].table, row))
                keys[count++] = key_of(merged, shares[at].table, row);
    merged->incomplete |= merged->bands.rows.failed;
    return count;
}

/* Whole nanoseconds have fewer digits, and do not depend on the order of the sums. */
static double rounded(double seconds) {
    return round(fmin(seconds, 1e290) * 1e9) / 1e9;
}

void plog_bands_finish(struct plog_bands *bands) {
    int width = plog_ranks_per_band(bands);
    PLOG_EACH (struct plog_banded_row, banded, bands->rows)
        for (int band = 0; band < plog_band_count(bands); band++) {
            banded->mean[band] = rounded(banded->mean[band] / fmin(width, bands->ranks - band * width));
            banded->max[band] = rounded(banded->max[band]);
        }
}
