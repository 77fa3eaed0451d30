/* The one list of errors. Each is also a kind of warning. */
#ifndef PLOG_BASE_ERRORS_H
#define PLOG_BASE_ERRORS_H

#include <plog/plog.h>

/* Gives the word that reports use for the error, such as "left_open". */
const char *plog_error_key(PLogErr error);
/* Gives PLOG_SUCCESS for an unknown one. */
PLogErr plog_error_with_key(const char *key);

static inline PLogErr plog_first_error(PLogErr first, PLogErr second) {
    return first ? first : second;
}

#endif
