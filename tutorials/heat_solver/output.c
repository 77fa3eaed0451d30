/* The temperature as a greyscale PGM image, written by all ranks at once. */
#include "heat.h"

#include <math.h>
#include <stdlib.h>

static bool write_pixels(const struct grid *grid, MPI_File file, const unsigned char *pixels) {
    char header[64];
    int header_size = snprintf(header, sizeof header, "P5\n%d %d\n255\n", grid->n, grid->n);
    const int whole[2] = {grid->n, grid->n};
    MPI_Datatype block;
    MPI_Type_create_subarray(2, whole, grid->count, grid->first, MPI_ORDER_FORTRAN, MPI_BYTE, &block);
    MPI_Type_commit(&block);
    int error = MPI_File_set_size(file, header_size + (MPI_Offset)grid->n * grid->n);
    if (grid->rank == 0)
        error |= MPI_File_write_at(file, 0, header, header_size, MPI_BYTE, MPI_STATUS_IGNORE);
    error |= MPI_File_set_view(file, header_size, MPI_BYTE, block, "native", MPI_INFO_NULL);
    error |= MPI_File_write_all(file, pixels, (int)points(grid), MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_Type_free(&block);
    return error == MPI_SUCCESS;
}

bool write_image(const struct grid *grid, const double *u, const char *path) {
    PLogEvent event;
    PLogEventRegister("Write image", PLOG_CLASS_NONE, &event);
    PLogEventSetKind(event, PLOG_KIND_WRITE_PARALLEL);
    unsigned char *pixels = malloc((size_t)points(grid));
    if (!pixels) {
        perror("heat");
        MPI_Abort(grid->comm, 2);
        return false;
    }
    for (int j = 0; j < grid->count[Y]; j++)
        for (int i = 0; i < grid->count[X]; i++)
            pixels[j * grid->count[X] + i] = (unsigned char)(255 * fmin(fmax(u[at(grid, i, j)], 0), 1));

    PLogEventBegin(event);
    MPI_File file;
    bool written =
        MPI_File_open(grid->comm, path, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file) == MPI_SUCCESS;
    if (written) {
        written = write_pixels(grid, file, pixels);
        written &= MPI_File_close(&file) == MPI_SUCCESS;
    }
    /* A write's quantity is its bytes. */
    PLogEventEndWith(event, 1, written ? points(grid) : 0);
    free(pixels);
    return written;
}
