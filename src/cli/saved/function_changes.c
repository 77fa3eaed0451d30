#include "cli/saved/function_changes.h"

#include "profile/breakdown.h"
#include "profile/fields.h"

#include <math.h>
#include <stdlib.h>

static double size_of(const struct plog_function_change *change) {
    return fabs(change->self[PLOG_NEW] - change->self[PLOG_OLD]);
}

static int compare_sizes(const void *first, const void *second) {
    const struct plog_function_change *one = first, *other = second;
    int order = (size_of(one) < size_of(other)) - (size_of(one) > size_of(other));
    return order ? order : strcmp(one->name, other->name);
}

static bool add_function(struct plog_function_changes *changes, const struct plog_profile *profile, int run, int row) {
    struct plog_fields fields = plog_profile_fields(profile, PLOG_TABLE_FUNCTIONS, row);
    int id = fields.storage.failed ? -1 : plog_names_intern(&changes->names, fields.text[PLOG_FIELD_NAME]);
    plog_buffer_free(&fields.storage);
    if (id < 0 || !PLOG_RESERVE(changes->items, changes->capacity, id + 1))
        return false;
    struct plog_function_change *change = &changes->items[id];
    change->self[run] +=
        plog_profile_stat(profile, PLOG_TABLE_FUNCTIONS, row, (enum plog_metric)PLOG_FUNCTION_SELF).mean;
    change->time[run] +=
        plog_profile_stat(profile, PLOG_TABLE_FUNCTIONS, row, (enum plog_metric)PLOG_FUNCTION_TIME).mean;
    return true;
}

bool plog_compare_functions(struct plog_function_changes *changes, const struct plog_profile *const runs[PLOG_RUNS]) {
    const double standard_errors = 3;
    *changes = (struct plog_function_changes){0};
    for (int run = 0; run < PLOG_RUNS; run++)
        for (int row = 0; row < runs[run]->tables[PLOG_TABLE_FUNCTIONS].count; row++)
            if (!add_function(changes, runs[run], run, row))
                return false;
    changes->count = plog_names_count(&changes->names);
    for (int id = 0; id < changes->count; id++) {
        struct plog_function_change *change = &changes->items[id];
        double error = hypot(plog_profile_sampling_error(runs[PLOG_OLD], change->self[PLOG_OLD]),
                             plog_profile_sampling_error(runs[PLOG_NEW], change->self[PLOG_NEW]));
        change->name = plog_names_text(&changes->names, id);
        change->is_noise = size_of(change) <= standard_errors * error;
    }
    if (changes->count > 0)
        qsort(changes->items, (size_t)changes->count, sizeof *changes->items, compare_sizes);
    return true;
}

void plog_function_changes_free(struct plog_function_changes *changes) {
    free(changes->items);
    plog_names_free(&changes->names);
}
