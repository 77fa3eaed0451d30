/* plogperf view runs the library's viewers on a saved run. */
#include "base/safe_file.h"
#include "cli/commands.h"
#include "cli/option_words.h"
#include "cli/saved/source.h"
#include "view/deliver.h"
#include "view/help.h"

#include <limits.h>
#include <math.h>
#include <string.h>

struct request {
    const char *path;
    struct plog_outputs outputs;
    bool per_rank;
    double threshold;
};

static void print_help(void) {
    printf("PROFILE is a json report, or a folder of -log_snapshot. With no SPEC the summary goes to standard output.\n"
           "  --per-rank            add each rank's own figures to json and tu_csv\n"
           "  --threshold PERCENT   hide tree rows whose slowest rank is below this share of the run\n");
    plog_print_formats();
}

static bool take_option(struct request *request, int count, char **words, int *at) {
    struct plog_option_word word;
    if (!plog_option_word_take(&word, count, words, at, false))
        return false;
    if (word.option->type == PLOG_OPTION_VIEWS)
        return plog_specs_take(&request->outputs, word.text ? word.text : "");
    if (strcmp(word.option->name, "per_rank") == 0)
        request->per_rank = word.value.on;
    else if (strcmp(word.option->name, "threshold") == 0)
        request->threshold = word.value.number;
    else
        return !plog_command_fail("--%s is for the run itself, and changes nothing in a saved one", word.option->name);
    return true;
}

static bool take_words(struct request *request, int count, char **words) {
    for (int at = 0; at < count;) {
        bool good = true;
        if (words[at][0] == '-')
            good = take_option(request, count, words, &at);
        else if (request->path)
            good = plog_specs_take(&request->outputs, words[at++]);
        else
            request->path = words[at++];
        if (!good)
            return false;
    }
    if (!request->path)
        return !plog_command_fail("needs a profile, as in: plogperf view run.json html:run.html");
    return request->outputs.count > 0 || plog_specs_take(&request->outputs, "");
}

/* Converts "2026-01-31T23:59:59+01:00" to "20260131-235959". */
static void compact_date(const char *date, char start[static 16]) {
    int length = 0;
    for (; *date && length < 15; date++)
        if (*date != '-' && *date != ':')
            start[length++] = (char)(*date == 'T' ? '-' : *date);
    start[length] = '\0';
}

static bool check_output(const struct request *request, const struct plog_saved *saved,
                         const struct plog_output *output, const char *path) {
    const struct plog_format *format = plog_format_at(output->format);
    bool needs_ranks =
        format->rank_use == PLOG_RANKS_NEEDED || (format->rank_use != PLOG_RANKS_UNUSED && request->per_rank);
    if (needs_ranks && !saved->has_ranks)
        return !plog_command_fail("%s needs each rank's own figures, and %s was saved without -log_per_rank",
                                  format->name, request->path);
    if ((plog_safe_file_is_same(path, request->path) && plog_safe_file_is_ordinary(path)) ||
        plog_snapshots_own_file(&saved->snapshots, path))
        return !plog_command_fail("%s would be written over the profile that is being read", format->name);
    int error = *path ? plog_safe_file_probe(path, output->append) : 0;
    return !error || !plog_command_fail("%s cannot be written: %s", path, strerror(error));
}

/* The summary shows the state of a job's snapshots. Unless a summary goes to standard output, this prints it. */
static void tell_status(const struct request *request, const struct plog_saved *saved) {
    for (int at = 0; at < request->outputs.count; at++)
        if (request->outputs.items[at].format == PLOG_DEFAULT_FORMAT && !*request->outputs.items[at].path)
            return;
    for (struct plog_reader words = plog_reader_of(&saved->snapshots.status); words.left > 0 && !words.failed;) {
        const char *label = plog_reader_word(&words);
        plog_command_fail("%s: %s", label, plog_reader_word(&words));
    }
}

static bool write_outputs(const struct request *request, struct plog_saved *saved) {
    const struct plog_profile *profile = &saved->profile;
    const char *job = plog_profile_metadata_text(profile, PLOG_METADATA_JOB);
    char start[16];
    compact_date(plog_profile_metadata_text(profile, PLOG_METADATA_DATE), start);
    const struct plog_path_codes codes = {
        .job = *job ? job : "job",
        .program = plog_profile_metadata_text(profile, PLOG_METADATA_PROGRAM),
        .start = start,
        .ranks = profile->ranks,
        .first_rank = (int)fmin(profile->metadata[PLOG_METADATA_FIRST_WORLD_RANK].number, INT_MAX),
        .lone_rank = -1};
    bool good = true;
    for (int at = 0; good && at < request->outputs.count; at++) {
        struct plog_buffer path = {0};
        plog_path_expand(request->outputs.items[at].path, &codes, &path);
        good = check_output(request, saved, &request->outputs.items[at], plog_buffer_text(&path));
        plog_buffer_free(&path);
    }
    if (!good)
        return false;
    tell_status(request, saved);
    if (plog_outputs_needs(&request->outputs, false).bands)
        plog_saved_add_bands(saved);
    const struct plog_view view = {.profile = profile,
                                   .each_rank = plog_saved_each_rank,
                                   .source = saved,
                                   .per_rank = request->per_rank,
                                   .threshold = request->threshold};
    return plog_outputs_write(&request->outputs, NULL, &view, &codes) == PLOG_SUCCESS;
}

static int run(int count, char **words) {
    struct request request = {0};
    struct plog_saved saved = {0};
    bool good = take_words(&request, count, words) && plog_saved_open_or_complain(&saved, request.path) &&
                write_outputs(&request, &saved);
    plog_saved_close(&saved);
    plog_outputs_free(&request.outputs);
    return good ? 0 : PLOG_EXIT_ERROR;
}

const struct plog_command plog_command_view = {"view", "PROFILE [SPEC,...] [OPTIONS]",
                                               "Render a saved profile, or a job's snapshots, with any viewer.", run,
                                               print_help};
