/* Reads the rank, the job's size and its id from the launcher's environment variables. It needs no MPI. */
#ifndef PLOG_BASE_LAUNCHER_H
#define PLOG_BASE_LAUNCHER_H

struct plog_launch {
    int rank;  /* 0 if no launcher is detected. */
    int ranks; /* Exact if the launcher exports it; otherwise rank + 1. */
};

struct plog_launch plog_launcher(void);
/* Returns how many ranks the launcher has started on this host, or 1 if it does not say. */
int plog_launcher_ranks_on_host(void);
/* Returns the batch system's job id, or null. */
const char *plog_batch_job(void);

#endif
