/* plogperf diff compares two saved runs, and can fail if the new one is slower. */
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/saved/compare.h"
#include "cli/saved/function_changes.h"
#include "cli/saved/growth.h"
#include "cli/saved/repeats.h"
#include "cli/saved/source.h"
#include "profile/breakdown.h"
#include "view/text/sections.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATOR "--versus"
enum { EXIT_SLOWER = 1, SHOWN_FUNCTIONS = 10 };

static const struct plog_cell nothing = {""};
static const char *const labels[PLOG_RUNS] = {[PLOG_OLD] = "Old", [PLOG_NEW] = "New"};

static struct plog_flag gate_flag = {
    "--fail-above", "PERCENT", "a percentage: exit with 1 if a step, or without steps the run, got slower by more",
    NULL};
static struct plog_flag *const flags[] = {&gate_flag, NULL};

static void print_help(void) {
    printf("OLD and NEW are json reports, or folders of -log_snapshot.\n"
           "With OLD... " SEPARATOR " NEW..., a change within the run-to-run noise does not fail.\n");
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

static bool is_run_noise(const struct plog_speed_change *change) {
    return change->has_repeats && change->noise > 0 &&
           fabs(change->mean[PLOG_NEW] - change->mean[PLOG_OLD]) <= change->noise;
}

static void write_speed(struct plog_out *out, const char *label, struct plog_speed_change change, bool is_step_noise) {
    struct plog_buffer line = {0};
    double before = change.mean[PLOG_OLD], after = change.mean[PLOG_NEW];
    plog_buffer_format(&line, "%s, then %s: %s %s%s", plog_cell_seconds(before).text, plog_cell_seconds(after).text,
                       signed_seconds(after - before).text, signed_percent(before, after).text,
                       is_run_noise(&change)                  ? ", within the run-to-run noise"
                       : is_step_noise && !change.has_repeats ? ", within the noise"
                                                              : "");
    plog_finish_field(out, label, &line);
    if (change.has_repeats)
        plog_buffer_format(&line, "runs from %s to %s, then from %s to %s; noise explains up to %s",
                           plog_cell_seconds(change.min[PLOG_OLD]).text, plog_cell_seconds(change.max[PLOG_OLD]).text,
                           plog_cell_seconds(change.min[PLOG_NEW]).text, plog_cell_seconds(change.max[PLOG_NEW]).text,
                           plog_cell_seconds(change.noise).text);
    plog_finish_field(out, "", &line);
}

static void write_speedup(struct plog_out *out, const struct plog_saved shown[PLOG_RUNS],
                          struct plog_speed_change change) {
    struct plog_run_size before = plog_size_of(&shown[PLOG_OLD]), after = plog_size_of(&shown[PLOG_NEW]);
    enum plog_scaling scaling = plog_scaling_between(before, after);
    struct plog_buffer line = {0};
    double growth = plog_cores_of(after) / plog_cores_of(before);
    if (growth == 1 || change.mean[PLOG_NEW] == 0)
        return;
    double speedup = plog_work_ratio(scaling, before, after) * change.mean[PLOG_OLD] / change.mean[PLOG_NEW];
    plog_buffer_format(&line, "%s on %s times the cores, an efficiency of %s in %s scaling",
                       plog_cell_ratio(speedup, 1).text, plog_cell_number(growth).text,
                       plog_cell_share(speedup, growth).text, plog_scaling_name(scaling));
    plog_finish_field(out, "Speed-up", &line);
}

static void write_speeds(struct plog_out *out, const struct plog_comparison *comparison,
                         const struct plog_side_runs sides[PLOG_RUNS], enum plog_speed judged) {
    struct plog_step_stat steps[PLOG_RUNS];
    struct plog_speed_change change = plog_compare_repeats(sides, judged);
    plog_out_text(out, "\n");
    write_speed(out, "Run time", plog_compare_repeats(sides, PLOG_RUN_TIME), false);
    for (int run = 0; run < PLOG_RUNS; run++)
        plog_profile_steps(comparison->runs[run], PLOG_TABLE_RUN, 0, &steps[run]);
    if (judged == PLOG_STEP_TIME)
        write_speed(out, "Time per step", change, plog_steps_differ_by_noise(steps[PLOG_OLD], steps[PLOG_NEW]));
}

static bool has_finding_like(const struct plog_profile *profile, const struct plog_profile *owner,
                             const struct plog_finding *finding) {
    for (const struct plog_finding *own = profile->findings; own < profile->findings + profile->finding_count; own++)
        if (strcmp(own->kind, finding->kind) == 0 &&
            (own->event != PLOG_ABSENT && finding->event != PLOG_ABSENT
                 ? strcmp(plog_profile_text(profile, own->event), plog_profile_text(owner, finding->event))
                 : strcmp(plog_profile_text(profile, own->function), plog_profile_text(owner, finding->function))) == 0)
            return true;
    return false;
}

static void write_finding_changes(struct plog_out *out, const struct plog_comparison *comparison) {
    for (int run = PLOG_NEW; run >= PLOG_OLD; run--) {
        const struct plog_profile *profile = comparison->runs[run];
        for (int at = 0; at < profile->finding_count; at++) {
            const struct plog_finding *finding = &profile->findings[at];
            struct plog_buffer line = {0};
            if (!has_finding_like(comparison->runs[!run], profile, finding))
                plog_buffer_format(&line, "%s: %s", finding->kind, plog_profile_text(profile, finding->text));
            plog_finish_field(out, run == PLOG_NEW ? "Finding came" : "Finding went", &line);
        }
    }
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
static bool write_verdict(struct plog_out *out, struct plog_speed_change change, enum plog_speed judged,
                          double most_percent) {
    double before = change.mean[PLOG_OLD], after = change.mean[PLOG_NEW];
    bool is_over = after > before * (1 + most_percent / 100) * (1 + 1e-12), passed = !is_over || is_run_noise(&change);
    plog_out_format(out, "\n%s: %s changed by %s, and the limit is +%g%%.\n", passed ? "Passed" : "FAILED",
                    judged == PLOG_STEP_TIME ? "the time per step" : "the run time",
                    before > 0 ? signed_percent(before, after).text : signed_seconds(after).text, most_percent);
    if (is_over && passed)
        plog_out_text(out, "The runs vary too much to tell that from noise; more of them would.\n");
    return passed;
}

static void write_source(struct plog_out *out, const char *label, const struct plog_side_runs *side, const char *path,
                         const struct plog_saved *saved) {
    struct plog_buffer line = {0};
    plog_buffer_format(&line, side->count > 1 ? "%s, the median of %d runs, which the tables show" : "%s", path,
                       side->count);
    plog_finish_field(out, label, &line);
    if (saved->profile.metadata[PLOG_METADATA_DATE].known)
        plog_write_field(out, "", plog_profile_metadata_text(&saved->profile, PLOG_METADATA_DATE));
    if (plog_saved_flaw(saved) && !saved->is_folder)
        plog_write_field(out, "Not whole", plog_saved_flaw(saved));
    for (struct plog_reader words = plog_reader_of(&saved->snapshots.status); words.left > 0 && !words.failed;) {
        const char *own_label = plog_reader_word(&words);
        plog_write_field(out, own_label, plog_reader_word(&words));
    }
}

struct request {
    struct plog_side_runs sides[PLOG_RUNS];
    struct plog_saved shown[PLOG_RUNS];
    enum plog_speed judged; /* The time per step, unless some run has no steps. */
    double most_percent;
};

static int write_diff(const struct request *request) {
    const struct plog_saved *saved = request->shown;
    struct plog_out out = {.stream = stdout};
    struct plog_comparison comparison;
    if (!plog_compare(&comparison, &saved[PLOG_OLD].profile, &saved[PLOG_NEW].profile))
        return plog_command_fail("there is not enough memory");
    for (int run = 0; run < PLOG_RUNS; run++)
        write_source(&out, labels[run], &request->sides[run],
                     plog_median_run(&request->sides[run], request->judged)->path, &saved[run]);
    write_differences(&out, &saved[PLOG_OLD].profile, &saved[PLOG_NEW].profile);
    write_speeds(&out, &comparison, request->sides, request->judged);
    bool steps_differ = comparison.steps[PLOG_OLD] != comparison.steps[PLOG_NEW];
    write_speedup(&out, saved, plog_compare_repeats(request->sides, steps_differ ? request->judged : PLOG_RUN_TIME));
    write_finding_changes(&out, &comparison);
    write_changes(&out, &comparison);
    write_function_changes(&out, &comparison);
    free(comparison.changes);
    bool passed = !gate_flag.given || write_verdict(&out, plog_compare_repeats(request->sides, request->judged),
                                                    request->judged, request->most_percent);
    int error = plog_out_flush(&out);
    if (error)
        return plog_command_fail("standard output could not be written: %s", strerror(error));
    return passed ? 0 : EXIT_SLOWER;
}

/* Leaves the run open in `saved`. */
static bool read_run(struct request *request, struct plog_repeat *run, struct plog_saved *saved) {
    struct plog_step_stat steps;
    plog_saved_close(saved);
    if (!plog_saved_open_or_complain(saved, run->path))
        return false;
    if (gate_flag.given && plog_saved_flaw(saved))
        return !plog_command_fail("%s needs whole runs, and in %s %s", gate_flag.name, run->path,
                                  plog_saved_flaw(saved));
    if (!plog_profile_steps(&saved->profile, PLOG_TABLE_RUN, 0, &steps) || saved->profile.stepping.steps == 0)
        request->judged = PLOG_RUN_TIME;
    run->times[PLOG_RUN_TIME] = of_run(&saved->profile, METRIC_TIME).mean;
    run->times[PLOG_STEP_TIME] = steps.mean;
    return true;
}

/* Unlike runs would pass for noise, and so let a slowdown through. Only one profile is in memory at a time. */
static bool read_side(struct request *request, int side) {
    struct plog_side_runs *runs = &request->sides[side];
    struct plog_buffer program = {0};
    struct plog_run_size first = {0};
    bool is_good = true;
    for (int at = 0; is_good && at < runs->count; at++) {
        is_good = read_run(request, &runs->runs[at], &request->shown[side]);
        if (!is_good)
            break;
        const char *own_program = plog_profile_metadata_text(&request->shown[side].profile, PLOG_METADATA_PROGRAM);
        struct plog_run_size size = plog_size_of(&request->shown[side]);
        if (at == 0) {
            first = size;
            plog_buffer_add_text(&program, own_program);
        } else if (size.ranks != first.ranks || size.threads != first.threads ||
                   plog_scaling_between(first, size) != PLOG_STRONG ||
                   strcmp(own_program, plog_buffer_text(&program)) != 0) {
            is_good = !plog_command_fail("the runs of one side must have the same ranks, threads, elements and "
                                         "program, and %s and %s do not",
                                         runs->runs[0].path, runs->runs[at].path);
        }
    }
    plog_buffer_free(&program);
    return is_good;
}

static bool read_runs(struct request *request) {
    if (!read_side(request, PLOG_OLD) || !read_side(request, PLOG_NEW))
        return false;
    for (int side = 0; side < PLOG_RUNS; side++) {
        struct plog_repeat median = *plog_median_run(&request->sides[side], request->judged);
        if (request->sides[side].count > 1 && !read_run(request, &median, &request->shown[side]))
            return false;
    }
    return true;
}

/* Leaves only the paths among the words. Returns how many old runs there are, or 0. */
static int take_paths(int *count, char **words) {
    static char separator[] = "";
    int olds = 0, separators = 0;
    for (int at = 0; at < *count; at++)
        words[at] = strcmp(words[at], SEPARATOR) == 0 ? separator : words[at];
    if ((*count = plog_arguments_gather(flags, *count, words)) < 0)
        return 0;
    for (int at = 0; at < *count; at++)
        if (words[at] == separator)
            olds = at - separators++;
        else
            words[at - separators] = words[at];
    *count -= separators;
    if (separators == 0 ? *count == 2 : separators == 1 && olds > 0 && olds < *count)
        return separators == 0 ? 1 : olds;
    plog_command_fail(
        "needs two profiles, as in: plogperf diff old.json new.json; or several on each side of " SEPARATOR);
    return 0;
}

static int run(int count, char **words) {
    struct request request = {.judged = PLOG_STEP_TIME};
    int olds = take_paths(&count, words), status = PLOG_EXIT_ERROR;
    if (olds == 0 || !plog_flag_value(&gate_flag, PLOG_MEASURE_PERCENT, 0, &request.most_percent))
        return status;
    struct plog_repeat *runs = calloc((size_t)count, sizeof *runs);
    if (!runs)
        return plog_command_fail("there is not enough memory");
    for (int at = 0; at < count; at++)
        runs[at].path = words[at];
    request.sides[PLOG_OLD] = (struct plog_side_runs){runs, olds};
    request.sides[PLOG_NEW] = (struct plog_side_runs){runs + olds, count - olds};
    if (read_runs(&request))
        status = write_diff(&request);
    plog_saved_close(&request.shown[PLOG_OLD]);
    plog_saved_close(&request.shown[PLOG_NEW]);
    free(runs);
    return status;
}

const struct plog_command plog_command_diff = {"diff", "OLD... [--versus] NEW... [--fail-above PERCENT]",
                                               "Compare saved runs.", run, print_help};
