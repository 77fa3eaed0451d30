/* The analytic solution that starts as 16 x(1-x) y(1-y). It is a product of two one-dimensional ones. */
#include "heat.h"

#include <math.h>

static double profile(double x, double time) {
    const double pi = acos(-1);
    if (time == 0)
        return 4 * x * (1 - x);
    double sum = 0;
    for (int mode = 1; mode * mode * pi * pi * time < 40; mode += 2) {
        double wave = mode * pi;
        sum += 32 / (wave * wave * wave) * sin(wave * x) * exp(-wave * wave * time);
    }
    return sum;
}

void set_exact(const struct grid *grid, double time, double *field) {
    PLOG_SCOPE("Analytic solution");
    /* The first row holds the factor in x, and so is scaled last. */
    for (int i = 0; i < grid->count[X]; i++)
        field[at(grid, i, 0)] = profile((grid->first[X] + i + 1) * grid->spacing, time);
    for (int j = grid->count[Y] - 1; j >= 0; j--) {
        double factor = profile((grid->first[Y] + j + 1) * grid->spacing, time);
        for (int i = 0; i < grid->count[X]; i++)
            field[at(grid, i, j)] = factor * field[at(grid, i, 0)];
    }
}

double largest_error(const struct grid *grid, double time, const double *u) {
    PLOG_SCOPE("Check");
    double *exact = field_create(grid);
    double largest = 0;
    set_exact(grid, time, exact);
    for (int j = 0; j < grid->count[Y]; j++)
        for (int k = at(grid, 0, j); k < at(grid, grid->count[X], j); k++)
            largest = fmax(largest, isnan(u[k]) ? INFINITY : fabs(u[k] - exact[k]));
    field_destroy(grid, exact);
    return reduce(grid, largest, MPI_MAX);
}
