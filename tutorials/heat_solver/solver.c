/* One time step: (1 - wL) u' = (1 + wL) u, where L is the five-point Laplacian without its spacing. */
#include "heat.h"

enum { MOST_ITERATIONS = 10000 };
static const double residual_reduction = 1e-6;

void solver_create(struct solver *solver, const struct grid *grid, double time_step) {
    PLogClass algebra;
    solver->grid = grid;
    solver->weight = time_step / (2 * grid->spacing * grid->spacing);
    solver->residual = field_create(grid);
    solver->direction = field_create(grid);
    solver->product = field_create(grid);
    PLogClassRegister("Algebra", &algebra);
    PLogEventRegister("Stencil", algebra, &solver->stencil_event);
    PLogEventRegister("Dot product", algebra, &solver->dot_event);
    PLogEventRegister("Vector update", algebra, &solver->update_event);
    PLogEventRegister("Right-hand side", PLOG_CLASS_NONE, &solver->rhs_event);
    /* One of TRUST's standard names: it has the kind SOLVER already, and its own row in -log_view tu. */
    PLogEventRegister("Linear solver resolutions Ax=B", PLOG_CLASS_NONE, &solver->solve_event);
}

void solver_destroy(struct solver *solver) {
    field_destroy(solver->grid, solver->residual);
    field_destroy(solver->grid, solver->direction);
    field_destroy(solver->grid, solver->product);
}

/* result = (a + bL) field */
static void apply_stencil(const struct solver *solver, double a, double b, double *field, double *result) {
    const struct grid *grid = solver->grid;
    const int row = grid->count[X] + 2;
    const double centre = a - 4 * b;
    exchange_halo(grid, field);
    PLogEventBegin(solver->stencil_event);
    for (int j = 0; j < grid->count[Y]; j++)
        for (int k = at(grid, 0, j); k < at(grid, grid->count[X], j); k++)
            result[k] = centre * field[k] + b * (field[k - 1] + field[k + 1] + field[k - row] + field[k + row]);
    PLogFlops(6 * points(grid));
    PLogEventEnd(solver->stencil_event);
}

static double dot(const struct solver *solver, const double *first, const double *second) {
    const struct grid *grid = solver->grid;
    double sum = 0;
    PLogEventBegin(solver->dot_event);
    for (int j = 0; j < grid->count[Y]; j++)
        for (int k = at(grid, 0, j); k < at(grid, grid->count[X], j); k++)
            sum += first[k] * second[k];
    PLogFlops(2 * points(grid));
    sum = reduce(grid, sum, MPI_SUM);
    PLogEventEnd(solver->dot_event);
    return sum;
}

/* result = base + scale * step */
static void update(const struct solver *solver, double *result, const double *base, double scale, const double *step) {
    const struct grid *grid = solver->grid;
    PLogEventBegin(solver->update_event);
    for (int j = 0; j < grid->count[Y]; j++)
        for (int k = at(grid, 0, j); k < at(grid, grid->count[X], j); k++)
            result[k] = base[k] + scale * step[k];
    PLogFlops(2 * points(grid));
    PLogEventEnd(solver->update_event);
}

int solver_advance(const struct solver *solver, double *u) {
    double *residual = solver->residual;
    double *direction = solver->direction;
    double *product = solver->product;

    /* With the old u as the first guess, the residual is 2wL u. */
    PLogEventBegin(solver->rhs_event);
    apply_stencil(solver, 0, 2 * solver->weight, u, residual);
    PLogEventEnd(solver->rhs_event);

    PLogEventBegin(solver->solve_event);
    double norm = dot(solver, residual, residual);
    double target = norm * residual_reduction * residual_reduction;
    double old_share = 0;
    int iterations = 0;
    for (; norm > target && iterations < MOST_ITERATIONS; iterations++) {
        update(solver, direction, residual, old_share, direction);
        apply_stencil(solver, 1, -solver->weight, direction, product);
        double length = norm / dot(solver, direction, product);
        update(solver, u, u, length, direction);
        update(solver, residual, residual, -length, product);
        double old_norm = norm;
        norm = dot(solver, residual, residual);
        old_share = norm / old_norm;
    }
    /* A solver's quantity is its iterations. */
    PLogEventEndWith(solver->solve_event, 1, iterations);
    return iterations;
}
