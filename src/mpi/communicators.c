#include "mpi/communicators.h"

#include <pthread.h>
#include <stdlib.h>

enum { WORLD = PLOG_MPI_UNKNOWN_LINEAGE + 1, SELF, TAGGED };
enum { BUCKETS = 1024, HASHED_MEMBERS = 256, MAX_FOUNDED = 4096 };

struct plog_mpi_comm plog_mpi_world_comm = {.shared = {WORLD, .name = "MPI_COMM_WORLD"}, .lineage = WORLD};
struct plog_mpi_comm *_Atomic plog_mpi_comm_cache[1 << PLOG_MPI_COMM_CACHE_BITS];

static int attribute = MPI_KEYVAL_INVALID;
/* Guards the lists, and additions to the world's. It is never held across an MPI call. */
static pthread_mutex_t listing = PTHREAD_MUTEX_INITIALIZER;
static struct plog_mpi_comm *first_free, *by_handle[BUCKETS];

static struct plog_mpi_comm *take_memory(void) {
    pthread_mutex_lock(&listing);
    struct plog_mpi_comm *comm = first_free;
    if (comm) {
        first_free = comm->next_listed;
    } else if ((comm = calloc(1, sizeof *comm))) {
        comm->handle = MPI_COMM_NULL;
        comm->shared.next = plog_mpi_world.communicators;
        plog_mpi_world.communicators = &comm->shared;
    }
    pthread_mutex_unlock(&listing);
    return comm;
}

/* `like` gives its membership and its sizes. */
static struct plog_mpi_comm *new_comm(uint64_t lineage, const struct plog_mpi_comm *like) {
    struct plog_mpi_comm *comm = take_memory();
    if (!comm)
        return NULL;
    comm->lineage = lineage;
    comm->membership = like->membership;
    comm->peers = like->peers;
    comm->children = 0;
    comm->run = 0;
    comm->shared.id = plog_hash_pair(lineage, like->membership + (uint64_t)like->shared.members);
    comm->shared.members = like->shared.members;
    comm->shared.collectives = 0;
    *comm->shared.name = '\0';
    comm->has_name = false;
    comm->shared.is_live = true;
    return comm;
}

static uint64_t next_child(struct plog_mpi_comm *parent) {
    return plog_hash_pair(parent->lineage, ++parent->children);
}

static int on_duplicate(MPI_Comm handle, int key, void *state, void *parent, void *child, int *is_copied) {
    (void)handle, (void)key, (void)state;
    struct plog_mpi_comm *comm = new_comm(next_child(parent), parent);
    *(struct plog_mpi_comm **)child = comm;
    *is_copied = comm != NULL;
    return MPI_SUCCESS;
}

/* Returns the link to the handle's communicator, or the null link at the end of its bucket. */
static struct plog_mpi_comm **link_to(MPI_Comm handle) {
    struct plog_mpi_comm **link = &by_handle[plog_hash_pair((uintptr_t)handle, 0) % BUCKETS];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next_listed;
    return link;
}

static void list(struct plog_mpi_comm *comm, MPI_Comm handle) {
    pthread_mutex_lock(&listing);
    if (comm->handle == MPI_COMM_NULL) {
        comm->next_listed = NULL;
        *link_to(handle) = comm;
        comm->handle = handle;
    }
    pthread_mutex_unlock(&listing);
}

static void retire(struct plog_mpi_comm *comm) {
    pthread_mutex_lock(&listing);
    if (*link_to(comm->handle) == comm)
        *link_to(comm->handle) = comm->next_listed;
    comm->handle = MPI_COMM_NULL;
    comm->shared.is_live = false;
    free(atomic_exchange(&comm->world_ranks, NULL));
    comm->next_listed = first_free;
    first_free = comm;
    pthread_mutex_unlock(&listing);
}

/* MPI_COMM_SELF loses its attributes before the last report, which still makes calls on it. */
static int on_free(MPI_Comm handle, int key, void *comm, void *state) {
    (void)key, (void)state;
    if (comm != &plog_mpi_world_comm && handle != MPI_COMM_SELF)
        retire(comm);
    return MPI_SUCCESS;
}

/* Some MPIs search the whole world for each rank, so no more are translated than are needed. */
static void translate(MPI_Comm handle, bool is_remote, int count, const int *ranks, int *world_ranks) {
    MPI_Group group, everyone;
    (is_remote ? PMPI_Comm_remote_group : PMPI_Comm_group)(handle, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &everyone);
    PMPI_Group_translate_ranks(group, count, ranks, everyone, world_ranks);
    PMPI_Group_free(&everyone);
    PMPI_Group_free(&group);
}

/* Hashes up to `most` evenly spaced members of each group. */
static void learn_members(struct plog_mpi_comm *comm, MPI_Comm handle, int most) {
    int is_inter = 0;
    PMPI_Comm_test_inter(handle, &is_inter);
    for (int is_remote = 0; is_remote <= is_inter; is_remote++) {
        int ranks[HASHED_MEMBERS] = {0}, world_ranks[HASHED_MEMBERS] = {0};
        (is_remote ? PMPI_Comm_remote_size : PMPI_Comm_size)(handle, &comm->peers);
        int count = comm->peers < most ? comm->peers : most;
        for (int at = 0; at < count; at++)
            ranks[at] = (int)((int64_t)at * comm->peers / count);
        translate(handle, is_remote, count, ranks, world_ranks);
        comm->shared.members += comm->peers;
        comm->membership += plog_hash_bytes(world_ranks, (size_t)count * sizeof *world_ranks);
    }
}

