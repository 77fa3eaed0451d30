/* plogperf diff compares two saved runs, and can fail if the new one is slower. */
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/saved/compare.h"
#include "cli/saved/function_changes.h"
#include "cli/saved/source.h"
#include "profile/breakdown.h"
#include "view/text/sections.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SLOWER = 1, SHOWN_FUNCTIONS = 10 };

static const struct plog_cell nothing = {""};
static const char *const labels[PLOG_RUNS] = {[PLOG_OLD] = "Old", [PLOG_NEW] = "New"};

static struct plog_flag gate_flag = {
    "--fail-above", "PERCENT", "a percentage: exit with 1 if a step, or without steps the run, got slower by more",
    NULL};
static struct plog_flag *const flags[] = {&gate_flag, NULL};

static void print_help(void) {
    printf("OLD and NEW are json reports, or folders of -log_snapshot.\n");
    plog_flags_print(flags);
}

static struct plog_cell signed_seconds(double seconds) {
    struct plog_cell cell;
    const char *sign = seconds > 0 ? "+" : "-";
    (void)snprintf(cell.text, sizeof cell.text, "%s%.24s", seconds == 0 ? "" : sign,
                   plog_cell_seconds(fabs(seconds)).text);
    return cell;
}

static struct plog_cell signed_percent(double before, double after) {
    struct plog_cell cell = nothing;
    double percent = before > 0 ? 100 * (after / before - 1) : 0;
    if (before > 0)
        (void)snprintf(cell.text, sizeof cell.text, percent < 1e5 ? "%+.1f%%" : "%+.3g%%", percent);
    return cell;
}

static void write_difference(struct plog_out *out, const char *key, const char *before, const char *after) {
    struct plog_buffer line = {0};
    if (strcmp(before, after) == 0)
        return;
    plog_buffer_format(&line, "%s: %s, then %s", key, *before ? before : "none", *after ? after : "none");
    plog_write_field(out, "Differs", plog_buffer_text(&line));
    plog_buffer_free(&line);
}

static const char *metadata_text(const struct plog_profile *profile, enum plog_metadata field,
                                 struct plog_cell *number) {
    *number = profile->metadata[field].known ? plog_cell_plain(profile->metadata[field].number, 15) : nothing;
    return plog_metadata_info(field)->is_text ? plog_profile_metadata_text(profile, field) : number->text;
}

static const char *first_gpu(const struct plog_profile *profile) {
    return profile->tables[PLOG_TABLE_GPUS].count ? plog_profile_row_name(profile, PLOG_TABLE_GPUS, 0) : "";
}

static struct plog_stat of_run(const struct plog_profile *profile, enum plog_metric metric) {
    return plog_profile_stat(profile, PLOG_TABLE_RUN, 0, metric);
}

static void write_differences(struct plog_out *out, const struct plog_profile *before,
                              const struct plog_profile *after) {
    write_difference(out, "ranks", plog_cell_number(before->ranks).text, plog_cell_number(after->ranks).text);
    for (enum plog_metadata field = 0; field < PLOG_METADATA_FIELDS; field++) {
        struct plog_cell numbers[PLOG_RUNS];
        bool matters = plog_metadata_info(field)->of_machine
                           ? field != PLOG_METADATA_LATENCY && field != PLOG_METADATA_OS_BUILD
                           : field == PLOG_METADATA_PROGRAM || field == PLOG_METADATA_MPI_WRAPPERS ||
                                 field == PLOG_METADATA_OPENMP_THREADS;
        if (matters)
            write_difference(out, plog_metadata_info(field)->key, metadata_text(before, field, &numbers[PLOG_OLD]),
                             metadata_text(after, field, &numbers[PLOG_NEW]));
    }
    write_difference(out, "sampled", plog_profile_is_sampled(before) ? "yes" : "no",
                     plog_profile_is_sampled(after) ? "yes" : "no");
    write_difference(out, "gpu", first_gpu(before), first_gpu(after));
    write_difference(out, "elements", plog_cell_number(of_run(before, METRIC_ELEMENTS).sum).text,
                     plog_cell_number(of_run(after, METRIC_ELEMENTS).sum).text);
    write_difference(out, "steps", plog_cell_number(of_run(before, METRIC_STEPS).max).text,
                     plog_cell_number(of_run(after, METRIC_STEPS).max).text);
}

/* The time that --fail-above judges: the time per step, or the run time if there are no steps. */
struct speed {
    const char *subject;
    double before, after;
};

static void write_speed(struct plog_out *out, const char *label, struct speed speed, bool is_noise) {
    char line[200];
    (void)snprintf(line, sizeof line, "%s, then %s: %s %s%s", plog_cell_seconds(speed.before).text,
                   plog_cell_seconds(speed.after).text, signed_seconds(speed.after - speed.before).text,
                   signed_percent(speed.before, speed.after).text, is_noise ? ", within the noise" : "");
    plog_write_field(out, label, line);
}

