#include "collect/sites/waiting.h"

#include "comm/comm.h"

#include <math.h>
#include <stdlib.h>

enum { CLASSES = PLOG_WAITING_KINDS * PLOG_SIZE_CLASSES };

/* Of two ranks that exchange messages at most one waits, so this share of calls is taken to be pure transfer. */
static const double prompt_share = 1.0 / 3;
/* A call that waits also pays for part of its partner's side of the transfer. bench/waiting.py calibrates this. */
static const double partner_factor = 1.5;
/* No network is taken to be slower than this. It matters where a call waits every time, on every rank. */
static const double slowest_latency = 20e-6, slowest_bandwidth = 500e6;

static int class_of(const struct plog_seen_call *call) {
    return call->kept.waiting * PLOG_SIZE_CLASSES + plog_size_class((int64_t)fmin(call->kept.bytes, 1e18));
}

static int compare_calls(const void *first, const void *second) {
    const struct plog_seen_call *one = first, *other = second;
    if (class_of(one) != class_of(other))
        return class_of(one) - class_of(other);
    return (one->seconds > other->seconds) - (one->seconds < other->seconds);
}

/* Returns how many calls one that was kept stands for. */
static double weight_of(double chance) {
    return chance < 1 ? 1 / chance : 1;
}

/* Finds the duration of a call that does not wait, for each kind and size, on the rank where that is least. */
static void find_transfers(struct plog_survey *survey, bool is_alone, double transfers[CLASSES]) {
    double left[CLASSES] = {0};
    if (survey->calls.size > 0)
        qsort(survey->calls.bytes, survey->calls.size / sizeof(struct plog_seen_call), sizeof(struct plog_seen_call),
              compare_calls);
    for (int at = 0; at < CLASSES; at++)
        transfers[at] = -DBL_MAX;
    PLOG_EACH (struct plog_seen_call, call, survey->calls)
        left[class_of(call)] += prompt_share * weight_of(call->chance);
    PLOG_EACH (struct plog_seen_call, call, survey->calls) {
        if (left[class_of(call)] > 0)
            transfers[class_of(call)] = -call->seconds;
        left[class_of(call)] -= weight_of(call->chance);
    }
    if (!is_alone)
        plog_comm_maximum(transfers, CLASSES);
    for (int at = 0; at < CLASSES; at++)
        transfers[at] = -transfers[at];
}

static double upper_wait_of(const struct plog_seen_call *call, const double transfers[CLASSES]) {
    double transfer = fmin(transfers[class_of(call)], call->seconds) * partner_factor;
    if (call->kept.waiting != PLOG_WAITS_FOR_WINDOW)
        transfer = fmin(transfer, slowest_latency + call->kept.bytes / slowest_bandwidth);
    return fmax(call->seconds - transfer, 0);
}

static void add_call(const struct plog_seen_call *call, const double transfers[CLASSES]) {
    struct plog_seen_site *site = call->site;
    bool is_collective = plog_waits_in_collective(call->kept.waiting);
    double chance = call->match ? call->match->chance : call->chance;
    double wait = call->match ? call->seconds - call->match->shortest : upper_wait_of(call, transfers);
    site->is_rooted |= is_collective && call->kept.waiting != PLOG_WAITS_FOR_ALL;
    /* Another rank may have given a collective a lower chance, but hardly one that is this much lower. */
    if (chance >= (call->match || !is_collective ? 1 : 4)) {
        site->undivided -= call->seconds;
        site->wait += wait;
        site->upper_wait += call->match ? 0 : wait;
        return;
    }
    struct plog_waited *sums = call->match ? &site->matched : &site->unmatched;
    sums->seconds += weight_of(chance) * call->seconds;
    sums->wait += weight_of(chance) * wait;
}

static double waiting_in(double seconds, struct plog_waited kept) {
    return kept.seconds > 0 ? seconds * kept.wait / kept.seconds : 0;
}

/* A site's time is exact, so only the share of waiting in it comes from the kept calls: from the matched ones, unless
 * they stand for under half of that time. The shortest call of a rooted
 * collective may be that of a rank which only hands its data over. */
static void divide_rest(struct plog_seen_site *site) {
    double rest = fmax(site->undivided, 0);
    double matched = 2 * site->matched.seconds >= rest || site->unmatched.seconds == 0 ? rest : site->matched.seconds;
    double upper_wait = waiting_in(rest - matched, site->unmatched);
    site->wait = fmin(site->wait + waiting_in(matched, site->matched) + upper_wait, site->seconds);
    site->upper_wait = site->is_rooted ? site->wait : fmin(site->upper_wait + upper_wait, site->wait);
}

void plog_estimate_waiting(struct plog_survey *survey, bool is_alone) {
    double transfers[CLASSES];
    find_transfers(survey, is_alone, transfers);
    PLOG_EACH (struct plog_seen_call, call, survey->calls)
        add_call(call, transfers);
    PLOG_EACH (struct plog_seen_site, site, survey->sites)
        divide_rest(site);
}
