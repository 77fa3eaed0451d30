/* The domain decomposition, and all traffic between ranks. */
#include "heat.h"

#include <stdlib.h>

static void register_events(struct grid *grid) {
    PLogClass communication;
    PLogClassRegister("Field", &grid->field_class);
    PLogClassRegister("Communication", &communication);
    PLogEventRegister("Halo exchange", communication, &grid->halo_event);
    PLogEventSetKind(grid->halo_event, PLOG_KIND_HALO);
    PLogEventRegister("Sendrecv", communication, &grid->message_event);
    PLogEventSetKind(grid->message_event, PLOG_KIND_MESSAGE);
    PLogEventRegister("Allreduce", communication, &grid->sum_event);
    PLogEventSetKind(grid->sum_event, PLOG_KIND_REDUCTION);
}

void grid_create(struct grid *grid, int n) {
    PLOG_SCOPE("Decompose");
    int ranks, place[2];
    int blocks[2] = {0, 0};
    const int periodic[2] = {0, 0};
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, blocks);
    MPI_Cart_create(MPI_COMM_WORLD, 2, blocks, periodic, 0, &grid->comm);
    MPI_Comm_rank(grid->comm, &grid->rank);
    MPI_Cart_coords(grid->comm, grid->rank, 2, place);
    grid->n = n;
    grid->spacing = 1.0 / (n + 1);
    for (int axis = X; axis <= Y; axis++) {
        grid->first[axis] = n * place[axis] / blocks[axis];
        grid->count[axis] = n * (place[axis] + 1) / blocks[axis] - grid->first[axis];
        MPI_Cart_shift(grid->comm, axis, 1, &grid->neighbour[axis][LOW], &grid->neighbour[axis][HIGH]);
    }
    MPI_Type_vector(grid->count[Y], 1, grid->count[X] + 2, MPI_DOUBLE, &grid->edge[X]);
    MPI_Type_contiguous(grid->count[X], MPI_DOUBLE, &grid->edge[Y]);
    MPI_Type_commit(&grid->edge[X]);
    MPI_Type_commit(&grid->edge[Y]);
    register_events(grid);
    PLogAddElements((int64_t)points(grid));
}

void grid_destroy(struct grid *grid) {
    MPI_Type_free(&grid->edge[X]);
    MPI_Type_free(&grid->edge[Y]);
    MPI_Comm_free(&grid->comm);
}

static size_t field_bytes(const struct grid *grid) {
    return (size_t)(grid->count[X] + 2) * (size_t)(grid->count[Y] + 2) * sizeof(double);
}

double *field_create(const struct grid *grid) {
    double *field = calloc(1, field_bytes(grid));
    if (!field) {
        perror("heat");
        MPI_Abort(grid->comm, 2);
    }
    PLogObjectCreate(grid->field_class, (double)field_bytes(grid));
    return field;
}

void field_destroy(const struct grid *grid, double *field) {
    free(field);
    PLogObjectDestroy(grid->field_class, (double)field_bytes(grid));
}

static double *line_at(const struct grid *grid, double *field, int axis, int index) {
    return field + (axis == X ? at(grid, index, 0) : at(grid, 0, index));
}

/* Sends the edge on one side, and fills the halo on the other. */
static void shift(const struct grid *grid, double *field, int axis, int side) {
    int count = grid->count[axis];
    int to = grid->neighbour[axis][side];
    int from = grid->neighbour[axis][!side];
    double bytes = (double)sizeof(double) * grid->count[!axis];
    if (to == MPI_PROC_NULL && from == MPI_PROC_NULL)
        return;
    PLogEventBegin(grid->message_event);
    MPI_Sendrecv(line_at(grid, field, axis, side == LOW ? 0 : count - 1), 1, grid->edge[axis], to, 0,
                 line_at(grid, field, axis, side == LOW ? count : -1), 1, grid->edge[axis], from, 0, grid->comm,
                 MPI_STATUS_IGNORE);
    if (to != MPI_PROC_NULL)
        PLogAddSend(bytes);
    if (from != MPI_PROC_NULL)
        PLogAddReceive(bytes);
    PLogEventEnd(grid->message_event);
}

void exchange_halo(const struct grid *grid, double *field) {
    /* Under -log_sync, this tells waiting for a late rank from the cost of the exchange itself. */
    PLogEventSync(grid->halo_event, grid->comm);
    PLogEventBegin(grid->halo_event);
    for (int axis = X; axis <= Y; axis++) {
        shift(grid, field, axis, LOW);
        shift(grid, field, axis, HIGH);
    }
    PLogEventEnd(grid->halo_event);
}

double reduce(const struct grid *grid, double value, MPI_Op operation) {
    double result;
    PLogEventSync(grid->sum_event, grid->comm);
    PLogEventBegin(grid->sum_event);
    MPI_Allreduce(&value, &result, 1, MPI_DOUBLE, operation, grid->comm);
    PLogAddReduction();
    PLogEventEnd(grid->sum_event);
    return result;
}
