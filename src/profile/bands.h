/* The time of a profile's costliest rows on each band of consecutive ranks. */
#ifndef PLOG_PROFILE_BANDS_H
#define PLOG_PROFILE_BANDS_H

#include "base/array.h"
#include "schema/metrics.h"

#include <stdint.h>

enum { PLOG_RANK_BANDS = 256, PLOG_BANDED_ROWS = 64 };

struct plog_banded_row {
    enum plog_table_id table;
    int row;
    double mean[PLOG_RANK_BANDS], max[PLOG_RANK_BANDS];
};

struct plog_bands {
    int ranks;               /* The bands cover the ranks from 0 up to this. */
    struct plog_buffer rows; /* An array of the structure above. */
};

static inline int plog_ranks_per_band(const struct plog_bands *bands) {
    return (bands->ranks - 1) / PLOG_RANK_BANDS + 1;
}

static inline int plog_band_count(const struct plog_bands *bands) {
    return (bands->ranks - 1) / plog_ranks_per_band(bands) + 1;
}

/* Returns null if there is no room. */
struct plog_banded_row *plog_bands_add(struct plog_bands *bands, enum plog_table_id table, int row);
const struct plog_banded_row *plog_bands_find(const struct plog_bands *bands, enum plog_table_id table, int row);

/* The rest fills the bands of a merged profile. A row's key is the same in every profile that has it. */
struct plog_profile;

/* Appends the keys and the times of a rank's own rows. */
void plog_bands_list_times(const struct plog_profile *own, struct plog_buffer *times);
double plog_bands_time_of(const struct plog_buffer *times, uint64_t key);
/* Adds the costliest rows with no time yet, and gives their keys. Returns their number. */
int plog_bands_choose(struct plog_profile *merged, int ranks, uint64_t keys[PLOG_BANDED_ROWS]);
/* Turns the sums that the caller has put in `mean` into means. */
void plog_bands_finish(struct plog_bands *bands);

#endif
