#include "event/budget.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "event/overhead.h"
#include "event/work.h"

#include <math.h>
#include <sys/resource.h>
#include <time.h>

enum { MOST_CALLS_PER_CHOICE = 64 };

/* Calls are chosen so often that the standard error of a node's time is under this share of it. A shorter mean call
 * than the second counts as that long, or else a single interrupt would have every call timed. */
static const double tolerance = 0.015, shortest_call = 200e-9;
/* In seconds. A thread that has long been within its budget has at most this much credit. */
static const double most_credit = 0.01;
/* In seconds. Estimated time is added in sums of at least this, since each must be checked against the siblings. */
static const double least_payment = 20e-6;
/* In seconds. Calls that come further apart than the first are all timed. A call as long as the second stands for no
 * more time than has passed since the previous choice. */
static const double longest_interval = 100e-6, long_call = 1e-3;
static const double shortest_loss = 50e-6, between_cpu_checks = 1e-3;

/* These are atomic because a thread may still be inside a call from the previous run. */
static _Atomic enum plog_budget_scope budget_scope;
static _Atomic double budget_share, pair_seconds;

void plog_budget_set(enum plog_budget_scope scope, double share) {
    budget_scope = scope;
    budget_share = share;
    pair_seconds = scope == PLOG_NO_BUDGET ? 0 : plog_overhead_per_call();
}

unsigned plog_budget_mode(void) {
    return budget_scope == PLOG_BUDGET_FOR_ALL ? PLOG_MODE_BUDGETED : 0;
}

static bool is_leaf(const struct plog_node *node) {
    const struct plog_node *child = node->first_child;
    while (child && !plog_key_is_call(child->key))
        child = child->next_sibling;
    return !child;
}

/* Each review stands for as many calls of some node, so together they tell the rate of the thread's calls. */
static bool is_over_budget(struct plog_thread *thread, double call_seconds, double rate) {
    struct plog_spending *spending = &thread->spending;
    int64_t now = plog_clock_ticks();
    uint64_t listening = PLOG_LOAD(thread->listening_nanoseconds);
    double spent = PLOG_CALLS_PER_REVIEW * call_seconds + (double)(listening - spending->listening_nanoseconds) / 1e9;
    double allowed = budget_share * (double)(now - spending->reviewed_at) / rate;
    *spending = (struct plog_spending){now, listening, fmax(spending->excess + spent - allowed, -most_credit), rate};
    return spending->excess > 0;
}

/* A node whose calls are longer than this could not pass the budget by itself. */
static bool is_short(const struct plog_thread *thread, const struct plog_node *node, double call_seconds, double rate) {
    double listening = 2 * (double)PLOG_LOAD(thread->listening_nanoseconds) / 1e9 / fmax((double)thread->edges, 1);
    return budget_share * (double)PLOG_LOAD(node->ticks) / rate <
           (call_seconds + listening) * (double)PLOG_LOAD(node->calls);
}

static int64_t ticks_at(const struct plog_node *node, int64_t now) {
    return PLOG_LOAD(node->ticks) + (plog_node_is_open(node) ? now : 0);
}

/* Untimed calls have so far been their parent's self time, so an estimate never takes more than that. */
static int64_t self_ticks_of(const struct plog_node *parent, int64_t now) {
    int64_t ticks = parent->key == PLOG_ANCHOR_KEY ? now - 1 : ticks_at(parent, now);
    for (const struct plog_node *child = parent->first_child; child; child = child->next_sibling)
        ticks -= plog_key_is_call(child->key) ? ticks_at(child, now) : 0;
    return plog_larger(ticks, 0);
}

