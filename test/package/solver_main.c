/* Marks an event, and leaves the run to the MPI wrappers. */
#include <plog/plog.h>

int solver_start(void);
int solver_solve(void);
int solver_finish(void);

int main(void) {
    solver_start();
    PLogRegionBegin("Solve");
    solver_solve();
    PLogRegionEnd("Solve");
    return solver_finish();
}
