/* Amounts of work. */
#ifndef PLOG_EVENT_WORK_H
#define PLOG_EVENT_WORK_H

#include <plog/plog.h>

#include <string.h>

/* Finite and not negative. Tested on the bits: comparing a NaN would trap in a program that asks for traps. */
static inline bool plog_is_amount(double amount) {
    const uint64_t infinity = UINT64_C(0x7FF) << 52;
    const uint64_t negative_zero = UINT64_C(1) << 63;
    uint64_t bits;
    memcpy(&bits, &amount, sizeof bits);
    return bits < infinity || bits == negative_zero;
}

PLogErr plog_warn_bad_amount(const char *call) __attribute__((cold));

#endif
