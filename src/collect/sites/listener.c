/* What runs at every MPI call. */
#include "collect/sites/record.h"

PLOG_ALWAYS_INLINE bool is_on_stack(const struct plog_known_path *path) {
    const struct plog_stack_word *word = path->words, *end = word + path->word_count;
#pragma GCC unroll 4
    for (; word != end; word++)
        if (PLOG_UNLIKELY(plog_memory_word(word->address) != word->value))
            return false;
    return true;
}

PLOG_ALWAYS_INLINE struct plog_site *known_site(struct plog_mpi_record *record, const struct plog_node *node,
                                                struct plog_wrapper_frame wrapper) {
    for (const struct plog_known_path *path = *plog_record_bucket(record, node, wrapper); path; path = path->next)
        if (PLOG_LIKELY(path->frame == wrapper.frame && path->node == node && is_on_stack(path)))
            return path->site;
    return NULL;
}

PLOG_ALWAYS_INLINE struct plog_site *site_of(struct plog_mpi_record *record, const struct plog_node *node,
                                             struct plog_wrapper_frame wrapper) {
    struct plog_site *site = known_site(record, node, wrapper);
    return PLOG_LIKELY(site) ? site : plog_record_learn_path(record, node, wrapper);
}

static struct plog_intent *began(struct plog_thread *thread, const struct plog_node *node, const void *caller,
                                 const void *frame, const void *inside) {
    struct plog_mpi_record *record = PLOG_LOAD(thread->mpi_record);
    if (PLOG_UNLIKELY(!record || record->generation != PLOG_LOAD(plog_sites_generation)) &&
        !(record = plog_record_renew(thread)))
        return NULL;
    struct plog_site *site = node ? site_of(record, node, (struct plog_wrapper_frame){caller, frame, inside}) : NULL;
    struct plog_intent *intent = &record->intent;
    intent->waiting = PLOG_NEVER_WAITS;
    intent->count = 0;
    intent->watch = 0;
    intent->watched_bytes = 0;
    intent->origin = site;
    PLOG_STORE(record->open_site, site);
    return intent;
}

PLOG_ALWAYS_INLINE void add_message(struct plog_counted_flow *flow, int64_t bytes) {
    PLOG_OWNER_ADD(flow->messages, 1);
    PLOG_OWNER_ADD(flow->bytes, bytes);
}

PLOG_ALWAYS_INLINE void count_send(struct plog_mpi_record *record, const struct plog_transfer *send, int64_t bytes) {
    struct plog_peer *peer = send->peer == PLOG_ANY ? NULL : &record->peers[send->peer];
    if (peer) {
        PLOG_OWNER_ADD(peer->sent, 1);
        PLOG_STORE(peer->last_tag, send->tag);
    }
    if (PLOG_UNLIKELY(plog_thread_is_frozen(record->thread)))
        return;
    add_message(&record->sizes[plog_size_class(bytes)], bytes);
    if (peer)
        add_message(&peer->flow, bytes);
}

static void moved(struct plog_intent *intent, const struct plog_transfer *transfer) {
    struct plog_mpi_record *record = (struct plog_mpi_record *)intent;
    if (transfer->direction == PLOG_SENDING)
        count_send(record, transfer, transfer->bytes);
    else if ((unsigned)transfer->peer < (unsigned)record->world_ranks)
        PLOG_OWNER_ADD(record->peers[transfer->peer].received, 1);
    else
        PLOG_STORE(record->has_unknown_senders, true);
}

static PLOG_NOINLINE void keep(struct plog_mpi_record *record, struct plog_selection *selection,
                               const struct plog_node *node, const struct plog_traffic *traffic, uint64_t key,
                               int64_t interval) {
    const struct plog_intent *intent = &record->intent;
    const struct plog_site *site = intent->origin;
    double bytes = traffic->sent_bytes + traffic->received_bytes + traffic->quantity + (double)intent->watched_bytes;
    plog_selection_keep(
        selection,
        (struct plog_kept_call){key, selection->last_end - PLOG_LOAD(node->began), interval, .bytes = (float)bytes,
                                .end = (float)selection->last_end, .number = (uint32_t)PLOG_LOAD(site->count),
                                .site = (uint16_t)(site - record->sites), .waiting = (uint16_t)intent->waiting},
        record, node);
}

PLOG_ALWAYS_INLINE void offer(struct plog_mpi_record *record, struct plog_selection *selection,
                              const struct plog_node *node, const struct plog_traffic *traffic, uint64_t key,
                              int64_t now) {
    int64_t interval = now > selection->last_end ? now - selection->last_end : 1;
    selection->last_end = now;
    if (PLOG_UNLIKELY(plog_selection_takes(selection, key, interval)))
        keep(record, selection, node, traffic, key, interval);
}

