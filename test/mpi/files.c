/* Each way to write moves one more int than the last, and each way to read as many as its twin. */
#include "calls.h"

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows neither PMPI_Wait nor the Test family. */

static MPI_File file;
static MPI_Request request;

static void finish(void) {
    PMPI_Wait(&request, MPI_STATUS_IGNORE);
}

#define EVERY_WAY(verb, buffer, after)                                                                                 \
    PLAIN(File_seek, file, place, MPI_SEEK_SET);                                                                       \
    PLAIN(File_seek_shared, file, 4096, MPI_SEEK_SET);                                                                 \
    CALL(File_##verb, file, buffer, 1, MPI_INT, MPI_STATUS_IGNORE), after;                                             \
    CALL(File_##verb##_at, file, place + 200, buffer, 2, MPI_INT, MPI_STATUS_IGNORE), after;                           \
    CALL(File_##verb##_all, file, buffer, 3, MPI_INT, MPI_STATUS_IGNORE), after;                                       \
    CALL(File_##verb##_at_all, file, place + 220, buffer, 4, MPI_INT, MPI_STATUS_IGNORE), after;                       \
    CALL(File_##verb##_ordered, file, buffer, 5, MPI_INT, MPI_STATUS_IGNORE), after;                                   \
    CALL(File_i##verb, file, buffer, 6, MPI_INT, &request), finish(), after;                                           \
    CALL(File_i##verb##_at, file, place + 240, buffer, 7, MPI_INT, &request), finish(), after;                         \
    CALL(File_i##verb##_all, file, buffer, 8, MPI_INT, &request), finish(), after;                                     \
    CALL(File_i##verb##_at_all, file, place + 280, buffer, 9, MPI_INT, &request), finish(), after;                     \
    CALL(File_##verb##_all_begin, file, buffer, 10, MPI_INT);                                                          \
    PLAIN(File_##verb##_all_end, file, buffer, MPI_STATUS_IGNORE), after;                                              \
    CALL(File_##verb##_at_all_begin, file, place + 320, buffer, 11, MPI_INT);                                          \
    PLAIN(File_##verb##_at_all_end, file, buffer, MPI_STATUS_IGNORE), after;                                           \
    CALL(File_##verb##_ordered_begin, file, buffer, 12, MPI_INT);                                                      \
    PLAIN(File_##verb##_ordered_end, file, buffer, MPI_STATUS_IGNORE), after;                                          \
    PMPI_Barrier(MPI_COMM_WORLD);                                                                                      \
    /* The ranks come to these in any order. */                                                                        \
    CALL(File_##verb##_shared, file, buffer, 13, MPI_INT, MPI_STATUS_IGNORE);                                          \
    CALL(File_i##verb##_shared, file, buffer, 14, MPI_INT, &request), finish()

void call_files(void) {
    enum { SIZE = 8192 };
    const MPI_Offset place = 1024LL * rank;
    PLAIN(File_open, MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    PLAIN(File_preallocate, file, SIZE / 2);
    PLAIN(File_set_size, file, SIZE);
    PLAIN(File_set_view, file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    EVERY_WAY(write, out, (void)0);
    PLAIN(File_sync, file);
    PMPI_Barrier(MPI_COMM_WORLD);
    EVERY_WAY(read, in, note_data());
    /* The file ends 12 bytes on. */
    CALL(File_read_at, file, SIZE - 12, in, 100, MPI_INT, MPI_STATUS_IGNORE);
    PLAIN(File_close, &file);
    PMPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        PLAIN(File_delete, "data", MPI_INFO_NULL);
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
