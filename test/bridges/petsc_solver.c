/* Solves a Poisson problem with KSP, and then the heat equation with TS. Only with WITH_PLOG does it know of PLog. */
#include <petscdmda.h>
#include <petscts.h>
#ifdef WITH_PLOG
#include <plog/plog.h>
#endif

enum { SIDE = 200 };

static PetscErrorCode assemble(DM grid, Mat *laplacian) {
    DMDALocalInfo own;
    PetscCall(DMCreateMatrix(grid, laplacian));
    PetscCall(DMDAGetLocalInfo(grid, &own));
    for (PetscInt j = own.ys; j < own.ys + own.ym; j++)
        for (PetscInt i = own.xs; i < own.xs + own.xm; i++) {
            const MatStencil cells[] = {{.j = j, .i = i},
                                        {.j = j - 1, .i = i},
                                        {.j = j + 1, .i = i},
                                        {.j = j, .i = i - 1},
                                        {.j = j, .i = i + 1}};
            PetscCall(
                MatSetValuesStencil(*laplacian, 1, cells, 5, cells, (PetscScalar[]){-4.01, 1, 1, 1, 1}, INSERT_VALUES));
        }
    PetscCall(MatAssemblyBegin(*laplacian, MAT_FINAL_ASSEMBLY));
    return MatAssemblyEnd(*laplacian, MAT_FINAL_ASSEMBLY);
}

static PetscErrorCode solve(Mat laplacian, Vec source, Vec field) {
    KSP solver;
    PetscInt iterations;
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
    PetscCall(KSPSetOperators(solver, laplacian, laplacian));
    PetscCall(KSPSetFromOptions(solver));
    PetscCall(KSPSolve(solver, source, field));
    PetscCall(KSPGetIterationNumber(solver, &iterations));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%d iterations\n", (int)iterations));
    return KSPDestroy(&solver);
}

static PetscErrorCode integrate(Mat laplacian, Vec field) {
    TS stepper;
    PetscCall(TSCreate(PETSC_COMM_WORLD, &stepper));
    PetscCall(TSSetProblemType(stepper, TS_LINEAR));
    PetscCall(TSSetRHSFunction(stepper, NULL, TSComputeRHSFunctionLinear, NULL));
    PetscCall(TSSetRHSJacobian(stepper, laplacian, laplacian, TSComputeRHSJacobianConstant, NULL));
    PetscCall(TSSetType(stepper, TSBEULER));
    PetscCall(TSSetTimeStep(stepper, 1));
    PetscCall(TSSetMaxSteps(stepper, 25));
    PetscCall(TSSetExactFinalTime(stepper, TS_EXACTFINALTIME_STEPOVER));
    PetscCall(TSSolve(stepper, field));
    return TSDestroy(&stepper);
}

static PetscErrorCode pause_inside_an_event(Vec source) {
    PetscLogEvent event;
    PetscCall(PetscLogEventRegister("Own", VEC_CLASSID, &event));
    PetscCall(PetscLogEventBegin(event, 0, 0, 0, 0));
    PetscCall(PetscLogFlops(7));
    PetscCall(PetscLogEventsPause());
    PetscCall(VecScale(source, 2));
    PetscCall(PetscLogEventsResume());
    return PetscLogEventEnd(event, 0, 0, 0, 0);
}

int main(int argc, char **argv) {
    DM grid;
    Mat laplacian;
    Vec source, field;
    PetscLogStage stage;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
#ifdef WITH_PLOG
    PLogInitialize(&argc, &argv);
#endif
    PetscCall(DMDACreate2d(PETSC_COMM_WORLD, DM_BOUNDARY_PERIODIC, DM_BOUNDARY_PERIODIC, DMDA_STENCIL_STAR, SIDE, SIDE,
                           PETSC_DECIDE, PETSC_DECIDE, 1, 1, NULL, NULL, &grid));
    PetscCall(DMSetUp(grid));
    PetscCall(assemble(grid, &laplacian));
    PetscCall(MatCreateVecs(laplacian, &source, &field));
    PetscCall(VecSetRandom(source, NULL));
    PetscCall(PetscLogStageRegister("Poisson", &stage));
    PetscCall(PetscLogStagePush(stage));
    PetscCall(pause_inside_an_event(source));
    PetscCall(solve(laplacian, source, field));
    PetscCall(PetscLogStagePop());
    PetscCall(integrate(laplacian, field));
    PetscCall(VecDestroy(&source));
    PetscCall(VecDestroy(&field));
    PetscCall(MatDestroy(&laplacian));
    PetscCall(DMDestroy(&grid));
#ifdef WITH_PLOG
    PLogFinalize();
#endif
    return (int)PetscFinalize();
}