void plog_budget_review(struct plog_thread *thread, struct plog_node *node) {
    if (node->countdown) {
        node->countdown = is_leaf(node) ? node->countdown : 0;
        thread->chosen = node->countdown ? node : NULL;
        return;
    }
    if (budget_scope == PLOG_NO_BUDGET)
        return;
    double rate = plog_clock_rate(), call_seconds = pair_seconds * (node->is_mpi_call ? 2 : 1);
    if (is_over_budget(thread, call_seconds, rate) && is_leaf(node) && is_short(thread, node, call_seconds, rate) &&
        plog_work_give_extras(thread, node)) {
        PLOG_LOAD(node->extras)->thinning.weight = 1;
        PLOG_LOAD(node->extras)->thinning.parents_own = self_ticks_of(node->parent, plog_thread_now(thread));
        PLOG_STORE(PLOG_LOAD(node->extras)->thinning.is_estimated, true);
        node->countdown = 1;
    }
}

/* Timing one call in k adds k - 1 times the sum of the calls' squares to the variance. The gap is drawn at random, so
 * that the choice keeps no step with a pattern in the calls. */
static int draw_gap(struct plog_thinning *thinning, double rate) {
    double error = tolerance * fmax(thinning->total, thinning->calls * shortest_call * rate);
    double mean_gap = fmin(error * error / fmax(thinning->squares, 1), MOST_CALLS_PER_CHOICE - 1);
    thinning->draw = thinning->draw * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)plog_hash_fraction_of(thinning->draw, (uint64_t)(2 * mean_gap) + 1);
}

/* A call in which the thread was descheduled says nothing of the others, and would be multiplied into a large error. */
static bool has_lost_cpu(struct plog_thread *thread, double seconds, int64_t now) {
    const struct plog_cpu_check before = thread->cpu_check;
    double elapsed = (double)(now - before.at) / thread->spending.rate;
    struct timespec cpu;
    struct rusage usage;
    if ((seconds < shortest_loss && elapsed < between_cpu_checks) ||
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu) != 0 || getrusage(RUSAGE_THREAD, &usage) != 0)
        return false;
    thread->cpu_check = (struct plog_cpu_check){now, (double)cpu.tv_sec + (double)cpu.tv_nsec / 1e9, usage.ru_nvcsw};
    return seconds >= shortest_loss && usage.ru_nvcsw == before.sleeps &&
           elapsed - (thread->cpu_check.cpu_seconds - before.cpu_seconds) > seconds / 2;
}

int64_t plog_budget_weigh(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    struct plog_thinning *thinning = &PLOG_LOAD(node->extras)->thinning;
    double rate = thread->spending.rate;
    /* A timed call includes a reading of the clock, of which about half overlaps with its work. */
    double ticks = fmax((double)(now - PLOG_LOAD(node->began)) - pair_seconds / 4 * rate, 0);
    if (has_lost_cpu(thread, ticks / rate, now) || !is_leaf(node))
        ticks = thinning->total / fmax(thinning->calls, 1);
    int untimed = thinning->weight - 1;
    double before = (double)(PLOG_LOAD(node->began) - thinning->last_choice);
    bool is_hot = before + ticks < thinning->weight * longest_interval * rate;
    thinning->last_choice = now;
    thread->chosen = NULL;
    thinning->calls += thinning->weight;
    thinning->total += thinning->weight * ticks;
    thinning->squares += thinning->weight * ticks * ticks;
    thinning->owed += (int64_t)(ticks < long_call * rate ? untimed * ticks : fmin(untimed * ticks, fmax(before, 0)));
    thinning->weight = 1 + (is_hot && is_leaf(node) ? draw_gap(thinning, rate) : 0);
    node->countdown = (uint8_t)thinning->weight;
    plog_overhead_add(thread,
                      (int64_t)untimed * ((node->is_mpi_call ? PLOG_COST_OF_UNTIMED_POLL : PLOG_COST_OF_UNTIMED_CALL) -
                                          PLOG_COST_OF_PAIR) +
                          PLOG_COST_OF_CHOICE);
    if ((double)thinning->owed < least_payment * rate)
        return 0;
    int64_t spare = plog_larger(self_ticks_of(node->parent, now) - thinning->parents_own, 0);
    int64_t paid = thinning->owed < spare ? thinning->owed : spare;
    thinning->owed -= paid;
    PLOG_OWNER_ADD(node->ticks, paid);
    return paid;
}
