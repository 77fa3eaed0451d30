/* Explains a job that has stopped making progress, from its snapshots. */
#include "cli/saved/rank_ranges.h"
#include "cli/saved/snapshots.h"
#include "cli/saved/source_lines.h"
#include "cli/saved/wait_graph.h"
#include "findings/findings.h"

#include <math.h>
#include <stdlib.h>

enum { SHOWN_OF_CYCLE = 3, LISTED_OF_CYCLE = 8 };

static int rank_of(const struct plog_waiter *waiter) {
    return waiter->position->world_rank;
}

static void add_origin(struct plog_buffer *text, const struct plog_waiter *owner, struct plog_pending pending) {
    plog_buffer_add_text(text, *pending.origin ? pending.origin : "a request");
    plog_find_source_lines(owner->position, &pending.first_place, &pending.place_count);
    if (pending.place_count > 0)
        plog_describe_stack(text, plog_position_places(owner->position) + pending.first_place, 1);
}

static void add_whereabouts(struct plog_buffer *text, const struct plog_waiter *waiter) {
    struct plog_position *position = waiter->position;
    if (waiter->is_at_end) {
        plog_buffer_add_text(text, waiter->mark->finished ? "at PLogFinalize or past it" : "in MPI_Finalize");
        return;
    }
    if (position->first_place == 0)
        plog_find_source_lines(position, &position->first_place, &position->depth);
    plog_describe_position(text, position, waiter->pending);
    if (waiter->pending && *waiter->pending->origin) {
        plog_buffer_add_text(text, ", a request from ");
        add_origin(text, waiter, *waiter->pending);
    }
}

static void explain_collective(struct plog_buffer *text, const struct plog_waiter *waiter,
                               const struct plog_waiter *other) {
    double begun = plog_collectives_on(other, waiter->pending->comm);
    if (!other->is_at_end && !other->is_stuck)
        return;
    if (begun < waiter->pending->number)
        plog_buffer_format(text, " Rank %d has called %.0f collective%s there, so it has %s this one.", rank_of(other),
                           begun, begun == 1 ? "" : "s", other->is_at_end ? "skipped" : "skipped or not yet reached");
    else if (other->pending && other->pending->direction == PLOG_COLLECTING &&
             other->pending->comm == waiter->pending->comm)
        plog_buffer_add_text(
            text, " They are in different collectives, so one of them has skipped a collective or added one.");
    else
        plog_buffer_format(text, " Rank %d is past that number, so it has skipped this collective and called another.",
                           rank_of(other));
}

/* MPI gives a message to the earliest receive that fits it. */
static const struct plog_pending *find_forgotten(const struct plog_waiter *waiter) {
    const struct plog_pending *stuck = waiter->pending;
    PLOG_EACH (const struct plog_pending, other, waiter->position->pending)
        if (other->state == PLOG_NOT_AWAITED && other->direction == PLOG_RECEIVING && other->comm == stuck->comm &&
            (other->peer == PLOG_ANY || other->peer == stuck->peer) &&
            (other->tag == PLOG_ANY || stuck->tag == PLOG_ANY || other->tag == stuck->tag))
            return other;
    return NULL;
}

static bool has_receive_for(const struct plog_waiter *receiver, const struct plog_waiter *sender, int tag) {
    const struct plog_pending send = {PLOG_SENDING, .tag = tag};
    return plog_find_counterpart(sender, &send, receiver, (struct plog_leniency){.any_comm = true});
}

static void explain_receive(struct plog_buffer *text, const struct plog_waiter *waiter,
                            const struct plog_waiter *other) {
    struct plog_backlog backlog = plog_backlog_of(other, waiter);
    const struct plog_pending *forgotten = find_forgotten(waiter);
    if (backlog.is_known && backlog.messages <= 0) {
        plog_buffer_format(text, " Rank %d has not sent that message.", rank_of(other));
    } else if (backlog.is_known && !has_receive_for(waiter, other, backlog.last_tag)) {
        plog_buffer_format(
            text, " Rank %d has sent it a message with tag %d, which it has not received: the tag may be wrong.",
            rank_of(other), backlog.last_tag);
    } else if (forgotten) {
        plog_buffer_format(text, " Rank %d has never waited for an earlier receive, from ", rank_of(waiter));
        add_origin(text, waiter, *forgotten);
        plog_buffer_add_text(text, ", and that forgotten request takes the message first.");
    }
}

