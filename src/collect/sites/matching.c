#include "collect/sites/matching.h"

#include "comm/gather.h"
#include "profile/fields.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* With many communicators the ranks keep different calls, so their union is thinned too. */
enum { MAX_MATCHES = 2 * PLOG_KEPT_CALLS, MAX_LABELS = 2048 };

static int compare_labels(const void *first, const void *second) {
    return strcmp(first, second);
}

static void join_labels(struct plog_buffer *labels, const struct plog_buffer *more) {
    plog_buffer_add(labels, more->bytes, more->size);
    plog_buffer_sort_unique(labels, sizeof(struct plog_label), compare_labels);
    if (labels->size > MAX_LABELS * sizeof(struct plog_label))
        labels->size = MAX_LABELS * sizeof(struct plog_label);
}

static int compare_keys(const void *first, const void *second) {
    uint64_t one = ((const struct plog_match *)first)->key, other = ((const struct plog_match *)second)->key;
    return (one > other) - (one < other);
}

static void pool(struct plog_match *into, const struct plog_match *other) {
    bool is_later = other->lateness > into->lateness || (other->lateness == into->lateness && other->rank < into->rank);
    struct plog_match both = is_later ? *other : *into;
    both.shortest = fmin(into->shortest, other->shortest);
    both.chance = fmin(into->chance, other->chance);
    both.keepers = into->keepers + other->keepers;
    *into = both;
}

/* A call's draw is the same on all ranks, so its chance of being kept by all is the least of its chances. */
static void join_matches(struct plog_buffer *matches, const struct plog_buffer *more) {
    plog_buffer_add(matches, more->bytes, more->size);
    struct plog_match *all = (void *)matches->bytes;
    size_t count = 0;
    if (matches->size == 0)
        return;
    qsort(all, matches->size / sizeof *all, sizeof *all, compare_keys);
    PLOG_EACH (struct plog_match, match, *matches)
        if (count > 0 && all[count - 1].key == match->key)
            pool(&all[count - 1], match);
        else
            all[count++] = *match;
    for (matches->size = count * sizeof *all; count > MAX_MATCHES; matches->size = count * sizeof *all) {
        count = 0;
        PLOG_EACH (struct plog_match, match, *matches)
            if (plog_draw_of(match->key) < (match->chance *= 0.75))
                all[count++] = *match;
    }
}

/* A sample in an MPI call is named after that call, and needs no frames. */
static const char *wrapped_call_of(int node) {
    const struct plog_node *open = plog_context_of_sample(node).open;
    return open && open->is_mpi_call ? open->name : NULL;
}

/* The C library's functions are left to their callers. */
static struct plog_frame own_frame_of(int node) {
    struct plog_frame frames[PLOG_MAX_CALLERS];
    int count = plog_frames_of_sample(node, frames);
    for (int at = 0; at < count; at++)
        if (!plog_object_numbered(frames[at].object)->is_c_library &&
            !plog_object_numbered(frames[at].object)->is_openmp_runtime)
            return frames[at];
    return (struct plog_frame){.object = PLOG_NO_OBJECT};
}

void plog_matching_want_names(struct plog_survey *survey) {
    PLOG_EACH (struct plog_seen_call, call, survey->calls)
        for (int at = 0; at < PLOG_RECENT_DRAWS; at++)
            if (call->kept.samples[at] && !wrapped_call_of(call->kept.samples[at]))
                plog_naming_add(&survey->naming, own_frame_of(call->kept.samples[at]));
}

static struct plog_label label_of(const char *text) {
    struct plog_label label = {""};
    (void)snprintf(label.text, sizeof label.text, "%s", text ? text : "");
    return label;
}

static struct plog_label label_of_sample(const struct plog_survey *survey, int node) {
    const int *functions;
    if (!node || wrapped_call_of(node))
        return label_of(node ? wrapped_call_of(node) : NULL);
    int count = plog_naming_find(&survey->naming, own_frame_of(node), &functions);
    struct plog_fields fields =
        plog_fields_split(count ? plog_names_text(&survey->naming.descriptions.functions, functions[count - 1]) : "");
    struct plog_label label = label_of(fields.text[0]);
    plog_buffer_free(&fields.storage);
    return label;
}

