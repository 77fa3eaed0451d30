/* What a profile has figures of, and so what its viewers show. */
#include "profile/profile.h"

bool plog_profile_measured(const struct plog_profile *profile, enum plog_figure figure) {
    if (figure >= PLOG_FIGURE_MESSAGES && figure <= PLOG_FIGURE_REDUCTIONS &&
        profile->facts[PLOG_FACT_MPI_WRAPPERS].known)
        return true;
    if (figure == PLOG_FIGURE_COVERED || figure == PLOG_FIGURE_LOST)
        return profile->map.bin_seconds > 0;
    if (plog_figure_is_counter((int)figure))
        return profile->facts[PLOG_FACT_COUNTER + figure - PLOG_FIGURE_COUNTER].known;
    if (figure == PLOG_FIGURE_MEMORY_GROWTH || figure == PLOG_FIGURE_MEMORY_SHRINKAGE ||
        figure == PLOG_FIGURE_PEAK_MEMORY)
        return profile->tables[PLOG_TABLE_RUN].columns[PLOG_FIGURE_PEAK_MEMORY] != NULL;
    /* Empty messages and copies are counted too, by the figure before, and their bytes are a true zero. */
    if (figure == PLOG_FIGURE_BYTES || figure == PLOG_FIGURE_RECEIVED_BYTES || figure == PLOG_FIGURE_TO_GPU_BYTES ||
        figure == PLOG_FIGURE_TO_HOST_BYTES)
        figure--;
    return (int)figure >= PLOG_AMOUNTS || profile->tables[PLOG_TABLE_STAGES].columns[figure] ||
           profile->tables[PLOG_TABLE_EVENTS].columns[figure];
}

bool plog_profile_shows(const struct plog_profile *profile, enum plog_table_id table, enum plog_figure figure) {
    return plog_figure_is_in(figure, table) &&
           (!plog_figure_is_optional((int)figure) || plog_profile_measured(profile, figure));
}

const char *plog_profile_counter_name(const struct plog_profile *profile, int place) {
    return plog_profile_fact_text(profile, (enum plog_fact)(PLOG_FACT_COUNTER + place));
}

int plog_profile_counter_place(const struct plog_profile *profile, enum plog_counter_role role) {
    for (int place = 0; place < PLOG_MOST_COUNTERS; place++)
        if (profile->facts[PLOG_FACT_COUNTER + place].known &&
            plog_counter_role(plog_profile_counter_name(profile, place)) == role)
            return place;
    return -1;
}

bool plog_profile_has_counters(const struct plog_profile *profile) {
    bool any = false;
    for (int place = 0; place < PLOG_MOST_COUNTERS; place++)
        any |= profile->facts[PLOG_FACT_COUNTER + place].known;
    return any;
}

bool plog_profile_lacks_traffic(const struct plog_profile *profile) {
    const struct plog_table *events = &profile->tables[PLOG_TABLE_EVENTS];
    for (int row = 0; row < events->count; row++)
        if (events->rows[row].kind == PLOG_KIND_MESSAGE &&
            plog_profile_stat(profile, PLOG_TABLE_EVENTS, row, PLOG_FIGURE_QUANTITY).max > 0)
            return false;
    return profile->facts[PLOG_FACT_MPI].known && !plog_profile_measured(profile, PLOG_FIGURE_MESSAGES) &&
           !plog_profile_measured(profile, PLOG_FIGURE_RECEIVES);
}
