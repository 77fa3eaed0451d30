/* Finds the rank that comes last to each collective, and what it runs meanwhile. A call counts by the waiting that it
 * causes, and belongs to the site of the ranks that wait. */
#include "collect/sites/waiting.h"
#include "comm/gather.h"
#include "profile/fields.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLACES = 8, MAX_SITES = 64, MAX_NAMES = 3 };

/* The heaviest of many ids, by Misra and Gries's method. It is exact for up to PLACES different ones. */
struct tally {
    double total;
    struct place {
        int id;
        double weight;
    } places[PLACES];
};

/* The functions and events are the last rank's. The others' functions are from the same stretches of time. */
enum { RANKS, FUNCTIONS, EVENTS, OTHERS_FUNCTIONS, TALLIES };

struct lateness {
    uint64_t site; /* The hash of its name. */
    struct tally tallies[TALLIES];
    double unexplained; /* The waiting in its calls that were not matched. */
};

static void add_to_places(struct tally *tally, struct place more) {
    struct place *lightest = tally->places;
    for (struct place *place = tally->places; place < tally->places + PLACES; place++) {
        if (place->id == more.id) {
            place->weight += more.weight;
            return;
        }
        lightest = place->weight < lightest->weight ? place : lightest;
    }
    double lost = fmin(lightest->weight, more.weight);
    if (more.weight > lost)
        *lightest = more;
    for (struct place *place = tally->places; place < tally->places + PLACES; place++)
        place->weight -= lost;
}

static void count(struct tally *tally, int id, double weight) {
    tally->total += weight;
    add_to_places(tally, (struct place){id, weight});
}

static struct place take_heaviest(struct tally *tally) {
    struct place *heaviest = tally->places;
    for (struct place *place = tally->places; place < tally->places + PLACES; place++)
        if (place->weight > heaviest->weight || (place->weight == heaviest->weight && place->id < heaviest->id))
            heaviest = place;
    struct place taken = *heaviest;
    heaviest->weight = 0;
    return taken;
}

static struct lateness *find(const struct plog_buffer *all, uint64_t site) {
    PLOG_EACH (struct lateness, lateness, *all)
        if (lateness->site == site)
            return lateness;
    return NULL;
}

static int compare_waiting(const void *first, const void *second) {
    const struct lateness *one = first, *other = second;
    if (one->tallies[RANKS].total != other->tallies[RANKS].total)
        return one->tallies[RANKS].total > other->tallies[RANKS].total ? -1 : 1;
    return (one->site > other->site) - (one->site < other->site);
}

static void join(struct plog_buffer *all, const struct plog_buffer *more) {
    PLOG_EACH (struct lateness, other, *more) {
        struct lateness *same = find(all, other->site);
        if (!same && other->tallies[RANKS].total + other->unexplained > 0)
            PLOG_PACK(all, *other);
        if (same)
            same->unexplained += other->unexplained;
        for (int at = 0; same && at < TALLIES; at++) {
            same->tallies[at].total += other->tallies[at].total;
            for (int place = 0; place < PLACES; place++)
                add_to_places(&same->tallies[at], other->tallies[at].places[place]);
        }
    }
    plog_buffer_sort_unique(all, sizeof(struct lateness), compare_waiting);
    all->size = all->size < MAX_SITES * sizeof(struct lateness) ? all->size : MAX_SITES * sizeof(struct lateness);
}

static uint64_t hash_of_row(const struct plog_profile *profile, int row) {
    const char *name = plog_profile_row_name(profile, PLOG_TABLE_SITES, row);
    return plog_hash_bytes(name, strlen(name));
}

static void count_call(struct lateness *lateness, const struct plog_seen_call *call) {
    const struct plog_match *match = call->match;
    double weight = (call->seconds - match->shortest) / fmin(match->chance, 1);
    count(&lateness->tallies[RANKS], match->rank, weight);
    count(&lateness->tallies[EVENTS], match->event, weight);
    for (int at = 0; at < PLOG_RECENT_DRAWS; at++) {
        if (match->functions[at])
            count(&lateness->tallies[FUNCTIONS], match->functions[at], weight);
        if (call->functions[at])
            count(&lateness->tallies[OTHERS_FUNCTIONS], call->functions[at], weight);
    }
}