/* Returns how often this rank has met such a communicator before, as each of its members has. */
static uint64_t count_founding(uint64_t likeness) {
    static struct { uint64_t likeness, count; } founded[MAX_FOUNDED];
    uint64_t count = 0;
    pthread_mutex_lock(&listing);
    int at = 0;
    while (at < MAX_FOUNDED && founded[at].count > 0 && founded[at].likeness != likeness)
        at++;
    if (at < MAX_FOUNDED) {
        founded[at].likeness = likeness;
        count = founded[at].count++;
    }
    pthread_mutex_unlock(&listing);
    return count;
}

/* The children that one call derives from a parent have no members in common, so their first ones tell them apart. */
static struct plog_mpi_comm *give_lineage(MPI_Comm handle, uint64_t lineage, bool is_derived) {
    struct plog_mpi_comm like = {.membership = 0};
    if (handle == MPI_COMM_NULL || attribute == MPI_KEYVAL_INVALID)
        return NULL;
    learn_members(&like, handle, is_derived ? 1 : HASHED_MEMBERS);
    if (!is_derived)
        like.membership += count_founding(plog_hash_pair(lineage, like.membership + (uint64_t)like.shared.members));
    struct plog_mpi_comm *comm = new_comm(lineage, &like);
    if (comm && PMPI_Comm_set_attr(handle, attribute, comm) != MPI_SUCCESS) {
        retire(comm);
        return NULL;
    }
    if (comm)
        list(comm, handle);
    return comm;
}

void plog_mpi_comms_start(void) {
    struct plog_mpi_comm *world = &plog_mpi_world_comm;
    PMPI_Comm_rank(MPI_COMM_WORLD, &plog_mpi_world.rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &plog_mpi_world.ranks);
    world->peers = world->shared.members = plog_mpi_world.ranks;
    world->shared.is_live = true;
    plog_mpi_world.communicators = &world->shared;
    if (PMPI_Comm_create_keyval(on_duplicate, on_free, &attribute, NULL) != MPI_SUCCESS)
        return;
    PMPI_Comm_set_attr(MPI_COMM_WORLD, attribute, world);
    give_lineage(MPI_COMM_SELF, SELF, true);
}

static void learn_name(struct plog_mpi_comm *comm, MPI_Comm handle) {
    char name[MPI_MAX_OBJECT_NAME] = "";
    int length = 0;
    PMPI_Comm_get_name(handle, name, &length);
    size_t kept = strnlen(name, sizeof comm->shared.name - 1);
    memcpy(comm->shared.name, name, kept);
    comm->shared.name[kept] = '\0';
}

/* A program names a communicator after it has made it, so the name is read at the first use. */
struct plog_mpi_comm *plog_mpi_comm_find(MPI_Comm handle) {
    pthread_mutex_lock(&listing);
    struct plog_mpi_comm *comm = *link_to(handle);
    bool lacks_name = comm && !comm->has_name;
    if (lacks_name)
        comm->has_name = true;
    pthread_mutex_unlock(&listing);
    if (lacks_name)
        learn_name(comm, handle);
    if (comm)
        PLOG_RELEASE(plog_mpi_comm_cache[plog_mpi_comm_place(handle)], comm);
    return comm;
}

struct plog_mpi_comm *plog_mpi_comm_meet(MPI_Comm handle) {
    struct plog_mpi_comm *comm = NULL;
    int found = 0;
    if (attribute == MPI_KEYVAL_INVALID || !handle || handle == MPI_COMM_NULL)
        return NULL;
    PMPI_Comm_get_attr(handle, attribute, &comm, &found);
    if (!found)
        return give_lineage(handle, PLOG_MPI_UNKNOWN_LINEAGE, false);
    list(comm, handle);
    return comm;
}

int plog_mpi_ask_world_rank(struct plog_mpi_comm *comm, int peer) {
    int world_rank = MPI_UNDEFINED;
    translate(comm->handle, comm->peers < comm->shared.members, 1, &peer, &world_rank);
    world_rank = world_rank == MPI_UNDEFINED ? PLOG_ANY : world_rank;
    _Atomic int *none = NULL, *ranks = comm->world_ranks ? NULL : calloc((size_t)comm->peers, sizeof *ranks);
    if (!atomic_compare_exchange_strong(&comm->world_ranks, &none, ranks))
        free(ranks);
    if ((ranks = comm->world_ranks))
        PLOG_STORE(ranks[peer], world_rank + 1);
    return world_rank;
}

void plog_mpi_comm_derive(MPI_Comm parent, MPI_Comm made) {
    struct plog_mpi_comm *comm = plog_mpi_comm_of(parent);
    if (comm)
        give_lineage(made, next_child(comm), true);
}

void plog_mpi_comm_found(int tag, MPI_Comm made) {
    give_lineage(made, plog_hash_pair(TAGGED, (uint32_t)tag), false);
}
