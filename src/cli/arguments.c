#include "cli/arguments.h"

#include "base/text.h"
#include "cli/commands.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads the flag at `words[*at]` with its value, and moves past them. Names must match exactly, which rules out
 * getopt_long: it accepts abbreviations, and reads -o=FILE as the value "=FILE". */
static bool take_flag(struct plog_flag *const *flags, int count, char **words, int *at) {
    const char *word = words[(*at)++];
    size_t length = strcspn(word, "=");
    while (*flags && (strlen((*flags)->name) != length || strncmp((*flags)->name, word, length) != 0))
        flags++;
    struct plog_flag *flag = *flags;
    if (!flag)
        return !plog_command_fail("\"%s\" is no option; --help lists them", word);
    if (!flag->value) {
        flag->given = "";
        return !word[length] || !plog_command_fail("%s takes no value", flag->name);
    }
    flag->given = word[length] ? word + length + 1 : *at < count ? words[(*at)++] : "";
    return *flag->given || !plog_command_fail("%s needs a value: %s", flag->name, flag->purpose);
}

int plog_arguments_gather(struct plog_flag *const *flags, int count, char **words) {
    int taken = 0;
    for (struct plog_flag *const *flag = flags; *flag; flag++)
        (*flag)->given = NULL;
    for (int at = 0; at < count;)
        if (words[at][0] != '-')
            words[taken++] = words[at++];
        else if (!take_flag(flags, count, words, &at))
            return -1;
    return taken;
}

bool plog_arguments_take(struct plog_flag *const *flags, const char **operands, int operand_count, const char *need,
                         int count, char **words) {
    int taken = plog_arguments_gather(flags, count, words);
    for (int at = 0; at < taken && at < operand_count; at++)
        operands[at] = words[at];
    return taken == operand_count || (taken >= 0 && !plog_command_fail("needs %s", need));
}

void plog_flags_print(struct plog_flag *const *flags) {
    enum { WIDTH = 22 };
    for (const struct plog_flag *flag; (flag = *flags); flags++)
        printf("  %s %-*s %s\n", flag->name, WIDTH - (int)strlen(flag->name), flag->value ? flag->value : "",
               flag->purpose);
}

struct scale {
    const char *word;
    double factor;
};

static const struct scale no_prefix[] = {{"", 1}, {0}};
static const struct scale small_prefixes[] = {{"", 1},          {"m", 1e-3}, {"u", 1e-6}, {"\u00b5", 1e-6},
                                              {"\u03bc", 1e-6}, {"n", 1e-9}, {0}};
static const struct scale large_prefixes[] = {
    {"", 1},        {"k", 1e3},     {"K", 1e3},     {"M", 1e6},     {"G", 1e9}, {"T", 1e12},
    {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}, {0}};

static const struct {
    const char *need;
    double least, most;
    const struct scale *prefixes;
    struct scale units[6];
} measures[] = {
    [PLOG_MEASURE_FACTOR] = {"a factor above 0, such as 2 or 0.5", 1e-6, 1e9, no_prefix, {{"", 1}, {"x", 1}}},
    [PLOG_MEASURE_PERCENT] = {"a percentage, 0 or more, such as 5", 0, DBL_MAX, no_prefix, {{"", 1}, {"%", 1}}},
    [PLOG_MEASURE_TIME] = {"a time with its unit, such as 2us or 1.5ms", 0, 1e6, small_prefixes, {{"s", 1}}},
    [PLOG_MEASURE_SIZE] = {"a size under 2GiB, such as 8KiB", 0, 0x1p31 - 1, large_prefixes, {{"B", 1}, {"", 1}}},
    [PLOG_MEASURE_BANDWIDTH] = {"a rate above 0 with its unit, such as 10GB/s or 100Gb/s",
                                1,
                                1e21,
                                large_prefixes,
                                {{"B/s", 1}, {"Bps", 1}, {"b/s", 0.125}, {"bps", 0.125}, {"bit/s", 0.125}}},
    [PLOG_MEASURE_FLOP_RATE] = {"a rate above 0 with its unit, such as 2Gflop/s",
                                1,
                                1e21,
                                large_prefixes,
                                {{"flop/s", 1}, {"flops", 1}, {"f", 1}}}};

/* Returns the factor of a unit with its prefix, or 0 if the text is not a unit of this measure. */
static double factor_of(const char *text, enum plog_flag_measure measure) {
    for (const struct scale *prefix = measures[measure].prefixes; prefix->word; prefix++)
        for (const struct scale *unit = measures[measure].units; unit->word; unit++)
            if (strncmp(text, prefix->word, strlen(prefix->word)) == 0 &&
                strcmp(text + strlen(prefix->word), unit->word) == 0)
                return prefix->factor * unit->factor;
    return 0;
}

static bool read_value(char *text, enum plog_flag_measure measure, double *value) {
    char *end;
    double number = strtod(text, &end);
    bool has_number = end > text;
    const char *unit = plog_text_trim(end);
    /* Zero needs no unit. */
    double factor = number == 0 && !*unit ? 1 : factor_of(unit, measure);
    *value = number * factor;
    return has_number && factor > 0 && *value >= measures[measure].least && *value <= measures[measure].most;
}

bool plog_flag_values(const struct plog_flag *flag, enum plog_flag_measure measure, double unasked,
                      struct plog_values *values) {
    *values = (struct plog_values){!flag->given, {unasked}};
    struct plog_buffer copy = {0};
    if (flag->given)
        plog_buffer_add_text(&copy, flag->given);
    bool good = !copy.failed;
    for (char *rest = copy.bytes; good && rest;) {
        char *text = plog_text_split(&rest, ',');
        if (values->count == PLOG_MAX_VALUES)
            good = !plog_command_fail("%s takes %d values at most", flag->name, PLOG_MAX_VALUES);
        else if (!read_value(text, measure, &values->items[values->count++]))
            good = !plog_command_fail("%s needs %s, not \"%s\"", flag->name, measures[measure].need, text);
    }
    plog_buffer_free(&copy);
    return good;
}

bool plog_flag_value(const struct plog_flag *flag, enum plog_flag_measure measure, double unasked, double *value) {
    struct plog_values values;
    bool good = plog_flag_values(flag, measure, unasked, &values);
    *value = values.items[0];
    return good &&
           (values.count == 1 || !plog_command_fail("%s takes one value, with a point for decimals", flag->name));
}