static struct speed write_speeds(struct plog_out *out, const struct plog_comparison *comparison) {
    struct plog_step_stat steps[PLOG_RUNS];
    struct speed speed = {"the run time", of_run(comparison->runs[PLOG_OLD], METRIC_TIME).mean,
                          of_run(comparison->runs[PLOG_NEW], METRIC_TIME).mean};
    plog_out_text(out, "\n");
    write_speed(out, "Run time", speed, false);
    if (comparison->steps[PLOG_OLD] == 0)
        return speed;
    for (int run = 0; run < PLOG_RUNS; run++)
        plog_profile_steps(comparison->runs[run], PLOG_TABLE_RUN, 0, &steps[run]);
    speed = (struct speed){"the time per step", steps[PLOG_OLD].mean, steps[PLOG_NEW].mean};
    write_speed(out, "Time per step", speed, plog_steps_differ_by_noise(steps[PLOG_OLD], steps[PLOG_NEW]));
    return speed;
}

static struct plog_cell note_on(const struct plog_change *change) {
    if (!change->ran[PLOG_OLD] || !change->ran[PLOG_NEW])
        return change->ran[PLOG_NEW] ? (struct plog_cell){"new"} : (struct plog_cell){"vanished"};
    return change->is_noise ? (struct plog_cell){"noise"} : nothing;
}

static void add_change(struct plog_grid *grid, const struct plog_change *change, double steps) {
    struct plog_buffer name = {0};
    plog_buffer_format(&name, change->event ? "%s: %s" : "%s", change->stage, change->event);
    plog_grid_row(grid, plog_buffer_text(&name), 0);
    plog_buffer_free(&name);
    for (int run = 0; run < PLOG_RUNS; run++) {
        struct plog_cell cell;
        (void)snprintf(cell.text, sizeof cell.text, "%.24s%s",
                       plog_cell_seconds(change->time[run] / (change->is_per_step ? steps : 1)).text,
                       change->is_per_step ? "/step" : "");
        plog_grid_cell(grid, labels[run], change->ran[run] ? cell : nothing);
    }
    plog_grid_cell(grid, "Change", signed_seconds(change->time[PLOG_NEW] - change->time[PLOG_OLD]));
    plog_grid_cell(grid, "Percent", signed_percent(change->time[PLOG_OLD], change->time[PLOG_NEW]));
    plog_grid_cell(grid, "In itself", signed_seconds(change->self[PLOG_NEW] - change->self[PLOG_OLD]));
    plog_grid_cell(grid, "Note", note_on(change));
}

static void write_changes(struct plog_out *out, const struct plog_comparison *comparison) {
    struct plog_grid grid = {.title = "Stage: event"};
    for (int at = 0; at < comparison->count; at++)
        add_change(&grid, &comparison->changes[at], comparison->steps[PLOG_NEW]);
    plog_grid_write(&grid, out);
    plog_write_paragraph(out,
                         "Times are means over ranks. In itself is the change in self time, or in a stage's untimed.");
    if (comparison->steps[PLOG_OLD] > 0)
        plog_out_text(out, "Noise is a change in a step's time that is within its SD from step to step.\n");
    if (comparison->steps[PLOG_OLD] != comparison->steps[PLOG_NEW])
        plog_out_text(out, "The step counts differ, so a change is as if the old run had taken the new one's steps.\n");
}

static void add_function_change(struct plog_grid *grid, const struct plog_function_change *change) {
    plog_grid_row(grid, change->name, 0);
    for (int run = 0; run < PLOG_RUNS; run++)
        plog_grid_cell(grid, labels[run], change->self[run] > 0 ? plog_cell_seconds(change->self[run]) : nothing);
    plog_grid_cell(grid, "Change", signed_seconds(change->self[PLOG_NEW] - change->self[PLOG_OLD]));
    plog_grid_cell(grid, "Percent", signed_percent(change->self[PLOG_OLD], change->self[PLOG_NEW]));
    plog_grid_cell(grid, "With callees", signed_seconds(change->time[PLOG_NEW] - change->time[PLOG_OLD]));
    plog_grid_cell(grid, "Note", change->is_noise ? (struct plog_cell){"noise"} : nothing);
}

static void write_function_changes(struct plog_out *out, const struct plog_comparison *comparison) {
    struct plog_grid grid = {.title = "Function"};
    struct plog_function_changes changes;
    if (!plog_profile_is_sampled(comparison->runs[PLOG_OLD]) || !plog_profile_is_sampled(comparison->runs[PLOG_NEW]))
        return;
    plog_out_needs(out, plog_compare_functions(&changes, comparison->runs));
    for (int at = 0; at < changes.count && grid.rows < SHOWN_FUNCTIONS; at++)
        if (changes.items[at].self[PLOG_OLD] + changes.items[at].self[PLOG_NEW] > 0)
            add_function_change(&grid, &changes.items[at]);
    bool has_rows = grid.rows > 0;
    plog_grid_write(&grid, out);
    if (has_rows)
        plog_write_paragraph(out, "These are sampled self times of the whole runs. Noise is a change that is within "
                                  "three standard errors of sampling.");
    plog_function_changes_free(&changes);
}

