/* The values of the options. */
#ifndef PLOG_RUNTIME_OPTIONS_H
#define PLOG_RUNTIME_OPTIONS_H

#include "base/errors.h"
#include "schema/option_table.h"
#include "view/spec.h"

struct plog_option_value {
    enum plog_source source;
    struct plog_plain_value plain;
    struct plog_buffer words; /* The value of a list or folder option. */
};

struct plog_options {
    struct plog_outputs views;
    struct plog_option_value values[PLOG_MAX_OPTIONS]; /* By the option's number. */
};

/* `name` must be the name of an existing option. */
struct plog_option_value *plog_options_get(struct plog_options *options, const char *name);

/* The context in which an option is set. Each problem is added to `complaints` as two strings: what was given, and what
 * is wrong with it. */
struct plog_setting {
    struct plog_options *options;
    enum plog_source source;
    enum plog_moment moment;
    struct plog_buffer *complaints;
    bool from_next_word; /* The value is the next argument, which might be meant for the program. */
};

/* `value` is null for the bare option. `spelling` is how the user wrote its name. */
void plog_option_set(const struct plog_setting *setting, const struct plog_option *option, const char *spelling,
                     const char *value);
/* Warns of each complaint if `aloud`, frees them, and returns the error. */
PLogErr plog_options_complain(struct plog_buffer *complaints, bool aloud);

/* Prepares the options so that the environment is read again and the output paths are checked again. */
void plog_options_forget_environment(struct plog_options *options);
/* Adds the summary, unless some source has chosen viewers or turned them off. */
void plog_options_view_by_default(struct plog_options *options);

/* Appends the option's value, in a form that would set it. */
void plog_options_add_text(const struct plog_options *options, const struct plog_option *option,
                           struct plog_buffer *text);

void plog_options_pack(const struct plog_options *options, struct plog_buffer *packed);
void plog_options_unpack(struct plog_options *options, struct plog_reader *reader);
void plog_options_free(struct plog_options *options);

/* These are in option_sources.c. */
void plog_options_read_environment(struct plog_setting setting);
/* Removes the arguments that it recognises from argv. */
void plog_options_read_arguments(struct plog_setting setting, int *argc, char **argv);
void plog_options_print_help(void);

#endif
