/* What the environment tells of the job, with or without MPI. */
#ifndef PLOG_BASE_LAUNCHER_H
#define PLOG_BASE_LAUNCHER_H

struct plog_launch {
    int rank;  /* 0 where no launcher is seen. */
    int ranks; /* At least rank + 1; exact where the launcher tells it. */
};

struct plog_launch plog_launcher(void);
/* Gives the batch system's id of the job, or null. */
const char *plog_batch_job(void);

#endif