static PLOG_NOINLINE void offer_collective(struct plog_mpi_record *record, const struct plog_node *node,
                                           const struct plog_traffic *traffic, int64_t now) {
    const struct plog_transfer *transfer = record->intent.transfers;
    uint64_t key = plog_hash_pair(transfer->comm->id, transfer->number);
    offer(record, &record->selections[PLOG_COLLECTIVE_CALLS], node, traffic, plog_hash_pair(key, key), now);
    if (record->thread->is_main)
        plog_recent_restart();
}

PLOG_ALWAYS_INLINE void lose_track(struct plog_mpi_record *record) {
    PLOG_STORE(record->polled_site, NULL);
    PLOG_STORE(record->last_progress, PLOG_PROGRESS_UNKNOWN);
}

static void ended(struct plog_intent *intent, const struct plog_node *node, const struct plog_traffic *traffic,
                  int64_t now) {
    struct plog_mpi_record *record = (struct plog_mpi_record *)intent;
    struct plog_site *site = PLOG_LOAD(record->open_site);
    PLOG_STORE(record->open_site, NULL);
    if (intent->count > 0 && intent->transfers->direction == PLOG_SENDING && traffic->sends > 0)
        count_send(record, intent->transfers,
                   intent->transfers->bytes >= 0 ? intent->transfers->bytes : (int64_t)traffic->sent_bytes);
    if (PLOG_UNLIKELY(!node || !site)) {
        lose_track(record);
        return;
    }
    int64_t ticks = now - PLOG_LOAD(node->began);
    PLOG_OWNER_ADD(site->count, 1);
    PLOG_OWNER_ADD(site->ticks, ticks);
    if (PLOG_LOAD(record->polled_site) && (intent->waiting == PLOG_POLLS || PLOG_LOAD(site->polls) > 0))
        PLOG_OWNER_ADD(site->after_polls, now - ticks - PLOG_LOAD(record->last_poll));
    if (intent->waiting == PLOG_POLLS) {
        PLOG_OWNER_ADD(site->polls, 1);
        PLOG_OWNER_ADD(site->polling_ticks, ticks);
        if (!PLOG_LOAD(record->polled_site)) {
            record->first_poll = *intent;
            PLOG_STORE(record->polled_ticks, 0);
        }
        PLOG_OWNER_ADD(record->polled_ticks, ticks);
        PLOG_STORE(record->polled_site, site);
        PLOG_STORE(record->last_poll, now);
        return;
    }
    double given = traffic->sent_bytes + traffic->quantity;
    PLOG_OWNER_ADD(site->bytes, given > 0 ? given : traffic->received_bytes);
    PLOG_STORE(record->polled_site, NULL);
    PLOG_STORE(record->last_progress, now);
    if (intent->waiting == PLOG_NEVER_WAITS)
        PLOG_OWNER_ADD(site->prompt_ticks, ticks);
    else if (plog_waits_in_collective(intent->waiting))
        offer_collective(record, node, traffic, now);
    else /* Multiples of the golden ratio are spread evenly, whatever the period of the program's loop. */
        offer(record, &record->selections[PLOG_MESSAGE_CALLS], node, traffic,
              record->draws += UINT64_C(0x9e3779b97f4a7c15), now);
}

PLOG_ALWAYS_INLINE struct plog_mpi_record *record_of(const struct plog_thread *thread) {
    struct plog_mpi_record *record = PLOG_LOAD(thread->mpi_record);
    return PLOG_LIKELY(record && record->generation == PLOG_LOAD(plog_sites_generation)) ? record : NULL;
}

static bool polls(struct plog_untimed_poll *poll, const void *caller, const void *frame, struct plog_thread *thread) {
    struct plog_mpi_record *record = record_of(thread);
    if (PLOG_UNLIKELY(!record || !PLOG_LOAD(record->polled_site)))
        return false;
    struct plog_site *site = known_site(record, poll->node, (struct plog_wrapper_frame){caller, frame, NULL});
    if (PLOG_UNLIKELY(!site))
        return false;
    plog_wrapped_count_untimed(thread, poll->node);
    poll->site = site;
    PLOG_OWNER_ADD(site->untimed_polls, 1);
    return true;
}

static void timed(struct plog_thread *thread, struct plog_site *site, int64_t ticks, int64_t now, bool has_found) {
    struct plog_mpi_record *record = record_of(thread);
    if (!record)
        return;
    PLOG_OWNER_ADD(site->ticks, ticks);
    PLOG_OWNER_ADD(*(has_found ? &site->prompt_ticks : &site->polling_ticks), ticks);
    PLOG_OWNER_ADD(site->after_polls, now - ticks - PLOG_LOAD(record->last_poll));
    PLOG_OWNER_ADD(record->polled_ticks, ticks);
    PLOG_STORE(record->last_poll, now);
}

static void missed(struct plog_thread *thread) {
    if (record_of(thread))
        lose_track(record_of(thread));
}

static void unpolled(struct plog_site *site) {
    PLOG_OWNER_ADD(site->untimed_polls, -1);
}

const struct plog_mpi_listener plog_sites_listener = {began, moved, ended, polls, unpolled, timed, missed};