/* Labels are numbered within this rank at first, from 1. */
static uint16_t own_number(struct plog_names *own, struct plog_label label) {
    int id = *label.text ? plog_names_intern(own, label.text) : -1;
    return (uint16_t)(id < MAX_LABELS ? id + 1 : 0);
}

/* A rank that only gives to a root leaves at once, early or late. There the last is taken to be the one that was
 * longest on its way. */
static void list_own(struct plog_matching *matching, struct plog_survey *survey, int rank, struct plog_names *labels) {
    PLOG_EACH (struct plog_seen_call, call, survey->calls) {
        if (!plog_waits_in_collective(call->kept.waiting))
            continue;
        double way = (double)(call->kept.interval - call->kept.ticks) / survey->rate;
        struct plog_match match = {call->kept.key,
                                   call->seconds,
                                   call->chance,
                                   1,
                                   (float)(call->kept.waiting == PLOG_WAITS_AT_ROOT ? way : -call->seconds),
                                   rank,
                                   .event = own_number(labels, label_of(call->kept.event))};
        for (int at = 0; at < PLOG_RECENT_DRAWS; at++)
            call->functions[at] = match.functions[at] =
                own_number(labels, label_of_sample(survey, call->kept.samples[at]));
        PLOG_PACK(&matching->matches, match);
    }
}

static void renumber(uint16_t *number, const struct plog_names *own, const struct plog_buffer *labels) {
    const struct plog_label *all = (const void *)labels->bytes;
    const struct plog_label *found =
        *number && all && own->by_id
            ? bsearch(plog_names_text(own, *number - 1), all, labels->size / sizeof *all, sizeof *all, compare_labels)
            : NULL;
    *number = found ? (uint16_t)(found - all + 1) : 0;
}

static void share_labels(struct plog_matching *matching, const struct plog_names *own) {
    for (int id = 0; id < plog_names_count(own); id++) {
        struct plog_label label = label_of(plog_names_text(own, id));
        PLOG_PACK(&matching->labels, label);
    }
    join_labels(&matching->labels, &(struct plog_buffer){0});
    if (!plog_gather_everywhere(&matching->labels, join_labels))
        matching->labels.size = 0;
    PLOG_EACH (struct plog_match, match, matching->matches) {
        renumber(&match->event, own, &matching->labels);
        for (int at = 0; at < PLOG_RECENT_DRAWS; at++)
            renumber(&match->functions[at], own, &matching->labels);
    }
}

bool plog_match_collectives(struct plog_matching *matching, struct plog_survey *survey, int rank) {
    struct plog_names own_labels = {.capacity = 0};
    list_own(matching, survey, rank, &own_labels);
    share_labels(matching, &own_labels);
    PLOG_EACH (struct plog_seen_call, call, survey->calls)
        for (int at = 0; at < PLOG_RECENT_DRAWS; at++)
            renumber(&call->functions[at], &own_labels, &matching->labels);
    plog_names_free(&own_labels);
    join_matches(&matching->matches, &(struct plog_buffer){0});
    if (!plog_gather_everywhere(&matching->matches, join_matches))
        return false;
    size_t count = matching->matches.size / sizeof(struct plog_match);
    PLOG_EACH (struct plog_seen_call, call, survey->calls) {
        const struct plog_match *match = count > 0 && plog_waits_in_collective(call->kept.waiting)
                                             ? bsearch(&(struct plog_match){.key = call->kept.key},
                                                       matching->matches.bytes, count, sizeof *match, compare_keys)
                                             : NULL;
        call->match = match && match->keepers == call->kept.members ? match : NULL;
    }
    return !matching->labels.failed;
}

void plog_matching_free(struct plog_matching *matching) {
    plog_buffer_free(&matching->matches);
    plog_buffer_free(&matching->labels);
}