/* The small margin keeps rounding from failing a change of exactly the limit. */
static bool write_verdict(struct plog_out *out, struct speed speed, double most_percent) {
    bool passed = speed.after <= speed.before * (1 + most_percent / 100) * (1 + 1e-12);
    plog_out_format(
        out, "\n%s: %s changed by %s, and the limit is +%g%%.\n", passed ? "Passed" : "FAILED", speed.subject,
        speed.before > 0 ? signed_percent(speed.before, speed.after).text : signed_seconds(speed.after).text,
        most_percent);
    return passed;
}

/* A profile without a "finished" key may still have a warning that says that the program exited early. */
static bool warns_of_exit(const struct plog_profile *profile) {
    static const char start[] = "was not called;";
    for (int row = 0; row < profile->tables[PLOG_TABLE_WARNINGS].count; row++) {
        const struct plog_row *warning = plog_profile_at(profile, PLOG_TABLE_WARNINGS, row);
        if (warning->owner == PLOG_ERR_LATE_FINALIZE &&
            strncmp(plog_profile_text(profile, warning->detail), start, strlen(start)) == 0)
            return true;
    }
    return false;
}

/* Returns why the profile may lack some of the run's time, or null. */
static const char *flaw_of(const struct plog_saved *saved) {
    if (saved->profile.unfinished && saved->is_folder)
        return "some rank is missing or has not finished";
    if (saved->profile.unfinished || warns_of_exit(&saved->profile))
        return "the run has not finished";
    return saved->profile.incomplete ? "the profile is incomplete, because memory ran out" : NULL;
}

static int write_diff(const char *paths[PLOG_RUNS], const struct plog_saved saved[PLOG_RUNS], double most_percent) {
    struct plog_out out = {.stream = stdout};
    struct plog_comparison comparison;
    for (int run = 0; run < PLOG_RUNS && gate_flag.given; run++)
        if (flaw_of(&saved[run]))
            return plog_command_fail("%s needs whole runs, and in %s %s", gate_flag.name, paths[run],
                                     flaw_of(&saved[run]));
    if (!plog_compare(&comparison, &saved[PLOG_OLD].profile, &saved[PLOG_NEW].profile))
        return plog_command_fail("there is not enough memory");
    for (int run = 0; run < PLOG_RUNS; run++) {
        plog_write_field(&out, labels[run], paths[run]);
        if (saved[run].profile.metadata[PLOG_METADATA_DATE].known)
            plog_write_field(&out, "", plog_profile_metadata_text(&saved[run].profile, PLOG_METADATA_DATE));
        if (flaw_of(&saved[run]) && !saved[run].is_folder)
            plog_write_field(&out, "Not whole", flaw_of(&saved[run]));
        for (struct plog_reader words = plog_reader_of(&saved[run].snapshots.status);
             words.left > 0 && !words.failed;) {
            const char *label = plog_reader_word(&words);
            plog_write_field(&out, label, plog_reader_word(&words));
        }
    }
    write_differences(&out, &saved[PLOG_OLD].profile, &saved[PLOG_NEW].profile);
    struct speed speed = write_speeds(&out, &comparison);
    write_changes(&out, &comparison);
    write_function_changes(&out, &comparison);
    free(comparison.changes);
    bool passed = !gate_flag.given || write_verdict(&out, speed, most_percent);
    int error = plog_out_flush(&out);
    if (error)
        return plog_command_fail("standard output could not be written: %s", strerror(error));
    return passed ? 0 : EXIT_SLOWER;
}

static int run(int count, char **words) {
    const char *paths[PLOG_RUNS];
    double most_percent;
    struct plog_saved saved[PLOG_RUNS] = {0};
    bool opened = plog_arguments_take(flags, paths, PLOG_RUNS, "two profiles, as in: plogperf diff old.json new.json",
                                      count, words) &&
                  plog_flag_value(&gate_flag, PLOG_MEASURE_PERCENT, 0, &most_percent) &&
                  plog_saved_open_or_complain(&saved[PLOG_OLD], paths[PLOG_OLD]) &&
                  plog_saved_open_or_complain(&saved[PLOG_NEW], paths[PLOG_NEW]);
    int status = opened ? write_diff(paths, saved, most_percent) : PLOG_EXIT_ERROR;
    plog_saved_close(&saved[PLOG_OLD]);
    plog_saved_close(&saved[PLOG_NEW]);
    return status;
}

const struct plog_command plog_command_diff = {"diff", "OLD NEW [--fail-above PERCENT]", "Compare two saved runs.", run,
                                               print_help};