static void explain_message(struct plog_buffer *text, const struct plog_waiter *waiter,
                            const struct plog_waiter *other) {
    const struct plog_pending *own = waiter->pending;
    const struct plog_pending *exact = plog_find_counterpart(waiter, own, other, (struct plog_leniency){0});
    const struct plog_pending *on_other_comm =
        plog_find_counterpart(waiter, own, other, (struct plog_leniency){.any_comm = true});
    const struct plog_pending *with_other_tag =
        plog_find_counterpart(waiter, own, other, (struct plog_leniency){.any_tag = true});
    const char *kind = own->direction == PLOG_SENDING ? "receive" : "send";
    if (exact && exact->state == PLOG_NOT_STARTED) {
        plog_buffer_format(text, " Rank %d has prepared that %s, with ", rank_of(other), kind);
        add_origin(text, other, *exact);
        plog_buffer_add_text(text, ", but has forgotten to start the request.");
    } else if (exact) {
        plog_buffer_format(text, " Rank %d has posted that %s, with ", rank_of(other), kind);
        add_origin(text, other, *exact);
        plog_buffer_add_text(text, ", but is not waiting for the request, so the transfer stands still.");
    } else if (on_other_comm && on_other_comm == other->pending) {
        plog_buffer_format(text, " Rank %d's %s is on another communicator.", rank_of(other), kind);
    } else if (with_other_tag && with_other_tag == other->pending) {
        plog_buffer_format(text, " Rank %d's %s has tag %d, not %d: the tag may be wrong.", rank_of(other), kind,
                           with_other_tag->tag, own->tag);
    } else if (own->direction == PLOG_RECEIVING) {
        explain_receive(text, waiter, other);
    } else {
        plog_buffer_format(text, " Rank %d has posted no receive for it.", rank_of(other));
    }
}

static void explain(struct plog_buffer *text, const struct plog_waiter *waiter) {
    if (waiter->awaited)
        (waiter->pending->direction == PLOG_COLLECTING ? explain_collective : explain_message)(text, waiter,
                                                                                               waiter->awaited);
}

static void describe_rank(struct plog_buffer *text, const struct plog_waiter *waiter) {
    plog_buffer_format(text, " Rank %d is ", rank_of(waiter));
    add_whereabouts(text, waiter);
    plog_buffer_add_text(text, ".");
}

/* Starts a sentence with the ranks that wait for the root or its cycle, and returns their number. */
static int add_followers(struct plog_buffer *text, const struct plog_waiter *waiters, int count,
                         const struct plog_waiter *root) {
    struct plog_rank_ranges ranks = {0};
    size_t start = text->size;
    for (const struct plog_waiter *waiter = waiters; waiter < waiters + count; waiter++)
        if (waiter->root == root && waiter != root && !waiter->is_in_cycle)
            plog_ranges_add(&ranks, rank_of(waiter), rank_of(waiter));
    int named = ranks.count;
    if (named > 0)
        plog_ranges_finish(&ranks, text);
    if (text->size > start)
        text->bytes[start] = 'R';
    return named;
}

/* Returns true if two ranks mean the same transfer, so that one explanation serves for both. */
static bool are_two_sides(const struct plog_pending *one, const struct plog_pending *other) {
    if (one->direction == PLOG_COLLECTING || other->direction == PLOG_COLLECTING)
        return one->direction == other->direction && one->comm == other->comm;
    return one->direction != other->direction;
}

/* A loop that polls may yet give up, or go on to send. */
static bool polls(const char *call) {
    return strstr(call, "_Test") || strstr(call, "_Iprobe") || strstr(call, "_Improbe") || strstr(call, "_Request_get");
}

