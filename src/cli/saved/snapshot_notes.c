/* Describes the state of a job in words, from the marks in its snapshots. */
#include "base/clock.h"
#include "base/units.h"
#include "cli/saved/rank_ranges.h"
#include "cli/saved/snapshots.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_GROUPS = 4, SMALLEST_GROUPS = 8 };

static void add_duration(struct plog_buffer *text, double seconds) {
    plog_buffer_add_text(text, plog_cell_duration(seconds).text);
}

static void tell_age(const struct plog_snapshots *snapshots, struct plog_buffer *text) {
    const struct plog_snapshot_mark *oldest = snapshots->marks;
    double newest = 0;
    for (const struct plog_snapshot_mark *mark = snapshots->marks; mark < snapshots->marks + snapshots->count; mark++) {
        oldest = mark->written < oldest->written ? mark : oldest;
        newest = fmax(newest, mark->written);
    }
    double now = plog_clock_date();
    plog_buffer_format(text, "%d of %d rank%s, written ", snapshots->count, oldest->ranks,
                       oldest->ranks > 1 ? "s" : "");
    add_duration(text, now - newest);
    plog_buffer_add_text(text, " ago");
    if (newest - oldest->written > fmax(oldest->period / 2, 1)) {
        plog_buffer_format(text, "; the oldest is rank %d's, from ", oldest->rank);
        add_duration(text, now - oldest->written);
        plog_buffer_add_text(text, " ago");
    }
    if (plog_snapshots_are_whole(snapshots))
        plog_buffer_add_text(text, "; the job has finished");
    else if (now - newest > 2 * oldest->period + 1)
        plog_buffer_format(text, "; as the period is %g s, the job has stopped", oldest->period);
}

static void tell_missing(const struct plog_snapshots *snapshots, struct plog_buffer *text) {
    struct plog_rank_ranges missing = {0};
    int next = 0;
    for (int at = 0; at < snapshots->count; next = snapshots->marks[at++].rank + 1)
        plog_ranges_add(&missing, next, snapshots->marks[at].rank - 1);
    plog_ranges_add(&missing, next, snapshots->marks[0].ranks - 1);
    if (missing.count > 0)
        plog_ranges_finish(&missing, text);
}

static void tell_left_out(const struct plog_snapshots *snapshots, struct plog_buffer *text) {
    if (snapshots->of_other_runs > 0)
        plog_buffer_format(text, "%d file%s of another run", snapshots->of_other_runs,
                           snapshots->of_other_runs > 1 ? "s" : "");
    if (snapshots->unreadable > 0)
        plog_buffer_format(text, "%s%d that cannot be read (%s)", text->size ? "; " : "", snapshots->unreadable,
                           plog_buffer_text(&snapshots->first_fault));
}

static const char *place_of(const struct plog_snapshot_mark *mark) {
    return mark->finished ? "at PLogFinalize or past it" : mark->where;
}

struct group {
    const char *place;
    int count, first_rank;
};

static int compare_groups(const void *first_group, const void *second_group) {
    const struct group *first = first_group;
    const struct group *second = second_group;
    return first->count != second->count ? second->count - first->count : first->first_rank - second->first_rank;
}

/* The time shown is the shortest that any of the group's ranks has spent in that place. */
static void tell_group(const struct plog_snapshots *snapshots, const char *place, struct plog_buffer *text) {
    struct plog_rank_ranges ranks = {0};
    double seconds = INFINITY;
    for (const struct plog_snapshot_mark *mark = snapshots->marks; mark < snapshots->marks + snapshots->count; mark++)
        if (strcmp(place_of(mark), place) == 0) {
            plog_ranges_add(&ranks, mark->rank, mark->rank);
            seconds = fmin(seconds, mark->finished ? 0 : mark->open_seconds);
        }
    plog_buffer_add_text(text, text->size ? "; " : "");
    plog_ranges_finish(&ranks, text);
    plog_buffer_format(text, ": %s%s", place, seconds >= 1 ? " for " : "");
    if (seconds >= 1)
        add_duration(text, seconds);
}

/* If there are many groups, only the largest and the smallest are shown. The largest say where the job is, and the
 * smallest say which ranks are outliers. */
static void tell_where(const struct plog_snapshots *snapshots, struct plog_buffer *text) {
    struct plog_names places = {.capacity = 0};
    struct group *groups = calloc((size_t)snapshots->count, sizeof *groups);
    for (int at = 0; groups && at < snapshots->count; at++) {
        const char *place = place_of(&snapshots->marks[at]);
        int id = plog_names_intern(&places, place);
        if (id >= 0 && groups[id].count++ == 0)
            groups[id] = (struct group){place, 1, snapshots->marks[at].rank};
    }
    int count = groups ? plog_names_count(&places) : 0;
    if (count > 0)
        qsort(groups, (size_t)count, sizeof *groups, compare_groups);
    for (int at = 0; at < count; at++)
        if (at < LARGEST_GROUPS || at >= count - SMALLEST_GROUPS)
            tell_group(snapshots, groups[at].place, text);
    if (count > LARGEST_GROUPS + SMALLEST_GROUPS)
        plog_buffer_format(text, "; and %d other places", count - LARGEST_GROUPS - SMALLEST_GROUPS);
    plog_names_free(&places);
    free(groups);
}

void plog_snapshots_describe(struct plog_snapshots *snapshots, struct plog_profile *profile) {
    static const struct {
        const char *label;
        void (*tell)(const struct plog_snapshots *snapshots, struct plog_buffer *text);
    } notes[] = {{"Snapshot", tell_age}, {"Missing", tell_missing}, {"Left out", tell_left_out}, {"Where", tell_where}};
    for (int at = 0; at < PLOG_COUNT_OF(notes); at++) {
        struct plog_buffer text = {0};
        notes[at].tell(snapshots, &text);
        if (text.size > 0) {
            plog_profile_set_note(profile, notes[at].label, plog_buffer_text(&text));
            plog_buffer_add_word(&snapshots->status, notes[at].label);
            plog_buffer_add_word(&snapshots->status, plog_buffer_text(&text));
        }
        plog_buffer_free(&text);
    }
}
