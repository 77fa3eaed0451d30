/* A program that knows nothing of PLog. It makes the MPI calls of the family that its argument names, and writes each
 * return code and all that it received to answer.RANK. scenarios/test_wrappers.py has what it should move. */
#ifndef CALLS_H
#define CALLS_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

/* Built a second time with LARGE, for the large-count forms. */
#if defined(LARGE) && defined(PLOG_MPI_HAS_LARGE_COUNTS)
#define SIZED(name) MPI_##name##_c
typedef MPI_Count count_t;
typedef MPI_Aint offset_t;
#else
#define SIZED(name) MPI_##name
typedef int count_t;
typedef int offset_t;
#endif

enum { ROOM = 256, MOST_RANKS = 4 };

extern int rank, ranks, left, right;
extern int out[ROOM], in[ROOM];

/* Notes the class of a return code, and clears `in` after noting it. */
void note_code(int result);
void note_data(void);
void note_number(long long number);

#define PLAIN(name, ...) note_code(MPI_##name(__VA_ARGS__))
#define CALL(name, ...) note_code(SIZED(name)(__VA_ARGS__))

void call_sends(void);
void call_completions(void);
void call_edges(void);
void call_errors(void);
void call_new_requests(void);
void call_huge(void);
void call_threads(void);
void call_collectives(void);
void call_in_place(void);
void call_intercommunicators(void);
void call_neighbours(void);
void call_one_sided(void);
void call_files(void);
void call_callbacks(void);

#endif