static void describe_cycle(struct plog_buffer *text, struct plog_waiter *waiters, int count, struct plog_waiter *root) {
    int length = 0;
    bool only_sends = true, some_poll = false;
    for (struct plog_waiter *member = root; !member->is_in_cycle; member = member->awaited, length++) {
        member->is_in_cycle = true;
        some_poll |= polls(member->position->call);
        only_sends &= member->pending->direction == PLOG_SENDING;
    }
    plog_buffer_add_text(text, some_poll ? "Probable deadlock" : "Deadlock");
    if (length <= 2) {
        plog_buffer_format(text, length == 1 ? ": rank %d waits for itself." : ": ranks %d and %d wait for each other.",
                           rank_of(root), rank_of(root->awaited));
    } else {
        plog_buffer_format(text, " in a cycle of %d ranks: rank %d waits for", length, rank_of(root));
        const struct plog_waiter *member = root->awaited;
        for (int at = 1; at < length && at < LISTED_OF_CYCLE; at++, member = member->awaited)
            plog_buffer_format(text, " rank %d, which waits for", rank_of(member));
        plog_buffer_format(text, "%s rank %d.", member == root ? "" : " others, and the last for", rank_of(root));
    }
    const struct plog_waiter *member = root;
    for (int at = 0; at < length && at < SHOWN_OF_CYCLE; at++, member = member->awaited)
        describe_rank(text, member);
    if (only_sends)
        plog_buffer_add_text(text, " Each sends before it receives: post the receives first, or use MPI_Sendrecv.");
    else
        explain(text, root);
    if (!only_sends && length > 1 && !are_two_sides(root->pending, root->awaited->pending))
        explain(text, root->awaited);
    if (root->followers > length) {
        plog_buffer_add_text(text, " ");
        plog_buffer_add_text(text,
                             add_followers(text, waiters, count, root) > 1 ? " wait for them." : " waits for them.");
    }
}

static void describe_chain(struct plog_buffer *text, const struct plog_waiter *waiters, int count,
                           const struct plog_waiter *root) {
    const struct plog_waiter *next = waiters;
    while (next < waiters + count && next->awaited != root)
        next++;
    if (next < waiters + count) {
        bool is_plural = add_followers(text, waiters, count, root) > 1;
        plog_buffer_format(text, " wait%s for rank %d, which is ", is_plural ? "" : "s", rank_of(root));
    } else {
        plog_buffer_format(text, "Rank %d is ", rank_of(root));
    }
    add_whereabouts(text, root);
    plog_buffer_add_text(text, ".");
    if (root->awaited_rank != PLOG_ANY)
        plog_buffer_format(text, " Rank %d has no snapshot, and may have died.", root->awaited_rank);
    if (next < waiters + count) {
        describe_rank(text, next);
        explain(text, next);
    }
}

static int compare_waiters(const void *first, const void *second) {
    return rank_of(first) - rank_of(second);
}

static struct plog_waiter waiter_of(const struct plog_snapshot_mark *mark) {
    const double least_seconds = 0.5;
    struct plog_waiter waiter = {mark, mark->position, .is_at_end = mark->finished || mark->is_in_mpi_finalize};
    waiter.is_quiet = waiter.is_at_end || mark->position->seconds >= fmax(mark->period / 2, least_seconds);
    waiter.is_stuck = waiter.is_quiet && !waiter.is_at_end && *mark->position->call;
    return waiter;
}

/* While any rank makes progress, a long wait may yet end, unless it is in a cycle or for a rank that has finished. */
static struct plog_waiter *find_cause(struct plog_waiter *waiters, int count) {
    struct plog_waiter *cause = NULL;
    bool all_are_quiet = true;
    for (const struct plog_waiter *waiter = waiters; waiter < waiters + count; waiter++)
        all_are_quiet &= waiter->is_quiet;
    for (struct plog_waiter *waiter = waiters; waiter < waiters + count; waiter++)
        if ((all_are_quiet || waiter->awaited || waiter->is_at_end) &&
            waiter->followers > (cause ? cause->followers : 0))
            cause = waiter;
    return cause;
}

void plog_snapshots_find_hang(const struct plog_snapshots *snapshots, struct plog_profile *profile) {
    struct plog_waiter *waiters = calloc((size_t)snapshots->count, sizeof *waiters);
    struct plog_buffer text = {0};
    double seconds = 0;
    int count = 0;
    for (int at = 0; waiters && at < snapshots->count; at++)
        if (snapshots->marks[at].position)
            waiters[count++] = waiter_of(&snapshots->marks[at]);
    if (count > 0)
        qsort(waiters, (size_t)count, sizeof *waiters, compare_waiters);
    plog_link_waiters(waiters, count);
    struct plog_waiter *cause = find_cause(waiters, count);
    for (int at = 0; cause && at < count; at++)
        seconds += waiters[at].is_stuck ? waiters[at].position->seconds : 0;
    if (cause) {
        if (cause->awaited)
            describe_cycle(&text, waiters, count, cause);
        else
            describe_chain(&text, waiters, count, cause);
        const struct plog_position *position = cause->position;
        bool has_function = position->depth > 0 && !cause->is_at_end;
        plog_findings_declare_hang(profile, &text, seconds / count, cause->mark->rank,
                                   has_function ? plog_position_places(position)[position->first_place].function
                                                : NULL);
    }
    plog_buffer_free(&text);
    free(waiters);
}
