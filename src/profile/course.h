/* How one rank's run went over time, in bins of equal width. Only the findings read it, so it is neither merged nor
 * saved. */
#ifndef PLOG_PROFILE_COURSE_H
#define PLOG_PROFILE_COURSE_H

#include <stdint.h>

enum { PLOG_COURSE_BINS = 60, PLOG_COURSE_FUNCTIONS = 6 };

struct plog_course {
    /* The calls of the MPI call site that best marks the program's progress. A bin that does not lie wholly between
     * its first and last call has 0. */
    float beats[PLOG_COURSE_BINS];
    float descheduled[PLOG_COURSE_BINS];
    /* The program's own functions that take longest, the costliest first. */
    struct plog_course_function {
        uint64_t name; /* A hash, or 0 if there is no such function. */
        float seconds[PLOG_COURSE_BINS];
    } functions[PLOG_COURSE_FUNCTIONS];
};

#endif
