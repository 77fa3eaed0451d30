#include "base/launcher.h"

#include "base/compiler.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>

/* Returns the variable's value, or -1 unless it is a non-negative integer. */
static int number_in(const char *variable) {
    const char *text = variable ? plog_environment(variable) : NULL;
    if (!text)
        return -1;
    char *end;
    long number = strtol(text, &end, 10);
    return *end || number < 0 || number >= INT_MAX ? -1 : (int)number;
}

struct plog_launch plog_launcher(void) {
    /* Slurm comes last, because an mpiexec inside a Slurm job inherits Slurm's variables. SLURM_NTASKS is not used,
     * because a batch script has it set even for a serial program. */
    static const struct {
        const char *rank, *ranks;
    } launchers[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                     {"PMI_RANK", "PMI_SIZE"},
                     {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                     {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
                     {"PALS_RANKID", NULL},
                     {"ALPS_APP_PE", NULL},
                     {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"},
                     {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (int at = 0; at < PLOG_COUNT_OF(launchers); at++) {
        int rank = number_in(launchers[at].rank);
        int ranks = number_in(launchers[at].ranks);
        if (rank >= 0)
            return (struct plog_launch){rank, ranks > rank ? ranks : rank + 1};
    }
    return (struct plog_launch){0, 1};
}

int plog_launcher_ranks_on_host(void) {
    int of_open_mpi = number_in("OMPI_COMM_WORLD_LOCAL_SIZE"), of_mpich = number_in("MPI_LOCALNRANKS");
    return of_open_mpi > 0 ? of_open_mpi : of_mpich > 0 ? of_mpich : 1;
}

const char *plog_batch_job(void) {
    static const char *const variables[] = {"SLURM_JOB_ID", "SLURM_JOBID", "PBS_JOBID",    "LSB_JOBID",
                                            "FLUX_JOB_ID",  "OAR_JOB_ID",  "COBALT_JOBID", "JOB_ID"};
    for (int at = 0; at < PLOG_COUNT_OF(variables); at++) {
        const char *job = plog_environment(variables[at]);
        if (job)
            return job;
    }
    return NULL;
}
