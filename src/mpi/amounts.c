#include "mpi/amounts.h"

static bool is_intercommunicator(MPI_Comm comm) {
    int is_inter = 0;
    PMPI_Comm_test_inter(comm, &is_inter);
    return is_inter;
}

static int rank_in(MPI_Comm comm) {
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

bool plog_mpi_is_root(int root, MPI_Comm comm) {
    return root == MPI_ROOT || (root == rank_in(comm) && !is_intercommunicator(comm));
}

static MPI_Count count_of(const struct plog_mpi_blocks *blocks, int block) {
    if (!blocks->counts)
        return blocks->count;
    return blocks->count_size == sizeof(int) ? ((const int *)blocks->counts)[block]
                                             : ((const MPI_Count *)blocks->counts)[block];
}

double plog_mpi_block_bytes(const struct plog_mpi_blocks *blocks, int block) {
    return plog_mpi_bytes(count_of(blocks, block), blocks->types ? blocks->types[block] : blocks->type);
}

static double bytes_of_first(const struct plog_mpi_blocks *blocks, int number) {
    if (!blocks->counts)
        return number > 0 ? number * plog_mpi_block_bytes(blocks, 0) : 0;
    double bytes = 0;
    MPI_Count count = 0;
    for (int block = 0; block < number; block++)
        if (blocks->types)
            bytes += plog_mpi_block_bytes(blocks, block);
        else
            count += count_of(blocks, block);
    return bytes + plog_mpi_bytes(count, blocks->type);
}

double plog_mpi_own_block(struct plog_mpi_blocks blocks, MPI_Comm comm) {
    return plog_mpi_block_bytes(&blocks, rank_in(comm));
}

int plog_mpi_peers(MPI_Comm comm, bool own_group) {
    int size = 0;
    if (own_group || !is_intercommunicator(comm))
        PMPI_Comm_size(comm, &size);
    else
        PMPI_Comm_remote_size(comm, &size);
    return size;
}

bool plog_mpi_is_one_rank(MPI_Comm comm) {
    return comm && plog_mpi_peers(comm, true) == 1 && !is_intercommunicator(comm);
}

double plog_mpi_to_own_group(struct plog_mpi_blocks blocks, MPI_Comm comm) {
    return bytes_of_first(&blocks, plog_mpi_peers(comm, true));
}

double plog_mpi_to_all(struct plog_mpi_blocks blocks, MPI_Comm comm) {
    return bytes_of_first(&blocks, plog_mpi_peers(comm, false));
}

/* Beyond the edge of a Cartesian grid the neighbour is MPI_PROC_NULL, and its block is not sent. */
static double to_grid_neighbours(const struct plog_mpi_blocks *blocks, MPI_Comm comm) {
    int dimensions = 0;
    double bytes = 0;
    PMPI_Cartdim_get(comm, &dimensions);
    for (int dimension = 0; dimension < dimensions; dimension++) {
        int sides[2] = {MPI_PROC_NULL, MPI_PROC_NULL};
        PMPI_Cart_shift(comm, dimension, 1, &sides[0], &sides[1]);
        for (int side = 0; side < 2; side++)
            bytes += sides[side] == MPI_PROC_NULL ? 0 : plog_mpi_block_bytes(blocks, 2 * dimension + side);
    }
    return bytes;
}

double plog_mpi_to_neighbours(struct plog_mpi_blocks blocks, MPI_Comm comm) {
    int topology = MPI_UNDEFINED;
    int sources, weighted;
    int targets = 0;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_CART)
        return to_grid_neighbours(&blocks, comm);
    if (topology == MPI_GRAPH)
        PMPI_Graph_neighbors_count(comm, rank_in(comm), &targets);
    else if (topology == MPI_DIST_GRAPH)
        PMPI_Dist_graph_neighbors_count(comm, &sources, &targets, &weighted);
    return bytes_of_first(&blocks, targets);
}

static bool is_double(MPI_Datatype type) {
#ifdef MPI_REAL8
    if (type == MPI_REAL8)
        return true;
#endif
    return type == MPI_DOUBLE || type == MPI_DOUBLE_PRECISION || type == MPI_LONG_DOUBLE || type == MPI_DOUBLE_INT ||
           type == MPI_2DOUBLE_PRECISION || type == MPI_C_DOUBLE_COMPLEX || type == MPI_DOUBLE_COMPLEX;
}

static bool is_float(MPI_Datatype type) {
#ifdef MPI_REAL4
    if (type == MPI_REAL4)
        return true;
#endif
    return type == MPI_FLOAT || type == MPI_REAL || type == MPI_FLOAT_INT || type == MPI_2REAL ||
           type == MPI_C_FLOAT_COMPLEX || type == MPI_COMPLEX;
}

enum plog_mpi_counter plog_mpi_counter_of(MPI_Op op, MPI_Datatype type) {
    bool is_min = op == MPI_MIN || op == MPI_MINLOC;
    bool is_max = op == MPI_MAX || op == MPI_MAXLOC;
    if (is_double(type))
        return is_min ? MIN_DOUBLE : is_max ? MAX_DOUBLE : SUM_DOUBLE;
    if (is_float(type))
        return is_min ? MIN_FLOAT : is_max ? MAX_FLOAT : SUM_FLOAT;
    return is_min ? MIN_INT : is_max ? MAX_INT : SUM_INT;
}

void plog_mpi_add_traffic(struct plog_traffic *sum, const struct plog_traffic *more) {
    sum->sends += more->sends;
    sum->sent_bytes += more->sent_bytes;
    sum->receives += more->receives;
    sum->received_bytes += more->received_bytes;
    sum->reductions += more->reductions;
    sum->quantity += more->quantity;
}
