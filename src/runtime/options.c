#include "runtime/options.h"

#include "base/text.h"
#include "base/warnings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define AT(field) offsetof(struct plog_plain_options, field)

static const struct plog_option table[] = {
    {"view", "summary", PLOG_OPTION_VIEWS, 0, "[SPEC,...]", PLOG_ANY_TIME,
     "run these viewers at the end; may be repeated"},
    {"per_rank", NULL, PLOG_OPTION_SWITCH, AT(per_rank), "", PLOG_ANY_TIME,
     "add each rank's own figures to json and tu_csv"},
    {"threshold", NULL, PLOG_OPTION_PERCENT, AT(threshold), "PERCENT", PLOG_ANY_TIME,
     "hide tree rows whose slowest rank is below this share of the run"},
    {"skip_steps", NULL, PLOG_OPTION_COUNT, AT(skip_steps), "N", PLOG_BEFORE_FIRST_STEP,
     "charge the first N steps to Warm-up, and leave them out of step statistics"},
    {"exclude", NULL, PLOG_OPTION_WORDS, 0, "PATTERN,...", PLOG_ANY_TIME,
     "deactivate events or classes, by name or glob"},
    {"sync", NULL, PLOG_OPTION_SWITCH, AT(sync), "", PLOG_BEFORE_RUN,
     "make PLogEventSync a barrier, and report its wait apart"},
    {"clock", NULL, PLOG_OPTION_CHOICE, AT(monotonic_clock), "auto|monotonic", PLOG_BEFORE_RUN,
     "use CLOCK_MONOTONIC even where the processor's counter is trusted"},
    {"prefix", NULL, PLOG_OPTION_CHOICE, AT(plog_prefix), "log|plog", PLOG_BEFORE_RUN,
     "with plog, read only -plog_NAME and leave -log_NAME to the program"},
    {"disable", NULL, PLOG_OPTION_SWITCH, AT(disable), "", PLOG_BEFORE_RUN, "record nothing and report nothing"},
    {"strict", NULL, PLOG_OPTION_SWITCH, AT(strict), "", PLOG_ANY_TIME, "abort at the first warning"},
    {"help", NULL, PLOG_OPTION_SWITCH, AT(help), "", PLOG_ANY_TIME, "print this list, and go on"},
};
_Static_assert(PLOG_COUNT_OF(table) <= PLOG_MOST_OPTIONS, "every option needs a place for its source");

const struct plog_option *plog_option_at(int number) {
    return number < PLOG_COUNT_OF(table) ? &table[number] : NULL;
}

static bool is_word(const char *word, const char *text, size_t length) {
    return word && strlen(word) == length && strncmp(word, text, length) == 0;
}

const struct plog_option *plog_option_named(const char *name, size_t length) {
    for (const struct plog_option *option = table; option < table + PLOG_COUNT_OF(table); option++)
        if (is_word(option->name, name, length) || is_word(option->old_name, name, length))
            return option;
    return NULL;
}

