#include "comm/gather.h"

#include "comm/comm.h"
#include "profile/merge.h"
#include "profile/pack.h"

/* What rank 0 asks of the other ranks while it writes a report. */
struct order {
    enum { SEND_PROFILES, SEND_WHEREABOUTS, FINISH } task;
    int rank;       /* The rank whose whereabouts are wanted. */
    PLogErr result; /* The result of the report, sent with FINISH. */
};

static struct order broadcast(struct order order) {
    plog_comm_broadcast(&order, sizeof order);
    return order;
}

static bool receive_profile(struct plog_profile *profile, int from) {
    struct plog_buffer packed = {0};
    plog_profile_init(profile, from);
    bool received = plog_comm_receive(&packed, from) && plog_profile_unpack(profile, &packed);
    plog_buffer_free(&packed);
    return received;
}

void plog_gather_climb(void (*take)(void *context, int from), void (*give)(void *context, int to), void *context) {
    int rank = plog_comm_rank();
    int size = plog_comm_size();
    for (int64_t distance = 1; distance < size; distance *= 2) {
        if (rank & distance) {
            give(context, rank - (int)distance);
            return;
        }
        if (rank + distance < size)
            take(context, rank + (int)distance);
    }
}

static void take_profile(void *context, int from) {
    struct plog_profile *profile = context;
    struct plog_profile later;
    if (receive_profile(&later, from))
        plog_profile_merge(profile, &later);
    else
        profile->incomplete = true;
    plog_profile_free(&later);
}

static void give_profile(void *profile, int to) {
    struct plog_buffer packed = {0};
    plog_profile_pack(profile, &packed);
    plog_comm_send(&packed, to);
    plog_buffer_free(&packed);
}

void plog_gather_merged(struct plog_profile *profile) {
    plog_gather_climb(take_profile, give_profile, profile);
}

struct joining {
    struct plog_buffer *bytes;
    plog_buffer_joiner *join;
};

static void take_bytes(void *context, int from) {
    const struct joining *joining = context;
    struct plog_buffer later = {0};
    if (plog_comm_receive(&later, from))
        joining->join(joining->bytes, &later);
    else
        joining->bytes->failed = true;
    plog_buffer_free(&later);
}

static void give_bytes(void *context, int to) {
    plog_comm_send(((const struct joining *)context)->bytes, to);
}

bool plog_gather_everywhere(struct plog_buffer *bytes, plog_buffer_joiner *join) {
    plog_gather_climb(take_bytes, give_bytes, &(struct joining){bytes, join});
    bool shared = plog_comm_share(bytes);
    bytes->failed |= !shared;
    return shared;
}

void plog_gather_bands(struct plog_profile *merged, const struct plog_buffer *own_times) {
    static double times[PLOG_BANDED_ROWS * PLOG_RANK_BANDS];
    struct {
        int64_t count;
        uint64_t keys[PLOG_BANDED_ROWS];
    } chosen = {0};
    merged->bands.ranks = plog_comm_size();
    int bands = plog_band_count(&merged->bands), own_band = plog_comm_rank() / plog_ranks_per_band(&merged->bands);
    if (plog_comm_rank() == 0)
        chosen.count = plog_bands_choose(merged, plog_comm_size(), chosen.keys);
    plog_comm_broadcast(&chosen, sizeof chosen);
    for (int is_max = 0; is_max <= 1; is_max++) {
        const double *row_times = memset(times, 0, (size_t)(chosen.count * bands) * sizeof *times);
        for (int at = 0; at < chosen.count; at++)
            times[at * bands + own_band] = plog_bands_time_of(own_times, chosen.keys[at]);
        (is_max ? plog_comm_maximum : plog_comm_sum)(times, (int)chosen.count * bands);
        PLOG_EACH (struct plog_banded_row, banded, merged->bands.rows) {
            memcpy(is_max ? banded->max : banded->mean, row_times, (size_t)bands * sizeof *times);
            row_times += bands;
        }
    }
    plog_bands_finish(&merged->bands);
}

struct plog_whereabouts plog_gather_whereabouts(void *own, int rank) {
    struct plog_whereabouts place = *(const struct plog_whereabouts *)own;
    if (rank == plog_comm_rank() || plog_comm_size() == 1)
        return place;
    struct plog_buffer bytes = {0};
    broadcast((struct order){SEND_WHEREABOUTS, .rank = rank});
    bytes.failed |= !plog_comm_receive(&bytes, rank);
    struct plog_reader reader = plog_reader_of(&bytes);
    PLOG_UNPACK(&reader, place);
    plog_buffer_free(&bytes);
    return place;
}

bool plog_gather_each(const struct plog_buffer *own_packed, void (*visit)(void *, const struct plog_profile *),
                      void *context) {
    bool complete = true;
    broadcast((struct order){.task = SEND_PROFILES});
    for (int rank = 0; rank < plog_comm_size(); rank++) {
        struct plog_profile profile;
        bool is_there = rank == 0 ? plog_profile_unpack(&profile, own_packed) : receive_profile(&profile, rank);
        if (is_there && plog_profile_index(&profile))
            visit(context, &profile);
        else
            complete = false;
        plog_profile_free(&profile);
    }
    return complete;
}

PLogErr plog_gather_finish(const struct plog_buffer *own_packed, struct plog_whereabouts own_place, PLogErr result) {
    const struct plog_buffer place = {.bytes = (char *)&own_place, .size = sizeof own_place};
    struct order order;
    while ((order = broadcast((struct order){FINISH, .result = result})).task != FINISH)
        if (order.task == SEND_PROFILES || order.rank == plog_comm_rank())
            plog_comm_send(order.task == SEND_PROFILES ? own_packed : &place, 0);
    return order.result;
}
