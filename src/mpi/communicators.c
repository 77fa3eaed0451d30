#include "mpi/communicators.h"

#include <pthread.h>
#include <stdlib.h>

enum { WORLD = PLOG_MPI_UNKNOWN_LINEAGE + 1, SELF, TAGGED };

struct plog_mpi_comm plog_mpi_world_comm = {.shared = {WORLD, .name = "MPI_COMM_WORLD"}, .lineage = WORLD};
struct plog_mpi_comm *_Atomic plog_mpi_comm_cache[1 << PLOG_MPI_COMM_CACHE_BITS];

static int attribute = MPI_KEYVAL_INVALID;
/* Guards the free list and additions to the world's list. It is never held across an MPI call. */
static pthread_mutex_t listing = PTHREAD_MUTEX_INITIALIZER;
static struct plog_mpi_comm *first_free;

static struct plog_mpi_comm *take_memory(void) {
    pthread_mutex_lock(&listing);
    struct plog_mpi_comm *comm = first_free;
    if (comm) {
        first_free = comm->next_free;
    } else if ((comm = calloc(1, sizeof *comm))) {
        comm->handle = MPI_COMM_NULL;
        comm->shared.next = plog_mpi_world.communicators;
        plog_mpi_world.communicators = &comm->shared;
    }
    pthread_mutex_unlock(&listing);
    return comm;
}

/* `like` gives its leaders and its sizes. */
static struct plog_mpi_comm *new_comm(uint64_t lineage, const struct plog_mpi_comm *like) {
    struct plog_mpi_comm *comm = take_memory();
    if (!comm)
        return NULL;
    comm->lineage = lineage;
    comm->leaders = like->leaders;
    comm->peers = like->peers;
    comm->children = 0;
    comm->run = 0;
    comm->shared.id = plog_hash_pair(lineage, like->leaders + (uint64_t)like->shared.members);
    comm->shared.members = like->shared.members;
    comm->shared.collectives = 0;
    *comm->shared.name = '\0';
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

static void retire(struct plog_mpi_comm *comm) {
    comm->handle = MPI_COMM_NULL;
    comm->shared.is_live = false;
    free(atomic_exchange(&comm->world_ranks, NULL));
    pthread_mutex_lock(&listing);
    comm->next_free = first_free;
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

/* Some MPIs search the whole world for each rank, so ranks are translated only as they are needed. */
static int translate(MPI_Comm handle, bool is_remote, int rank) {
    MPI_Group group, everyone;
    int world_rank = MPI_UNDEFINED;
    (is_remote ? PMPI_Comm_remote_group : PMPI_Comm_group)(handle, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &everyone);
    PMPI_Group_translate_ranks(group, 1, &rank, everyone, &world_rank);
    PMPI_Group_free(&everyone);
    PMPI_Group_free(&group);
    return world_rank == MPI_UNDEFINED ? PLOG_ANY : world_rank;
}

static struct plog_mpi_comm *give_lineage(MPI_Comm handle, uint64_t lineage) {
    struct plog_mpi_comm like = {.leaders = 0};
    int is_inter = 0;
    if (handle == MPI_COMM_NULL || attribute == MPI_KEYVAL_INVALID)
        return NULL;
    PMPI_Comm_test_inter(handle, &is_inter);
    for (int is_remote = 0; is_remote <= is_inter; is_remote++) {
        (is_remote ? PMPI_Comm_remote_size : PMPI_Comm_size)(handle, &like.peers);
        like.shared.members += like.peers;
        like.leaders += plog_hash_pair(WORLD, (uint32_t)translate(handle, is_remote, 0));
    }
    struct plog_mpi_comm *comm = new_comm(lineage, &like);
    if (!comm || PMPI_Comm_set_attr(handle, attribute, comm) == MPI_SUCCESS)
        return comm;
    retire(comm);
    return NULL;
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
    give_lineage(MPI_COMM_SELF, SELF);
}

static void learn_name(struct plog_mpi_comm *comm, MPI_Comm handle) {
    char name[MPI_MAX_OBJECT_NAME] = "";
    int length = 0;
    PMPI_Comm_get_name(handle, name, &length);
    size_t kept = strnlen(name, sizeof comm->shared.name - 1);
    memcpy(comm->shared.name, name, kept);
    comm->shared.name[kept] = '\0';
}

struct plog_mpi_comm *plog_mpi_comm_ask(MPI_Comm handle) {
    struct plog_mpi_comm *comm = NULL;
    int found = 0;
    /* Open MPI's Fortran layer passes a null pointer for an invalid handle. */
    if (attribute == MPI_KEYVAL_INVALID || !handle ||
        PMPI_Comm_get_attr(handle, attribute, &comm, &found) != MPI_SUCCESS)
        return NULL;
    if (!found && !(comm = give_lineage(handle, handle == MPI_COMM_SELF ? SELF : PLOG_MPI_UNKNOWN_LINEAGE)))
        return NULL;
    if (atomic_exchange(&comm->handle, handle) == MPI_COMM_NULL)
        learn_name(comm, handle);
    PLOG_RELEASE(plog_mpi_comm_cache[plog_mpi_comm_place(handle)], comm);
    return comm;
}

int plog_mpi_ask_world_rank(struct plog_mpi_comm *comm, int peer) {
    int world_rank = translate(comm->handle, comm->peers < comm->shared.members, peer);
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
        give_lineage(made, next_child(comm));
}

void plog_mpi_comm_found(int tag, MPI_Comm made) {
    give_lineage(made, plog_hash_pair(TAGGED, (uint32_t)tag));
}
