#include "comm/gather.h"

#include "comm/comm.h"
#include "profile/merge.h"
#include "profile/pack.h"

/* No PLogErr is negative. */
enum { ANOTHER_PASS = -1 };

static bool receive_profile(struct plog_profile *profile, int from) {
    struct plog_buffer packed = {0};
    plog_profile_init(profile, from);
    bool received = plog_comm_receive(&packed, from) && plog_profile_unpack(profile, &packed);
    plog_buffer_free(&packed);
    return received;
}

void plog_gather_merged(struct plog_profile *profile) {
    int rank = plog_comm_rank();
    int size = plog_comm_size();
    /* A binomial tree: each rank holds a run of consecutive ranks, so the order of merging is fixed. */
    for (int64_t distance = 1; distance < size; distance *= 2) {
        if (rank & distance) {
            struct plog_buffer packed = {0};
            plog_profile_pack(profile, &packed);
            plog_comm_send(&packed, rank - (int)distance);
            plog_buffer_free(&packed);
            return;
        }
        if (rank + distance < size) {
            struct plog_profile later;
            if (receive_profile(&later, rank + (int)distance))
                plog_profile_merge(profile, &later);
            else
                profile->incomplete = true;
            plog_profile_free(&later);
        }
    }
}

bool plog_gather_each(const struct plog_buffer *own_packed, void (*visit)(void *, const struct plog_profile *),
                      void *context) {
    bool complete = true;
    plog_comm_from_root(ANOTHER_PASS);
    for (int rank = 0; rank < plog_comm_size(); rank++) {
        struct plog_profile profile;
        if (rank == 0 ? plog_profile_unpack(&profile, own_packed) : receive_profile(&profile, rank))
            visit(context, &profile);
        else
            complete = false;
        plog_profile_free(&profile);
    }
    return complete;
}

PLogErr plog_gather_finish(const struct plog_buffer *own_packed, PLogErr result) {
    int word;
    while ((word = plog_comm_from_root(result)) == ANOTHER_PASS)
        plog_comm_send(own_packed, 0);
    return word;
}
