/* Formats numbers for people to read, with four significant digits and a unit. Each function returns a short string
 * by value. */
#ifndef PLOG_BASE_UNITS_H
#define PLOG_BASE_UNITS_H

#include <stdbool.h>

enum plog_unit {
    PLOG_UNIT_NUMBER,
    PLOG_UNIT_SECONDS,      /* Time on the run's clock, which is recorded in ticks. */
    PLOG_UNIT_BUSY_SECONDS, /* A device's busy time, which accumulates like a work count. */
    PLOG_UNIT_BYTES
};

struct plog_cell {
    char text[32];
};

/* "1.250 s", "37.50 ms", "12 ns". */
struct plog_cell plog_cell_seconds(double seconds);
/* The same, with "~" before a rough one. */
struct plog_cell plog_cell_estimate(double seconds, bool is_rough);
/* For a long wait: "58 s", "12 min", "11 h". */
struct plog_cell plog_cell_duration(double seconds);
/* Integers of up to eight digits are printed in full, as in "1200". Other numbers look like "2.5" or "123.5 M". */
struct plog_cell plog_cell_number(double number);
struct plog_cell plog_cell_counted(double number, const char *noun);
/* With decimal prefixes: "512 B", "1.500 kB", "2.000 Gflop/s". */
struct plog_cell plog_cell_prefixed(double amount, const char *unit);
/* With binary prefixes, for memory: "32 KiB". */
struct plog_cell plog_cell_memory(double bytes);
struct plog_cell plog_cell_in_unit(double value, enum plog_unit unit);
/* Formats a number for scripts, with at least `digits` significant digits and no trailing zeros. Only values of 1e24
 * or more get an exponent. */
struct plog_cell plog_cell_plain(double value, int digits);
/* These format a percentage ("12.5%") and a ratio ("1.25"). The text is empty if `whole` is zero. */
struct plog_cell plog_cell_share(double part, double whole);
struct plog_cell plog_cell_ratio(double part, double whole);

#endif
