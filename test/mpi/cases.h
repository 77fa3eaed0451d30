/* The frame of an MPI program that runs the one function that its argument names. */
#ifndef CASES_H
#define CASES_H

#include <mpi.h>
#include <string.h>

static int rank, ranks;

struct named_case {
    const char *name;
    void (*run)(void);
};

#define CASE(name)                                                                                                     \
    { #name, name }

/* This is a macro so that it adds no function to the stacks. */
#define RUN_CASE(argc, argv, cases)                                                                                    \
    int provided;                                                                                                      \
    MPI_Init_thread(&(argc), &(argv), MPI_THREAD_MULTIPLE, &provided);                                                 \
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);                                                                              \
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);                                                                             \
    for (size_t at = 0; at < sizeof(cases) / sizeof *(cases); at++)                                                    \
        if ((argc) > 1 && strcmp((argv)[1], (cases)[at].name) == 0)                                                    \
    (cases)[at].run()

#endif
