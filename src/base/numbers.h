/* Small numeric helpers. */
#ifndef PLOG_BASE_NUMBERS_H
#define PLOG_BASE_NUMBERS_H

#include <stdint.h>

static inline int64_t plog_larger(int64_t first, int64_t second) {
    return first > second ? first : second;
}

/* Returns the index of the first of the sorted values that is at least `least`, or `count`. */
static inline int plog_first_not_below(const uint32_t *values, int count, uint64_t least) {
    int low = 0;
    for (int high = count; low < high;) {
        int middle = low + (high - low) / 2;
        if (values[middle] < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Sorts the values in place and returns their median. `count` must be at least 1. */
double plog_median(double *values, int count);

#endif
