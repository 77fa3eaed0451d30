/* The driver's commands for MPI and plog_mpi.h. */
#include "driver.h"

#include <plog/plog_mpi.h>

#include <stdlib.h>
#include <string.h>

static MPI_Comm part = MPI_COMM_NULL;
static int barriers;
static const char *wait_in_barrier;

static MPI_Comm comm_named(const char *name) {
    if (strcmp(name, "world") == 0)
        return MPI_COMM_WORLD;
    return strcmp(name, "part") == 0 ? part : MPI_COMM_NULL;
}

/* Stands in front of MPI's own, to count PLog's barriers and to let scripted time pass in them. */
int PMPI_Barrier(MPI_Comm comm) {
    int nothing = 0;
    int total;
    barriers++;
    if (wait_in_barrier)
        run_plog_command(&(struct call){.command = "advance", .words = {wait_in_barrier}});
    return PMPI_Allreduce(&nothing, &total, 1, MPI_INT, MPI_SUM, comm);
}

static int sync_event(struct call *call) {
    barriers = 0;
    wait_in_barrier = call->words[2];
    PLogErr error = PLogEventSync(event_named(call->words[0]), comm_named(call->words[1]));
    wait_in_barrier = NULL;
    call->value = barriers;
    return error;
}

int run_mpi_command(struct call *call) {
    int provided;
    if (is(call, "mpi_init"))
        return MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    if (is(call, "mpi_finalize"))
        return MPI_Finalize();
    if (is(call, "split"))
        return MPI_Comm_split(MPI_COMM_WORLD, (int)strtol(call->words[0], NULL, 10), 0, &part);
    if (is(call, "free_part"))
        return MPI_Comm_free(&part);
    if (is(call, "set_comm"))
        return PLogSetComm(comm_named(call->words[0]));
    if (is(call, "sync"))
        return sync_event(call);
    return UNKNOWN_COMMAND;
}
