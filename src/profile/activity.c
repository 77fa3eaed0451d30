#include "profile/activity.h"

#include <math.h>
#include <stdlib.h>

bool plog_activity_start(struct plog_activity_bins *activity, double bin_seconds) {
    *activity = (struct plog_activity_bins){.seconds = calloc(PLOG_ACTIVITY_BINS, sizeof *activity->seconds)};
    activity->bin_seconds = activity->seconds ? bin_seconds : 0;
    return activity->seconds;
}

const char *plog_activity_key(enum plog_time_part part) {
    if (part == PLOG_PART_MPI_WAIT)
        return NULL;
    return part == PLOG_PART_MPI_TRANSFER ? "mpi" : plog_table_info(PLOG_TABLE_BREAKDOWN)->columns[part].key;
}

static void add_narrower(struct plog_activity_bins *into, const struct plog_activity_bins *from) {
    for (int bin = 0; bin < from->bins; bin++) {
        int wider = (int)((bin + 0.5) * (from->bin_seconds / into->bin_seconds));
        into->bins = wider < into->bins ? into->bins : wider + 1;
        for (int part = 0; part < PLOG_PARTS; part++)
            into->seconds[wider][part] += from->seconds[bin][part];
    }
}

bool plog_activity_merge(struct plog_activity_bins *into, const struct plog_activity_bins *from) {
    struct plog_activity_bins both;
    if (from->bin_seconds == 0)
        return true;
    if (!plog_activity_start(&both, fmax(into->bin_seconds, from->bin_seconds)))
        return false;
    add_narrower(&both, into);
    add_narrower(&both, from);
    plog_activity_free(into);
    *into = both;
    return true;
}

void plog_activity_pack(const struct plog_activity_bins *activity, struct plog_buffer *packed) {
    PLOG_PACK(packed, *activity);
    plog_buffer_add(packed, activity->seconds, (size_t)activity->bins * sizeof *activity->seconds);
}

void plog_activity_unpack(struct plog_activity_bins *activity, struct plog_reader *reader) {
    struct plog_activity_bins sent;
    PLOG_UNPACK(reader, sent);
    if (reader->failed || sent.bin_seconds == 0)
        return;
    reader->failed = !plog_activity_start(activity, sent.bin_seconds);
    activity->bins = reader->failed ? 0 : sent.bins;
    if (activity->bins > 0)
        plog_reader_take(reader, activity->seconds, (size_t)activity->bins * sizeof *activity->seconds);
}

void plog_activity_free(struct plog_activity_bins *activity) {
    free(activity->seconds);
    *activity = (struct plog_activity_bins){0};
}
