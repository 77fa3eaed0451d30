/* The heat equation u_t = u_xx + u_yy on the unit square, with u = 0 on its edge.
 * Crank-Nicolson in time and five points in space; each step is solved by conjugate gradients. */
#ifndef HEAT_H
#define HEAT_H

#include <plog/plog_mpi.h>

enum { X, Y };
enum { LOW, HIGH };

/* This rank's block of the n x n inner points. A field also has a halo, one point wide. */
struct grid {
    MPI_Comm comm;
    int rank;
    int n;
    double spacing;
    int first[2], count[2];
    int neighbour[2][2];
    MPI_Datatype edge[2]; /* The points that go to a neighbour along each axis. */
    PLogClass field_class;
    PLogEvent halo_event, message_event, sum_event;
};

/* i and j run from 0 to count - 1; the halo is at -1 and at count. */
static inline int at(const struct grid *grid, int i, int j) {
    return (j + 1) * (grid->count[X] + 2) + i + 1;
}

static inline double points(const struct grid *grid) {
    return (double)grid->count[X] * grid->count[Y];
}

/* grid.c */
void grid_create(struct grid *grid, int n);
void grid_destroy(struct grid *grid);
double *field_create(const struct grid *grid);
void field_destroy(const struct grid *grid, double *field);
void exchange_halo(const struct grid *grid, double *field);
double reduce(const struct grid *grid, double value, MPI_Op operation);

/* solver.c */
struct solver {
    const struct grid *grid;
    double weight; /* Half the time step over the squared spacing. */
    double *residual, *direction, *product;
    PLogEvent rhs_event, solve_event, stencil_event, dot_event, update_event;
};

void solver_create(struct solver *solver, const struct grid *grid, double time_step);
void solver_destroy(struct solver *solver);
/* Returns the number of iterations. */
int solver_advance(const struct solver *solver, double *u);

/* exact.c */
void set_exact(const struct grid *grid, double time, double *field);
double largest_error(const struct grid *grid, double time, const double *u);

/* output.c */
bool write_image(const struct grid *grid, const double *u, const char *path);

#endif
