/* plogperf scale compares saved runs of one program at several sizes. */
#include "base/safe_file.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/saved/source.h"
#include "cli/saved/study.h"

static struct plog_flag strong_flag = {"--strong", NULL, "the runs solve the same problem", NULL};
static struct plog_flag weak_flag = {"--weak", NULL, "the problem grows with the cores", NULL};
static struct plog_flag json_flag = {"--json", NULL, "print json in place of the text", NULL};
static struct plog_flag html_flag = {"--html", "FILE", "also write a page with plots", NULL};
static struct plog_flag *const flags[] = {&strong_flag, &weak_flag, &json_flag, &html_flag, NULL};

static void print_help(void) {
    printf("Each PROFILE is a json report, or a folder of -log_snapshot. Several of one size give a spread.\n"
           "Without --strong or --weak, the elements that the runs declare decide.\n");
    plog_flags_print(flags);
}

static bool add_profile(struct plog_study *study, const char *path) {
    struct plog_saved saved;
    bool is_good = plog_saved_open_or_complain(&saved, path);
    if (is_good && html_flag.given && plog_safe_file_is_same(html_flag.given, path))
        is_good = !plog_command_fail("the page would be written over the profile %s", path);
    if (is_good && plog_profile_stat(&saved.profile, PLOG_TABLE_RUN, 0, METRIC_TIME).max == 0)
        is_good = !plog_command_fail("%s is of a run that took no time", path);
    if (is_good && plog_saved_flaw(&saved)) {
        plog_buffer_format(&study->warnings, "In %s %s", path, plog_saved_flaw(&saved));
        plog_buffer_add_word(&study->warnings, ".");
    }
    if (is_good)
        plog_study_add(study, &saved);
    plog_saved_close(&saved);
    return is_good;
}

static bool write_page(const struct plog_study *study) {
    struct plog_safe_file file;
    int error = plog_safe_file_open(&file, html_flag.given, false);
    if (!error) {
        struct plog_out out = {.stream = file.stream};
        plog_study_write_html(&out, study);
        error = plog_safe_file_close(&file, plog_out_flush(&out));
    }
    return !error || !plog_command_fail("%s cannot be written: %s", html_flag.given, strerror(error));
}

static bool report(struct plog_study *study) {
    struct plog_out out = {.stream = stdout};
    const enum plog_scaling asked = weak_flag.given ? PLOG_WEAK : PLOG_STRONG;
    plog_study_finish(study, weak_flag.given || strong_flag.given ? &asked : NULL);
    if (study->failed)
        return !plog_command_fail("there is not enough memory");
    if (study->first == study->last)
        return !plog_command_fail("needs runs of two sizes, and these all have the same ranks and threads; "
                                  "plogperf diff compares such runs");
    if (html_flag.given && !write_page(study))
        return false;
    for (const char *warning = NULL; (warning = plog_buffer_next_word(&study->warnings, warning));)
        plog_command_fail("warning: %s", warning);
    (json_flag.given ? plog_study_write_json : plog_study_write_text)(&out, study);
    int error = plog_out_flush(&out);
    return !error || !plog_command_fail("standard output could not be written: %s", strerror(error));
}

static int run(int count, char **words) {
    struct plog_study study = {.failed = false};
    int paths = plog_arguments_gather(flags, count, words);
    bool is_good =
        paths >= 2 ||
        (paths >= 0 && !plog_command_fail("needs two or more profiles, as in: plogperf scale 1.json 8.json"));
    if (is_good && weak_flag.given && strong_flag.given)
        is_good = !plog_command_fail("takes --strong or --weak, not both");
    for (int at = 0; is_good && at < paths; at++)
        is_good = add_profile(&study, words[at]);
    is_good = is_good && report(&study);
    plog_study_free(&study);
    return is_good ? 0 : PLOG_EXIT_ERROR;
}

const struct plog_command plog_command_scale = {"scale", "PROFILE... [--strong|--weak] [--json] [--html FILE]",
                                                "Compare runs of one program at several sizes.", run, print_help};
