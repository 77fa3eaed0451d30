/* Copies the spans, and the values of fields, from the recorder into a profile. */
#include "event/pairs.h"
#include "capture/capture.h"
#include "event/events.h"
#include "stage/stages.h"

static int row_of(struct plog_profile *profile, enum plog_table_id table, int owner, const struct plog_registry *names,
                  int id) {
    int row =
        plog_profile_row(profile, table, owner, plog_profile_name(profile, plog_registry_name_locked(names, id)), 0);
    if (row != PLOG_ABSENT)
        profile->tables[table].rows[row].order = id;
    return row;
}

void plog_capture_pairs(struct plog_profile *profile, int64_t reading) {
    for (const struct plog_pair *pair = NULL; (pair = plog_pair_next(pair));) {
        double spans = plog_pair_spans(pair, false, reading);
        int stage = spans > 0 || pair->has_field
                        ? row_of(profile, PLOG_TABLE_STAGES, PLOG_ABSENT, &plog_stages, pair->stage)
                        : PLOG_ABSENT;
        int event = stage == PLOG_ABSENT ? stage : row_of(profile, PLOG_TABLE_EVENTS, stage, &plog_events, pair->event);
        if (event == PLOG_ABSENT)
            continue;
        struct plog_row *row = &profile->tables[PLOG_TABLE_EVENTS].rows[event];
        plog_capture_describe_event(profile, row, pair->event);
        row->flags |= spans > 0 ? PLOG_ROW_STEPS_UNKNOWN : 0;
        plog_profile_add(profile, PLOG_TABLE_EVENTS, event, METRIC_COUNT, spans);
        plog_profile_add(profile, PLOG_TABLE_EVENTS, event, METRIC_TIME, plog_pair_spans(pair, true, reading));
        for (int value = 0; value < PLOG_FIELD_VALUES; value++)
            if (pair->has_field >> value & 1U)
                plog_profile_record(profile, &plog_fields_table, event, plog_field_value_name(value),
                                    &pair->fields[value]);
    }
}
