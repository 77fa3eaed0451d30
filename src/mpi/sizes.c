#include "mpi/sizes.h"

struct plog_mpi_sizes plog_mpi_sizes;

int64_t plog_mpi_ask_bytes(MPI_Count count, MPI_Datatype type) {
    MPI_Count size = 0;
    /* With a count of zero, the program may pass any value as the type. And MPICH 5 returns success from a call with
     * an unset handle, once the program's own error handler has returned. */
    if (count <= 0 || !type || type == MPI_DATATYPE_NULL || PMPI_Type_size_x(type, &size) != MPI_SUCCESS || size < 0)
        return 0;
    return (int64_t)((uint64_t)count * (uint64_t)size);
}

double plog_mpi_ask_bytes_in(const MPI_Status *status) {
    int count = 0;
    MPI_Count large_count = 0;
    PMPI_Get_count(status, MPI_BYTE, &count);
    if (count != MPI_UNDEFINED)
        return count > 0 ? count : 0;
    PMPI_Get_elements_x(status, MPI_BYTE, &large_count);
    return large_count > 0 ? (double)large_count : 0;
}

bool plog_mpi_ask_cancelled(const MPI_Status *status) {
    int cancelled = 0;
    PMPI_Test_cancelled(status, &cancelled);
    return cancelled;
}

static bool status_is_as_expected(void) {
    const MPI_Count past_an_int = 5000000001;
    MPI_Status status = {0};
    PMPI_Status_set_elements_x(&status, MPI_BYTE, past_an_int);
    PMPI_Status_set_cancelled(&status, 1);
    return PLOG_MPI_STATUS_BYTES(&status) == past_an_int && PLOG_MPI_STATUS_CANCELLED(&status);
}

void plog_mpi_learn_sizes(void) {
    /* The most common types come last, so that they win a hash collision. An MPI without Fortran defines the Fortran
     * types as MPI_DATATYPE_NULL. */
    const MPI_Datatype types[] = {
        MPI_PACKED,    MPI_LOGICAL, MPI_CHARACTER, MPI_COMPLEX,       MPI_DOUBLE_COMPLEX,   MPI_C_DOUBLE_COMPLEX,
        MPI_UINT64_T,  MPI_INT64_T, MPI_INT32_T,   MPI_UNSIGNED_CHAR, MPI_UNSIGNED_LONG,    MPI_UNSIGNED,
        MPI_LONG_LONG, MPI_LONG,    MPI_REAL,      MPI_INTEGER,       MPI_DOUBLE_PRECISION, MPI_FLOAT,
        MPI_CHAR,      MPI_BYTE,    MPI_INT,       MPI_DOUBLE};
    for (size_t at = 0; at < sizeof types / sizeof(MPI_Datatype); at++) {
        size_t place = plog_mpi_type_place(types[at]);
        plog_mpi_sizes.types[place].type = types[at];
        plog_mpi_sizes.types[place].size = (int)plog_mpi_ask_bytes(1, types[at]);
    }
    plog_mpi_sizes.knows_status = status_is_as_expected();
}
