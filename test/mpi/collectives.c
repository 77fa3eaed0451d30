/* Each collective is made blocking, nonblocking and, from MPI-4, persistent. The root is rank 1. An argument that MPI
 * ignores on this rank is given as null. */
#include "calls.h"

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows neither PMPI_Wait nor the Test family. */

#define WORLD MPI_COMM_WORLD
#define NONE MPI_DATATYPE_NULL

static MPI_Request request;

static void reset(void) {
    note_data();
    for (int at = 0; at < ROOM; at++)
        in[at] = rank + at;
}

static void finish(void) {
    PMPI_Wait(&request, MPI_STATUS_IGNORE);
    reset();
}

#ifdef PLOG_MPI_HAS_PERSISTENT_COLLECTIVES
static bool with_persistent = true;

static void start_once(void) {
    PLAIN(Start, &request);
    finish();
    PLAIN(Request_free, &request);
}
#define PERSISTENT(name, ...)                                                                                          \
    (with_persistent ? CALL(name##_init, __VA_ARGS__, MPI_INFO_NULL, &request), start_once() : (void)0)
#else
static bool with_persistent;
#define PERSISTENT(name, ...) (void)0
#endif

#define EVERY_FORM(name, nonblocking, ...)                                                                             \
    CALL(name, __VA_ARGS__), reset(), CALL(nonblocking, __VA_ARGS__, &request), finish(), PERSISTENT(name, __VA_ARGS__)

static const count_t rising[MOST_RANKS] = {1, 2, 3, 4};
static const offset_t places[MOST_RANKS] = {0, 10, 20, 30};
static const offset_t byte_places[MOST_RANKS] = {0, 40, 80, 120};

static void make_counts(count_t *counts, MPI_Datatype *types, count_t count, MPI_Datatype type) {
    for (int at = 0; at < MOST_RANKS; at++) {
        counts[at] = count;
        types[at] = type;
    }
}

static void call_rooted(MPI_Comm comm, int root, bool is_root, int place) {
    MPI_Datatype at_root = is_root ? MPI_INT : NONE;
    const count_t *counts = is_root ? rising : NULL;
    EVERY_FORM(Bcast, Ibcast, in, 7, MPI_INT, root, comm);
    EVERY_FORM(Scatter, Iscatter, out, 2, at_root, in, 2, MPI_INT, root, comm);
    EVERY_FORM(Scatterv, Iscatterv, out, counts, places, at_root, in, place + 1, MPI_INT, root, comm);
    EVERY_FORM(Gather, Igather, out, 3, MPI_INT, in, 3, at_root, root, comm);
    EVERY_FORM(Gatherv, Igatherv, out, place + 1, MPI_INT, in, counts, places, at_root, root, comm);
    EVERY_FORM(Reduce, Ireduce, out, in, 5, MPI_INT, MPI_MAX, root, comm);
}

static void call_unrooted(MPI_Comm comm, int place) {
    count_t own[MOST_RANKS];
    MPI_Datatype own_types[MOST_RANKS];
    const MPI_Datatype types[MOST_RANKS] = {MPI_INT, MPI_SHORT, MPI_INT, MPI_SHORT};
    make_counts(own, own_types, place + 1, types[place]);
    EVERY_FORM(Allgather, Iallgather, out, 4, MPI_INT, in, 4, MPI_INT, comm);
    EVERY_FORM(Allgatherv, Iallgatherv, out, place + 1, MPI_INT, in, rising, places, MPI_INT, comm);
    EVERY_FORM(Alltoall, Ialltoall, out, 2, MPI_INT, in, 2, MPI_INT, comm);
    EVERY_FORM(Alltoallv, Ialltoallv, out, rising, places, MPI_INT, in, own, places, MPI_INT, comm);
    EVERY_FORM(Alltoallw, Ialltoallw, out, rising, byte_places, types, in, own, byte_places, own_types, comm);
    EVERY_FORM(Allreduce, Iallreduce, out, in, 6, MPI_INT, MPI_SUM, comm);
    PLAIN(Barrier, comm);
    PLAIN(Ibarrier, comm, &request), finish();
}

void call_collectives(void) {
    call_rooted(WORLD, 1, rank == 1, rank);
    call_unrooted(WORLD, rank);
    EVERY_FORM(Reduce_scatter_block, Ireduce_scatter_block, out, in, 3, MPI_INT, MPI_SUM, WORLD);
    EVERY_FORM(Reduce_scatter, Ireduce_scatter, out, in, rising, MPI_INT, MPI_SUM, WORLD);
    EVERY_FORM(Scan, Iscan, out, in, 8, MPI_INT, MPI_SUM, WORLD);
    EVERY_FORM(Exscan, Iexscan, out, rank ? in : out + 100, 9, MPI_INT, MPI_SUM, WORLD);
#ifdef PLOG_MPI_HAS_PERSISTENT_COLLECTIVES
    PLAIN(Barrier_init, WORLD, MPI_INFO_NULL, &request), start_once();
#endif
}

/* NOLINTBEGIN(performance-no-int-to-ptr) */
void call_in_place(void) {
    bool is_root = rank == 1;
    const void *source = is_root ? MPI_IN_PLACE : out;
    MPI_Datatype type = is_root ? NONE : MPI_INT;
    count_t twos[MOST_RANKS];
    MPI_Datatype shorts[MOST_RANKS];
    make_counts(twos, shorts, 2, MPI_SHORT);
    with_persistent = false;
    EVERY_FORM(Scatter, Iscatter, out, 2, MPI_INT, is_root ? MPI_IN_PLACE : in, is_root ? 0 : 2, type, 1, WORLD);
    EVERY_FORM(Gather, Igather, source, is_root ? 99 : 3, type, in, 3, MPI_INT, 1, WORLD);
    EVERY_FORM(Gatherv, Igatherv, source, is_root ? 99 : rank + 1, type, in, rising, places, MPI_INT, 1, WORLD);
    EVERY_FORM(Reduce, Ireduce, source, in, 5, MPI_INT, MPI_MAX, 1, WORLD);
    EVERY_FORM(Allgather, Iallgather, MPI_IN_PLACE, 99, NONE, in, 4, MPI_INT, WORLD);
    EVERY_FORM(Allgatherv, Iallgatherv, MPI_IN_PLACE, 99, NONE, in, rising, places, MPI_INT, WORLD);
    EVERY_FORM(Alltoall, Ialltoall, MPI_IN_PLACE, 99, NONE, in, 2, MPI_INT, WORLD);
    EVERY_FORM(Alltoallv, Ialltoallv, MPI_IN_PLACE, NULL, NULL, NONE, in, twos, places, MPI_INT, WORLD);
    EVERY_FORM(Alltoallw, Ialltoallw, MPI_IN_PLACE, NULL, NULL, NULL, in, twos, byte_places, shorts, WORLD);
    EVERY_FORM(Allreduce, Iallreduce, MPI_IN_PLACE, in, 6, MPI_INT, MPI_SUM, WORLD);
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* The last rank is one group, and the others are the second, whose first is the root. */
void call_intercommunicators(void) {
    bool is_last = rank == ranks - 1;
    MPI_Comm group, bridge, merged;
    PLAIN(Comm_split, WORLD, is_last, rank, &group);
    PLAIN(Intercomm_create, group, 0, WORLD, is_last ? 0 : ranks - 1, 0, &bridge);
    with_persistent = false;
    int root = rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
    call_rooted(bridge, is_last ? 0 : root, rank == 0, is_last ? 0 : rank);
    call_unrooted(bridge, is_last ? 0 : rank);
    /* Both groups give 6 ints. */
    EVERY_FORM(Reduce_scatter_block, Ireduce_scatter_block, out, in, is_last ? 6 : 6 / (ranks - 1), MPI_INT, MPI_SUM,
               bridge);
    if (is_last || rank == 0)
        CALL(Sendrecv, out, 5, MPI_INT, 0, 0, in, ROOM, MPI_INT, 0, 0, bridge, MPI_STATUS_IGNORE);
    PLAIN(Intercomm_merge, bridge, is_last, &merged);
    MPI_Comm_free(&merged);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&group);
}

static void make_other_communicators(MPI_Comm grid) {
    MPI_Comm made[7];
    MPI_Group group;
    MPI_Comm_group(WORLD, &group);
    PLAIN(Comm_dup, WORLD, &made[0]);
    PLAIN(Comm_dup_with_info, WORLD, MPI_INFO_ENV, &made[1]);
    PLAIN(Comm_idup, WORLD, &made[2], &request), finish();
    PLAIN(Comm_create, WORLD, group, &made[3]);
    PLAIN(Comm_create_group, WORLD, group, 0, &made[4]);
    PLAIN(Comm_split_type, WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made[5]);
    PLAIN(Cart_sub, grid, (int[]){1}, &made[6]);
    MPI_Group_free(&group);
    for (int at = 0; at < 7; at++)
        MPI_Comm_free(&made[at]);
}

/* A line, whose ends have one neighbour each; then three graphs in which each rank sends to the right. */
void call_neighbours(void) {
    const count_t from_sides[] = {2, 1};
    const count_t threes[] = {3, 3};
    const MPI_Aint bytes[] = {0, 40};
    const MPI_Datatype types[] = {MPI_INT, MPI_SHORT};
    const MPI_Datatype swapped[] = {MPI_SHORT, MPI_INT};
    MPI_Comm line, graphs[3];
    PLAIN(Cart_create, WORLD, 1, &ranks, (int[]){0}, 0, &line);
    EVERY_FORM(Neighbor_allgather, Ineighbor_allgather, out, 4, MPI_INT, in, 4, MPI_INT, line);
    EVERY_FORM(Neighbor_allgatherv, Ineighbor_allgatherv, out, 3, MPI_INT, in, threes, places, MPI_INT, line);
    EVERY_FORM(Neighbor_alltoallv, Ineighbor_alltoallv, out, rising, places, MPI_INT, in, from_sides, places, MPI_INT,
               line);
    EVERY_FORM(Neighbor_alltoallw, Ineighbor_alltoallw, out, rising, bytes, types, in, from_sides, bytes, swapped,
               line);
    EVERY_FORM(Neighbor_alltoall, Ineighbor_alltoall, out, 5, MPI_INT, in, 5, MPI_INT, line);

    const int one = 1;
    int ends[MOST_RANKS], selves[MOST_RANKS];
    for (int at = 0; at < ranks; at++) {
        ends[at] = at + 1;
        selves[at] = at;
    }
    PLAIN(Graph_create, WORLD, ranks, ends, selves, 0, &graphs[0]);
    PLAIN(Dist_graph_create, WORLD, 1, &rank, &one, &right, &one, MPI_INFO_NULL, 0, &graphs[1]);
    PLAIN(Dist_graph_create_adjacent, WORLD, 1, &left, &one, 1, &right, &one, MPI_INFO_NULL, 0, &graphs[2]);
    for (int at = 0; at < 3; at++) {
        CALL(Neighbor_alltoall, out, 1, MPI_INT, in, 1, MPI_INT, graphs[at]), reset();
        MPI_Comm_free(&graphs[at]);
    }
    make_other_communicators(line);
    MPI_Comm_free(&line);
}

static int copy_with_a_barrier(MPI_Comm comm, int key, void *state, void *value, void *copy, int *flag) {
    (void)comm, (void)key, (void)state, (void)value, (void)copy;
    *flag = 0;
    return MPI_Barrier(MPI_COMM_SELF);
}

static int say_farewell(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    return MPI_Ssend(out, 1, MPI_INT, 1, 0, WORLD);
}

/* A call from inside a call, MPI_Pcontrol, and a message from inside rank 0's MPI_Finalize. */
void call_callbacks(void) {
    int key;
    MPI_Comm copy;
    MPI_Comm_create_keyval(copy_with_a_barrier, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(WORLD, key, NULL);
    PLAIN(Comm_dup, WORLD, &copy);
    MPI_Comm_delete_attr(WORLD, key);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_free(&copy);

    const int levels[] = {1, 0, 0, 2, 1, 2};
    for (int at = 0; at < 6; at++) {
        PLAIN(Pcontrol, levels[at]);
        CALL(Allreduce, out, in, 1 << at, MPI_INT, MPI_SUM, WORLD), reset();
    }

    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_farewell, &key, NULL);
    if (rank == 0)
        MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    else if (rank == 1)
        CALL(Recv, in, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Comm_free_keyval(&key);
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
