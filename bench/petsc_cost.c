/* Prints the nanoseconds of a begin and an end of a PETSc event, under whichever handlers the options start. */
#include <petscsys.h>

int main(int argc, char **argv) {
    enum { CALLS = 200000, ROUNDS = 20 };
    PetscLogEvent event;
    double best = 1;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscLogEventRegister("Tiny", PETSC_OBJECT_CLASSID, &event));
    for (int round = 0; round < ROUNDS; round++) {
        double start = MPI_Wtime();
        for (int call = 0; call < CALLS; call++) {
            PetscCall(PetscLogEventBegin(event, 0, 0, 0, 0));
            PetscCall(PetscLogFlops(1));
            PetscCall(PetscLogEventEnd(event, 0, 0, 0, 0));
        }
        best = PetscMin(best, (MPI_Wtime() - start) / CALLS);
    }
    printf("%.1f\n", best * 1e9);
    return (int)PetscFinalize();
}
