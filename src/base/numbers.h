/* Small sums that several parts need. */
#ifndef PLOG_BASE_NUMBERS_H
#define PLOG_BASE_NUMBERS_H

#include <stdint.h>

static inline int64_t plog_larger(int64_t first, int64_t second) {
    return first > second ? first : second;
}

/* Reorders the values, of which there is at least one. */
double plog_median(double *values, int count);

#endif
