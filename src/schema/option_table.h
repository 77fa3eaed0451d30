/* The library's options and the collectors', as one table, and how a plain value is read. */
#ifndef PLOG_SCHEMA_OPTION_TABLE_H
#define PLOG_SCHEMA_OPTION_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A later source in this list overrides an earlier one. Lists from the same source are concatenated. */
enum plog_source { PLOG_SOURCE_NONE, PLOG_SOURCE_PROGRAM, PLOG_SOURCE_ENVIRONMENT, PLOG_SOURCE_COMMAND_LINE };

enum plog_option_type {
    PLOG_OPTION_SWITCH,
    PLOG_OPTION_CHOICE, /* One of two words. The second sets `on`. */
    PLOG_OPTION_PERCENT,
    PLOG_OPTION_SECONDS,
    PLOG_OPTION_COUNT,
    PLOG_OPTION_RATE, /* A count of at least 1, in hertz. */
    PLOG_OPTION_WORDS,
    PLOG_OPTION_FOLDER, /* Kept as a list of one word. */
    PLOG_OPTION_VIEWS
};

enum plog_moment { PLOG_BEFORE_RUN, PLOG_BEFORE_FIRST_STEP, PLOG_ANY_TIME };

enum { PLOG_MAX_OPTIONS = 64 };

struct plog_option {
    const char *name;
    enum plog_option_type type;
    enum plog_moment latest; /* It cannot be set after this. */
    const char *value;       /* For the help text. A choice has its two words here, with a | between them. */
    const char *purpose;
    const char *need; /* For a list of words, what the warning asks for if the value is missing. */
    const char *old_name;
    const char *otherwise; /* Its value as text while it is not given, unless that is zero. */
    bool is_on_under_run;  /* plogperf run turns this switch on. */
};

/* Returns null past the last. */
const struct plog_option *plog_option_at(int number);
const struct plog_option *plog_option_named(const char *name, size_t length);
int plog_option_number(const struct plog_option *option);

enum { PLOG_VARIABLE_SIZE = 48 };
/* Builds an option's environment variable, such as "PLOG_PER_RANK" from "per_rank". */
void plog_option_variable(const char *name, char variable[PLOG_VARIABLE_SIZE]);

struct plog_plain_value {
    bool on;
    double number;
    int64_t count;
};

/* `text` is null if the option has no value. Returns null on success, or a description of the value that the option
 * needs. The caller parses lists itself. */
const char *plog_option_read(const struct plog_option *option, const char *text, struct plog_plain_value *value);

#endif
