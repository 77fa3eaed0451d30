/* Each rank works on its right neighbour's window. */
#include "calls.h"

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows neither PMPI_Wait nor the Test family. */

#define WORLD MPI_COMM_WORLD
#define AT(place, count) right, place, count, MPI_INT

static void with_fences(MPI_Win window) {
    PLAIN(Win_fence, 0, window);
    CALL(Put, out, 1, MPI_INT, AT(0, 1), window);
    CALL(Put, out, 9, MPI_INT, MPI_PROC_NULL, 0, 9, MPI_INT, window);
    CALL(Accumulate, out, 2, MPI_INT, AT(10, 2), MPI_SUM, window);
    PLAIN(Win_fence, 0, window);
    CALL(Get, in, 3, MPI_INT, AT(10, 3), window);
    PLAIN(Win_fence, MPI_MODE_NOSUCCEED, window);
    note_data();
}

static void with_locks(MPI_Win window) {
    MPI_Request requests[4];
    PLAIN(Win_lock, MPI_LOCK_EXCLUSIVE, right, 0, window);
    CALL(Get_accumulate, out, 4, MPI_INT, in, 4, MPI_INT, AT(20, 4), MPI_SUM, window);
    CALL(Get_accumulate, NULL, 0, MPI_INT, in + 10, 5, MPI_INT, AT(30, 5), MPI_NO_OP, window);
    PLAIN(Fetch_and_op, out, in + 20, MPI_INT, right, 0, MPI_SUM, window);
    PLAIN(Compare_and_swap, out, out + 1, in + 21, MPI_INT, right, 10, window);
    PLAIN(Win_flush_local, right, window);
    PLAIN(Win_flush, right, window);
    PLAIN(Win_unlock, right, window);
    note_data();
    PMPI_Barrier(WORLD);

    PLAIN(Win_lock_all, 0, window);
    CALL(Rput, out, 6, MPI_INT, AT(40, 6), window, &requests[0]);
    CALL(Rget, in, 7, MPI_INT, AT(20, 7), window, &requests[1]);
    CALL(Raccumulate, out, 8, MPI_INT, AT(50, 8), MPI_SUM, window, &requests[2]);
    CALL(Rget_accumulate, out, 9, MPI_INT, in + 10, 9, MPI_INT, AT(60, 9), MPI_SUM, window, &requests[3]);
    PLAIN(Waitall, 4, requests, MPI_STATUSES_IGNORE);
    PLAIN(Win_flush_local_all, window);
    PLAIN(Win_flush_all, window);
    PLAIN(Win_sync, window);
    PLAIN(Win_unlock_all, window);
    note_data();
    PMPI_Barrier(WORLD);
}

static void with_groups(MPI_Win window) {
    MPI_Group all;
    MPI_Comm_group(WORLD, &all);
    for (int round = 0; round < 2; round++) {
        PLAIN(Win_post, all, 0, window);
        PLAIN(Win_start, all, 0, window);
        PLAIN(Win_complete, window);
        if (round == 0)
            PLAIN(Win_wait, window);
        for (int flag = round == 0; !flag;)
            MPI_Win_test(window, &flag);
    }
    MPI_Group_free(&all);
}

void call_one_sided(void) {
    static int exposed[ROOM];
    MPI_Win windows[4];
    void *base;
    CALL(Win_create, exposed, sizeof exposed, sizeof(int), MPI_INFO_NULL, WORLD, &windows[0]);
    with_fences(windows[0]);
    with_locks(windows[0]);
    with_groups(windows[0]);
    CALL(Win_allocate, 64, 1, MPI_INFO_NULL, WORLD, &base, &windows[1]);
    CALL(Win_allocate_shared, 64, 1, MPI_INFO_NULL, WORLD, &base, &windows[2]);
    PLAIN(Win_create_dynamic, MPI_INFO_NULL, WORLD, &windows[3]);
    for (int at = 0; at < 4; at++)
        PLAIN(Win_free, &windows[at]);
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
