/* Uses all of plog_mpi.h. */
#include <plog/plog_mpi.h>

int main(int argc, char **argv) {
    PLogEvent event;
    MPI_Init(&argc, &argv);
    int errors = PLogSetComm(MPI_COMM_WORLD);
    errors |= PLogInitialize(&argc, &argv);
    errors |= PLogEventRegister("Exchange", PLOG_CLASS_NONE, &event);
    errors |= PLogEventSync(event, MPI_COMM_WORLD);
    errors |= PLogFinalize();
    MPI_Finalize();
    return errors;
}