static void complain(const struct plog_setting *setting, const char *spelling, const char *need, const char *value) {
    plog_buffer_add_word(setting->complaints, spelling);
    plog_buffer_format(setting->complaints, "needs %s", need);
    if (value && *value)
        plog_buffer_format(setting->complaints, ", not \"%s\"", value);
    plog_buffer_add_word(setting->complaints, "; the option is ignored");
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

static bool read_count(const char *value, int64_t *count) {
    char *end;
    errno = 0;
    *count = strtoll(value, &end, 10);
    return end > value && !*end && errno == 0 && *count >= 0;
}

static void read_words(char *value, struct plog_buffer *words) {
    while (value) {
        const char *word = plog_text_trim(plog_text_split(&value, ','));
        if (*word)
            plog_buffer_add_word(words, word);
    }
}

/* A value is read apart from the options, so that a bad one leaves what they had. */
struct value {
    bool on;
    double number;
    int64_t count;
    struct plog_buffer words;
    struct plog_outputs views;
};

/* PLOG_VIEW=1 and -log_view=off mean what they seem to. */
static bool read_views(const struct plog_setting *setting, const char *text, struct value *value) {
    bool is_switch = plog_text_to_switch(text, &value->on);
    if (is_switch && !value->on)
        return true;
    plog_outputs_parse(&value->views, is_switch ? "" : text, !setting->from_next_word, setting->complaints);
    return value->views.count > 0;
}

static bool read_value(const struct plog_setting *setting, const struct plog_option *option, const char *spelling,
                       char *text, struct value *value) {
    const char *need = NULL;
    char empty[] = "";
    char *given = text ? plog_text_trim(text) : empty;
    switch (option->type) {
    case PLOG_OPTION_SWITCH:
        value->on = true;
        if (text && !plog_text_to_switch(given, &value->on))
            need = "1 or 0, true or false, yes or no, on or off";
        break;
    case PLOG_OPTION_CHOICE:
        if (!read_choice(option->value, given, &value->on))
            need = option->value;
        break;
    case PLOG_OPTION_PERCENT:
        if (!read_percent(given, &value->number))
            need = "a percentage from 0 to 100, such as 0.5";
        break;
    case PLOG_OPTION_COUNT:
        if (!read_count(given, &value->count))
            need = "a whole number, 0 or more";
        break;
    case PLOG_OPTION_WORDS:
        read_words(given, &value->words);
        if (!text)
            need = "a list of names or globs";
        break;
    case PLOG_OPTION_VIEWS:
        return read_views(setting, given, value);
    }
    if (need)
        complain(setting, spelling, need, given);
    return !need;
}

static bool store(struct plog_options *options, const struct plog_option *option, const struct value *value,
                  bool replace) {
    char *plain = (char *)&options->plain + option->offset;
    bool stored = !value->words.failed;
    if (option->type == PLOG_OPTION_PERCENT) {
        memcpy(plain, &value->number, sizeof value->number);
    } else if (option->type == PLOG_OPTION_COUNT) {
        memcpy(plain, &value->count, sizeof value->count);
    } else if (option->type == PLOG_OPTION_WORDS) {
        if (replace || value->words.size == 0)
            plog_buffer_free(&options->exclusions);
        plog_buffer_add(&options->exclusions, value->words.bytes, value->words.size);
        stored &= !options->exclusions.failed;
    } else if (option->type == PLOG_OPTION_VIEWS) {
        if (replace || value->views.count == 0)
            plog_outputs_free(&options->views);
        for (int at = 0; at < value->views.count; at++)
            stored &= plog_outputs_add(&options->views, &value->views.items[at]);
    } else {
        memcpy(plain, &value->on, sizeof value->on);
    }
    return stored;
}

void plog_option_set(const struct plog_setting *setting, const struct plog_option *option, const char *spelling,
                     const char *value_text) {
    if (setting->moment > option->latest) {
        complain(setting, spelling,
                 option->latest == PLOG_BEFORE_RUN
                     ? "to be known at the first PLogInitialize, as it is from the environment"
                     : "to be set before the first step",
                 NULL);
        return;
    }
    enum plog_source *source = &setting->options->plain.sources[option - table];
    struct value value = {0};
    char *copy = value_text ? strdup(value_text) : NULL;
    if (value_text && !copy) {
        setting->complaints->failed = true;
    } else if (read_value(setting, option, spelling, copy, &value) && setting->source >= *source) {
        setting->complaints->failed |= !store(setting->options, option, &value, setting->source > *source);
        *source = setting->source;
    }
    free(copy);
    plog_buffer_free(&value.words);
    plog_outputs_free(&value.views);
}

PLogErr plog_options_complain(struct plog_buffer *complaints, bool aloud) {
    PLogErr error = complaints->size > 0 ? PLOG_ERR_BAD_OPTION : PLOG_SUCCESS;
    if (complaints->failed)
        error = plog_warn_no_memory("options");
    for (struct plog_reader words = plog_reader_of(complaints); aloud && !words.failed && words.left > 0;) {
        const char *given = plog_reader_word(&words);
        plog_warn(PLOG_ERR_BAD_OPTION, given, "%s", plog_reader_word(&words));
    }
    plog_buffer_free(complaints);
    return error;
}

void plog_options_pack(const struct plog_options *options, struct plog_buffer *packed) {
    PLOG_PACK(packed, options->plain);
    plog_outputs_pack(&options->views, packed);
    for (const char *word = NULL; (word = plog_buffer_next_word(&options->exclusions, word));)
        plog_buffer_add_word(packed, word);
    plog_buffer_add_word(packed, "");
}

void plog_options_unpack(struct plog_options *options, struct plog_reader *reader) {
    plog_options_free(options);
    PLOG_UNPACK(reader, options->plain);
    plog_outputs_unpack(&options->views, reader);
    for (const char *word; *(word = plog_reader_word(reader));)
        plog_buffer_add_word(&options->exclusions, word);
}

void plog_options_free(struct plog_options *options) {
    plog_outputs_free(&options->views);
    plog_buffer_free(&options->exclusions);
    *options = (struct plog_options){0};
}
