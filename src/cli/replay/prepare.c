/* All that a replay needs is made before its clock starts. */
#include "cli/replay/player.h"

#include <stdlib.h>

static void *touched(struct plog_timeline *timeline, size_t size) {
    void *bytes = malloc(size + 1);
    if (plog_timeline_needs(timeline, bytes))
        explicit_bzero(bytes, size + 1);
    return bytes;
}

static void note_needs(struct plog_player *player, const struct plog_action *action, size_t *most_sent) {
    struct plog_timeline *timeline = player->spool->timeline;
    struct plog_player_slot *slot = &player->slots[action->slot + 1];
    size_t sent = (size_t)action->sent;
    size_t size = (size_t)action->received;
    if (action->type == PLOG_ACTION_COLLECTIVE) {
        player->owns_comm[action->comm] = true;
        /* A broadcast has one buffer, and MPI may look at a reduction's result on any rank. */
        size = size > sent ? size : sent;
        if (!slot->counts)
            slot->counts = touched(timeline, 4 * (size_t)timeline->ranks->head.world_size * sizeof(int));
    }
    slot->size = size > slot->size ? size : slot->size;
    *most_sent = sent > *most_sent ? sent : *most_sent;
}

void plog_player_prepare(struct plog_player *player) {
    struct plog_timeline *timeline = player->spool->timeline;
    size_t ranks = (size_t)timeline->ranks->head.world_size;
    size_t most_sent = 0;
    player->slots = calloc((size_t)player->spool->slots + 1, sizeof *player->slots);
    player->comms = calloc((size_t)timeline->comms.count, sizeof(MPI_Comm));
    player->owns_comm = calloc((size_t)timeline->comms.count, sizeof(bool));
    player->sent = calloc(2 * ranks, sizeof(int));
    if (!plog_timeline_needs(timeline, player->slots && player->comms && player->owns_comm && player->sent))
        return;
    player->received = player->sent + ranks;
    const struct plog_action *action;
    for (int64_t at = 0; (action = plog_spool_at(player->spool, at)); at++)
        if (action->type == PLOG_ACTION_SEND || action->type == PLOG_ACTION_RECEIVE ||
            action->type == PLOG_ACTION_COLLECTIVE)
            note_needs(player, action, &most_sent);
    player->out = touched(timeline, most_sent);
    for (int at = 0; at <= player->spool->slots; at++) {
        player->slots[at].request = MPI_REQUEST_NULL;
        player->slots[at].in = touched(timeline, player->slots[at].size);
    }
    int *upper_bound;
    int found;
    PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &upper_bound, &found);
    for (player->largest_tag = 32767; found && player->largest_tag <= (*upper_bound - 1) / 2;)
        player->largest_tag = 2 * player->largest_tag + 1;
}

static int compare_members(const void *first, const void *second) {
    const struct plog_rank_group *one = (*(const struct plog_comm *const *)first)->groups;
    const struct plog_rank_group *other = (*(const struct plog_comm *const *)second)->groups;
    int order = one->size - other->size;
    for (int place = 0; order == 0 && place < one->size; place++)
        order = plog_group_member(one, place) - plog_group_member(other, place);
    return order;
}

/* `ranks` has room for the world. */
static MPI_Comm make_comm(const struct plog_rank_group *members, int *ranks) {
    MPI_Group world, group;
    MPI_Comm comm;
    for (int place = 0; place < members->size; place++)
        ranks[place] = plog_group_member(members, place);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_incl(world, members->size, ranks, &group);
    PMPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &comm);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
    memset(ranks, 0, (size_t)members->size * sizeof *ranks);
    return comm;
}

/* Every rank makes its own in one order, so none waits for a rank that is busy with another. */
void plog_player_make_comms(struct plog_player *player) {
    const struct plog_comms *comms = &player->spool->timeline->comms;
    const struct plog_comm **used = calloc((size_t)comms->count, sizeof(void *));
    size_t count = 0;
    if (!used) {
        PMPI_Abort(MPI_COMM_WORLD, 2);
        return;
    }
    for (int number = 0; number < comms->count; number++)
        if (player->owns_comm[number])
            used[count++] = comms->by_number[number];
    qsort(used, count, sizeof(void *), compare_members);
    for (size_t at = 0; at < count; at++) {
        bool is_new = at == 0 || compare_members(&used[at - 1], &used[at]) != 0;
        player->comms[used[at]->number] =
            is_new ? make_comm(used[at]->groups, player->sent) : player->comms[used[at - 1]->number];
        player->owns_comm[used[at]->number] = is_new;
    }
    free(used);
}

void plog_player_free(struct plog_player *player) {
    for (int number = 0; player->comms && player->owns_comm && number < player->spool->timeline->comms.count; number++)
        if (player->owns_comm[number] && player->comms[number])
            PMPI_Comm_free(&player->comms[number]);
    for (int at = 0; player->slots && at <= player->spool->slots; at++) {
        free(player->slots[at].in);
        free(player->slots[at].counts);
    }
    free(player->slots);
    free(player->comms);
    free(player->owns_comm);
    free(player->sent);
    free(player->out);
}
