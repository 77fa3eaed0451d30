/* Parses the arguments of a subcommand that has flags of its own. The functions print what is wrong and return
 * false. */
#ifndef PLOG_CLI_ARGUMENTS_H
#define PLOG_CLI_ARGUMENTS_H

#include <stdbool.h>

/* A flag is written as --NAME VALUE or --NAME=VALUE. A list of flags is an array of pointers that ends with null. */
struct plog_flag {
    const char *name;
    const char *value; /* The value's name in the help text, or null for a switch. */
    const char *purpose;
    const char *given; /* The last value given, "" for a switch, or null if the flag is absent. */
};

/* Reads the flags, and moves the other arguments to the front. Returns their number, or -1. */
int plog_arguments_gather(struct plog_flag *const *flags, int count, char **words);
/* Reads the flags, and exactly `operand_count` other arguments. `need` describes those in the error message. */
bool plog_arguments_take(struct plog_flag *const *flags, const char **operands, int operand_count, const char *need,
                         int count, char **words);
void plog_flags_print(struct plog_flag *const *flags);

enum plog_flag_measure {
    PLOG_MEASURE_FACTOR,
    PLOG_MEASURE_PERCENT,
    PLOG_MEASURE_TIME,
    PLOG_MEASURE_SIZE,
    PLOG_MEASURE_BANDWIDTH,
    PLOG_MEASURE_FLOP_RATE
};

enum { PLOG_MAX_VALUES = 32 };

/* The values are in base units: seconds, bytes and flops. */
struct plog_values {
    int count;
    double items[PLOG_MAX_VALUES];
};

/* Reads a list such as "2us,1ms". If the flag is absent, the list holds the single value `unasked`. */
bool plog_flag_values(const struct plog_flag *flag, enum plog_flag_measure measure, double unasked,
                      struct plog_values *values);
bool plog_flag_value(const struct plog_flag *flag, enum plog_flag_measure measure, double unasked, double *value);

#endif
