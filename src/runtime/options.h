/* The one table of options, and their values. */
#ifndef PLOG_RUNTIME_OPTIONS_H
#define PLOG_RUNTIME_OPTIONS_H

#include "base/errors.h"
#include "view/spec.h"

/* A later source beats an earlier one. Within a source, lists add up. */
enum plog_source { PLOG_SOURCE_NONE, PLOG_SOURCE_PROGRAM, PLOG_SOURCE_ENVIRONMENT, PLOG_SOURCE_COMMAND_LINE };

enum plog_option_type {
    PLOG_OPTION_SWITCH,
    PLOG_OPTION_CHOICE, /* Of two words; the second sets a bool. */
    PLOG_OPTION_PERCENT,
    PLOG_OPTION_COUNT,
    PLOG_OPTION_WORDS,
    PLOG_OPTION_VIEWS
};

enum plog_moment { PLOG_BEFORE_RUN, PLOG_BEFORE_FIRST_STEP, PLOG_ANY_TIME };

enum { PLOG_MOST_OPTIONS = 32 };

struct plog_options {
    struct plog_outputs views;
    struct plog_buffer exclusions; /* Words. */
    struct plog_plain_options {
        double threshold;
        int64_t skip_steps;
        bool per_rank, sync, disable, strict, help, plog_prefix, monotonic_clock;
        enum plog_source sources[PLOG_MOST_OPTIONS];
    } plain;
};

struct plog_option {
    const char *name;
    const char *old_name;
    enum plog_option_type type;
    size_t offset;     /* Of a plain value. */
    const char *value; /* For the help text; for a choice, its two words with a | between. */
    enum plog_moment latest;
    const char *purpose;
};

/* One giving of an option. Problems go to `complaints` as pairs of words: what was given, and what is wrong. */
struct plog_setting {
    struct plog_options *options;
    enum plog_source source;
    enum plog_moment moment;
    struct plog_buffer *complaints;
    bool from_next_word; /* Which might have been meant for the program. */
};

/* Gives null past the last. */
const struct plog_option *plog_option_at(int number);
const struct plog_option *plog_option_named(const char *name, size_t length);
/* `value` is null for the bare option. `spelling` is how the user wrote its name. */
void plog_option_set(const struct plog_setting *setting, const struct plog_option *option, const char *spelling,
                     const char *value);
/* Warns of each complaint if `aloud`, frees them, and returns the error. */
PLogErr plog_options_complain(struct plog_buffer *complaints, bool aloud);

void plog_options_pack(const struct plog_options *options, struct plog_buffer *packed);
void plog_options_unpack(struct plog_options *options, struct plog_reader *reader);
void plog_options_free(struct plog_options *options);

/* option_sources.c */
void plog_options_read_environment(struct plog_setting setting);
/* Removes what it recognises. */
void plog_options_read_arguments(struct plog_setting setting, int *argc, char **argv);
void plog_options_print_help(void);

#endif
