#include "schema/option_table.h"

#include "base/text.h"
#include "schema/declarations.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The collectors' options are listed between these two groups. */
static const struct plog_option first_options[] = {
    {"view", PLOG_OPTION_VIEWS, PLOG_ANY_TIME, "[SPEC,...]", "run these viewers at the end; may be repeated",
     .old_name = "summary"},
    {"per_rank", PLOG_OPTION_SWITCH, PLOG_ANY_TIME, "", .purpose = "add each rank's own figures to json and tu_csv"},
    {"threshold", PLOG_OPTION_PERCENT, PLOG_ANY_TIME, "PERCENT",
     .purpose = "hide tree rows whose slowest rank is below this share of the run"},
    {"skip_steps", PLOG_OPTION_COUNT, PLOG_BEFORE_FIRST_STEP, "N",
     .purpose = "charge the first N steps to Warm-up, and leave them out of step statistics"},
    {"exclude", PLOG_OPTION_WORDS, PLOG_ANY_TIME, "PATTERN,...", "deactivate events or classes, by name or glob",
     .need = "a list of names or globs"},
    {"sync", PLOG_OPTION_SWITCH, PLOG_BEFORE_RUN, "",
     .purpose = "make PLogEventSync a barrier, and report its wait apart"},
    {0}};
static const struct plog_option last_options[] = {
    {"period", PLOG_OPTION_SECONDS, PLOG_BEFORE_RUN, "SECONDS",
     .purpose = "between snapshots, looks for a slow rank and timeline spills; 30 by default", .otherwise = "30"},
    {"clock", PLOG_OPTION_CHOICE, PLOG_BEFORE_RUN, "auto|monotonic",
     .purpose = "use CLOCK_MONOTONIC even where the processor's counter is trusted"},
    {"prefix", PLOG_OPTION_CHOICE, PLOG_BEFORE_RUN, "log|plog",
     .purpose = "with plog, read only -plog_NAME and leave -log_NAME to the program"},
    {"disable", PLOG_OPTION_SWITCH, PLOG_BEFORE_RUN, "", .purpose = "record nothing and report nothing"},
    {"strict", PLOG_OPTION_SWITCH, PLOG_ANY_TIME, "", .purpose = "abort at the first warning"},
    {"help", PLOG_OPTION_SWITCH, PLOG_ANY_TIME, "", .purpose = "print this list, and go on"},
    {0}};

/* Returns the option at index `*number`. If the list is too short, it subtracts the list's length and returns null. */
static const struct plog_option *count_down(const struct plog_option *list, int *number) {
    for (; list && list->name; list++)
        if ((*number)-- == 0)
            return list;
    return NULL;
}

const struct plog_option *plog_option_at(int number) {
    const struct plog_option *option = count_down(first_options, &number);
    for (const struct plog_declarations *const *each = plog_declarations; *each && !option; each++)
        option = count_down((*each)->options, &number);
    return option ? option : count_down(last_options, &number);
}

static bool is_word(const char *word, const char *text, size_t length) {
    return word && strlen(word) == length && strncmp(word, text, length) == 0;
}

const struct plog_option *plog_option_named(const char *name, size_t length) {
    const struct plog_option *option;
    for (int number = 0; (option = plog_option_at(number)); number++)
        if (is_word(option->name, name, length) || is_word(option->old_name, name, length))
            break;
    return option;
}

int plog_option_number(const struct plog_option *option) {
    int number = 0;
    while (plog_option_at(number) != option)
        number++;
    return number;
}

void plog_option_variable(const char *name, char variable[PLOG_VARIABLE_SIZE]) {
    (void)snprintf(variable, PLOG_VARIABLE_SIZE, "PLOG_%s", name);
    for (char *letter = variable; *letter; letter++)
        if (*letter >= 'a' && *letter <= 'z')
            *letter = (char)(*letter - 'a' + 'A');
}

static bool read_choice(const char *choices, const char *value, bool *second) {
    char first[32];
    size_t length = strcspn(choices, "|");
    (void)snprintf(first, sizeof first, "%.*s", (int)length, choices);
    *second = plog_text_same_caseless(value, choices + length + 1);
    return *second || plog_text_same_caseless(value, first);
}

static bool read_percent(const char *value, double *percent) {
    char *end;
    *percent = strtod(value, &end);
    return end > value && (!*end || strcmp(end, "%") == 0) && *percent >= 0 && *percent <= 100;
}

static bool read_seconds(const char *value, double *seconds) {
    char *end;
    *seconds = strtod(value, &end);
    return end > value && (!*end || strcmp(end, "s") == 0) && *seconds >= 1e-3 && *seconds <= 1e9;
}

static bool read_count(const char *value, int64_t *count) {
    char *end;
    errno = 0;
    *count = strtoll(value, &end, 10);
    return end > value && !*end && errno == 0 && *count >= 0;
}

const char *plog_option_read(const struct plog_option *option, const char *text, struct plog_plain_value *value) {
    const char *given = text ? text : "";
    switch (option->type) {
    case PLOG_OPTION_SWITCH:
        value->on = true;
        return !text || plog_text_to_switch(text, &value->on) ? NULL : "1 or 0, true or false, yes or no, on or off";
    case PLOG_OPTION_CHOICE:
        return read_choice(option->value, given, &value->on) ? NULL : option->value;
    case PLOG_OPTION_PERCENT:
        return read_percent(given, &value->number) ? NULL : "a percentage from 0 to 100, such as 0.5";
    case PLOG_OPTION_SECONDS:
        return read_seconds(given, &value->number) ? NULL : "a number of seconds, 0.001 or more";
    case PLOG_OPTION_COUNT:
        return read_count(given, &value->count) ? NULL : "a whole number, 0 or more";
    case PLOG_OPTION_RATE:
        return read_count(given, &value->count) && value->count >= 1 && value->count <= 10000
                   ? NULL
                   : "a whole number of hertz, from 1 to 10000";
    case PLOG_OPTION_WORDS:
        return text ? NULL : option->need;
    case PLOG_OPTION_FOLDER:
        return text ? NULL : "a folder";
    case PLOG_OPTION_VIEWS:
        break;
    }
    return NULL;
}
