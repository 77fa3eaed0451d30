/* Expands the including file's CALL macro once for each MPI function that calls.def describes. A function whose wrapper
 * is written by hand expands OWN_CALL instead. calls.def is read twice: the second pass makes MPI-4's large-count
 * forms, such as MPI_Send_c. */
#include "mpi/signatures.h"

#ifdef PLOG_MPI_HAS_PERSISTENT_COLLECTIVES
#define PERSISTENT(name, parameters, traffic, shape)                                                                   \
    SIZED(name##_init, parameters, INFO_REQUEST, MESSAGE, NO_COUNTER,                                                  \
          NOTED(PREPARES(among(comm, traffic)), A_COLLECTIVE(PREPARED(0), shape)))
#else
#define PERSISTENT(name, parameters, traffic, shape)
#endif
#define COLLECTIVE(name, nonblocking, parameters, kind, counter, traffic, shape)                                       \
    SIZED(name, parameters, NO_MORE, kind, counter,                                                                    \
          NOTED(MOVES(among(comm, traffic)), A_COLLECTIVE(AT_ONCE(0), shape)))                                         \
    SIZED(nonblocking, parameters, REQUEST, kind, counter,                                                             \
          NOTED(POSTS(among(comm, traffic)), A_COLLECTIVE(POSTED(0), shape)))                                          \
    PERSISTENT(name, parameters, traffic, shape)
#define AMONG_NEIGHBOURS(name, nonblocking, parameters, counter, traffic)                                              \
    COLLECTIVE(name, nonblocking, parameters, MESSAGE, counter, traffic, NEIGHBOURS(traffic))

#ifndef POLL_CALL
#define POLL_CALL(name, parameters, last, counter, is_idle, untimed_rule, rule)                                        \
    CALL(name, parameters, last, MESSAGE, counter, rule)
#endif

#define COUNT int
#define POLL(...) POLL_CALL(__VA_ARGS__)
#define OFFSET int
#define PLAIN(...) CALL(__VA_ARGS__)
#define SIZED(...) CALL(__VA_ARGS__)
#define BY_HAND(...) OWN_CALL(__VA_ARGS__)
#include "mpi/calls.def"
#undef COUNT
#undef POLL
#undef OFFSET
#undef PLAIN
#undef SIZED
#undef BY_HAND

#ifdef PLOG_MPI_HAS_LARGE_COUNTS
#define COUNT MPI_Count
#define POLL(...)
#define OFFSET MPI_Aint
#define PLAIN(...)
#define SIZED(name, ...) CALL(name##_c, __VA_ARGS__)
#define BY_HAND(...)
#include "mpi/calls.def"
#undef COUNT
#undef OFFSET
#undef PLAIN
#undef SIZED
#undef BY_HAND
#undef POLL
#endif

#undef AMONG_NEIGHBOURS
#undef COLLECTIVE
#undef PERSISTENT
#undef CALL
#undef OWN_CALL
#undef POLL_CALL