static void list_own(struct plog_buffer *all, const struct plog_profile *whole, const struct plog_survey *survey) {
    struct plog_buffer own = {0};
    for (int row = 0; row < whole->tables[PLOG_TABLE_SITES].count; row++) {
        struct lateness lateness = {.site = hash_of_row(whole, row)};
        PLOG_PACK(&own, lateness);
    }
    PLOG_EACH (struct plog_seen_call, call, survey->calls)
        if (call->match && call->site->row != PLOG_ABSENT && own.bytes && !own.failed)
            count_call((struct lateness *)(void *)own.bytes + call->site->row, call);
    PLOG_EACH (struct plog_seen_site, site, survey->sites)
        if (site->row != PLOG_ABSENT && own.bytes && !own.failed && !site->is_rooted)
            ((struct lateness *)(void *)own.bytes)[site->row].unexplained += site->upper_wait;
    join(all, &own);
    all->failed |= own.failed;
    plog_buffer_free(&own);
}

static void list_names(struct plog_buffer *names, struct tally tally, const struct plog_buffer *labels) {
    const double least_share = 0.15;
    const struct plog_label *all = (const void *)labels->bytes;
    for (int at = 0; at < MAX_NAMES; at++) {
        struct place place = take_heaviest(&tally);
        if (place.id > 0 && (size_t)place.id <= labels->size / sizeof *all && place.weight > least_share * tally.total)
            plog_list_add(names, all[place.id - 1].text);
    }
}

/* Leaves what the last rank ran beyond the ranks that waited for it. */
static struct tally beyond(struct tally last, const struct tally *others) {
    last.total = 0;
    for (struct place *place = last.places; place < last.places + PLACES; place++) {
        for (const struct place *other = others->places; other < others->places + PLACES; other++)
            place->weight -= other->id == place->id ? other->weight : 0;
        last.total += fmax(place->weight, 0);
    }
    return last;
}

static int detail_of(struct plog_profile *profile, struct lateness lateness, const struct plog_buffer *labels) {
    struct plog_buffer functions = {0}, events = {0}, joined = {0};
    struct place last = take_heaviest(&lateness.tallies[RANKS]);
    char rank[16], percent[16];
    (void)snprintf(rank, sizeof rank, "%d", last.id);
    (void)snprintf(percent, sizeof percent, "%d", (int)round(100 * last.weight / lateness.tallies[RANKS].total));
    list_names(&functions, beyond(lateness.tallies[FUNCTIONS], &lateness.tallies[OTHERS_FUNCTIONS]), labels);
    list_names(&events, lateness.tallies[EVENTS], labels);
    plog_fields_join(&joined, (const char *[]){rank, percent, plog_buffer_text(&functions), plog_buffer_text(&events)});
    int detail = plog_profile_name(profile, plog_buffer_text(&joined));
    profile->incomplete |= functions.failed || events.failed || joined.failed;
    plog_buffer_free(&functions);
    plog_buffer_free(&events);
    plog_buffer_free(&joined);
    return detail;
}

void plog_name_late_ranks(struct plog_profile *profile, const struct plog_profile *whole,
                          const struct plog_survey *survey, const struct plog_matching *matching) {
    struct plog_buffer all = {0};
    list_own(&all, whole, survey);
    profile->incomplete |= !plog_gather_everywhere(&all, join);
    for (int row = 0; row < profile->tables[PLOG_TABLE_SITES].count && !all.failed; row++) {
        const struct lateness *lateness = find(&all, hash_of_row(profile, row));
        if (lateness && lateness->tallies[RANKS].total > lateness->unexplained)
            profile->tables[PLOG_TABLE_SITES].rows[row].detail = detail_of(profile, *lateness, &matching->labels);
    }
    plog_buffer_free(&all);
}
