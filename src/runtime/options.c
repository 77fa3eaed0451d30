#include "runtime/options.h"

#include "base/text.h"
#include "base/warnings.h"
#include "view/formats.h"
#include "view/path.h"

#include <stdlib.h>
#include <string.h>

struct plog_option_value *plog_options_get(struct plog_options *options, const char *name) {
    return &options->values[plog_option_number(plog_option_named(name, strlen(name)))];
}

static void complain(const struct plog_setting *setting, const char *spelling, const char *need, const char *value) {
    plog_buffer_add_word(setting->complaints, spelling);
    plog_buffer_format(setting->complaints, "needs %s", need);
    if (value && *value)
        plog_buffer_format(setting->complaints, ", not \"%s\"", value);
    plog_buffer_add_word(setting->complaints, "; the option is ignored");
}

/* A value is parsed into this first, so that a bad one leaves the option unchanged. */
struct value {
    struct plog_plain_value plain;
    struct plog_buffer words;
    struct plog_outputs views;
};

/* Also accepts a switch value, so that PLOG_VIEW=1 selects the default viewer and -log_view=off selects none. */
static bool read_views(const struct plog_setting *setting, const char *text, struct value *value) {
    bool is_switch = plog_text_to_switch(text, &value->plain.on);
    if (is_switch && !value->plain.on)
        return true;
    plog_outputs_parse(&value->views, is_switch ? "" : text, !setting->from_next_word, setting->complaints);
    return value->views.count > 0;
}

/* An empty folder name turns the option off. */
static const char *read_folder(const char *given, struct plog_buffer *words) {
    if (plog_path_is_standard(given) || plog_path_fix(given, words))
        return "a folder, in which a % is one of " PLOG_PATH_CODES;
    if (*given)
        plog_buffer_add_word(words, "");
    return NULL;
}

static bool read_value(const struct plog_setting *setting, const struct plog_option *option, const char *spelling,
                       char *text, struct value *value) {
    char empty[] = "";
    char *given = text ? plog_text_trim(text) : empty;
    if (option->type == PLOG_OPTION_VIEWS)
        return read_views(setting, given, value);
    if (option->type == PLOG_OPTION_WORDS)
        plog_text_add_list(&value->words, given);
    const char *need = plog_option_read(option, text ? given : NULL, &value->plain);
    if (!need && option->type == PLOG_OPTION_FOLDER)
        need = read_folder(given, &value->words);
    if (need)
        complain(setting, spelling, need, given);
    return !need;
}

/* Lists from the same source are concatenated, and an empty list clears what came before. */
static bool store(const struct plog_setting *setting, const struct plog_option *option, const struct value *value) {
    struct plog_option_value *kept = &setting->options->values[plog_option_number(option)];
    struct plog_outputs *views = &setting->options->views;
    bool replaces = setting->source > kept->source;
    if (setting->source < kept->source)
        return true;
    kept->source = setting->source;
    kept->plain = value->plain;
    if (replaces || value->words.size == 0 || option->type == PLOG_OPTION_FOLDER)
        plog_buffer_free(&kept->words);
    if (value->words.size > 0)
        plog_buffer_add(&kept->words, value->words.bytes, value->words.size);
    if (option->type == PLOG_OPTION_VIEWS && (replaces || value->views.count == 0))
        plog_outputs_free(views);
    bool stored = !value->words.failed && !kept->words.failed;
    for (int at = 0; at < value->views.count; at++)
        stored &= plog_outputs_add(views, &value->views.items[at]);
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
    struct value value = {0};
    char *copy = value_text ? strdup(value_text) : NULL;
    if (value_text && !copy)
        setting->complaints->failed = true;
    else if (read_value(setting, option, spelling, copy, &value))
        setting->complaints->failed |= !store(setting, option, &value);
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

void plog_options_forget_environment(struct plog_options *options) {
    for (int number = 0; number < PLOG_MAX_OPTIONS; number++)
        if (options->values[number].source == PLOG_SOURCE_ENVIRONMENT)
            options->values[number].source = PLOG_SOURCE_NONE;
    for (int at = 0; at < options->views.count; at++)
        options->views.items[at].unwritable = false;
}

void plog_options_view_by_default(struct plog_options *options) {
    char standard_output[] = "";
    if (plog_options_get(options, "view")->source == PLOG_SOURCE_NONE)
        plog_outputs_add(&options->views,
                         &(struct plog_output){.format = PLOG_DEFAULT_FORMAT, .path = standard_output});
}

void plog_options_add_text(const struct plog_options *options, const struct plog_option *option,
                           struct plog_buffer *text) {
    const struct plog_option_value *value = &options->values[plog_option_number(option)];
    int first_choice = (int)strcspn(option->value, "|");
    if (option->type == PLOG_OPTION_SWITCH)
        plog_buffer_format(text, "%d", value->plain.on);
    else if (option->type == PLOG_OPTION_CHOICE && value->plain.on)
        plog_buffer_add_text(text, option->value + first_choice + 1);
    else if (option->type == PLOG_OPTION_CHOICE)
        plog_buffer_format(text, "%.*s", first_choice, option->value);
    else if (option->type == PLOG_OPTION_PERCENT || option->type == PLOG_OPTION_SECONDS)
        plog_buffer_format(text, "%.15g", value->plain.number);
    else if (option->type == PLOG_OPTION_COUNT || option->type == PLOG_OPTION_RATE)
        plog_buffer_format(text, "%lld", (long long)value->plain.count);
    for (const char *word = NULL; (word = plog_buffer_next_word(&value->words, word));)
        plog_buffer_format(text, "%s%s", text->size ? "," : "", word);
    for (int at = 0; option->type == PLOG_OPTION_VIEWS && at < options->views.count; at++) {
        const struct plog_output *output = &options->views.items[at];
        plog_buffer_format(text, "%s%s%s%s%s", at ? "," : "", plog_format_at(output->format)->name,
                           *output->path ? ":" : "", output->path, output->append ? ":append" : "");
    }
}

void plog_options_pack(const struct plog_options *options, struct plog_buffer *packed) {
    plog_outputs_pack(&options->views, packed);
    for (const struct plog_option_value *value = options->values; value < options->values + PLOG_MAX_OPTIONS; value++) {
        PLOG_PACK(packed, value->source);
        PLOG_PACK(packed, value->plain);
        for (const char *word = NULL; (word = plog_buffer_next_word(&value->words, word));)
            plog_buffer_add_word(packed, word);
        plog_buffer_add_word(packed, "");
    }
}

void plog_options_unpack(struct plog_options *options, struct plog_reader *reader) {
    plog_options_free(options);
    plog_outputs_unpack(&options->views, reader);
    for (struct plog_option_value *value = options->values; value < options->values + PLOG_MAX_OPTIONS; value++) {
        PLOG_UNPACK(reader, value->source);
        PLOG_UNPACK(reader, value->plain);
        for (const char *word; *(word = plog_reader_word(reader));)
            plog_buffer_add_word(&value->words, word);
    }
}

void plog_options_free(struct plog_options *options) {
    plog_outputs_free(&options->views);
    for (int number = 0; number < PLOG_MAX_OPTIONS; number++)
        plog_buffer_free(&options->values[number].words);
    memset(options, 0, sizeof *options);
}
