/* Writes a scaling study as text, as json and as a page. */
#include "cli/saved/study.h"
#include "view/html/html.h"
#include "view/text/sections.h"

static const struct plog_cell nothing = {""};

static const struct {
    const char *key, *label;
} factors[PLOG_FACTORS] = {{"parallel", "Parallel"},           {"load_balance", "Load balance"},
                           {"communication", "Communication"}, {"serialization", "Serialization"},
                           {"transfer", "Transfer"},           {"computation", "Computation"}},
  kinds[PLOG_PART_KINDS] = {{"events", "Events that stop scaling"},
                            {"functions", "Functions that stop scaling"},
                            {"sites", "Call sites that stop scaling"}};

static const char *basis_of(const struct plog_study *study) {
    return study->is_per_step ? "time per step" : "run time";
}

static struct plog_cell name_of(const struct plog_study_size *size) {
    struct plog_run_size of = size->trials->size;
    struct plog_cell name;
    if (of.threads > 1)
        (void)snprintf(name.text, sizeof name.text, "%d x %d threads", of.ranks, of.threads);
    else
        (void)snprintf(name.text, sizeof name.text, "%d rank%s", of.ranks, of.ranks > 1 ? "s" : "");
    return name;
}

static void write_verdict(struct plog_out *out, const struct plog_study *study) {
    const struct plog_study_size *good = study->largest_good;
    struct plog_buffer line = {0};
    plog_buffer_format(&line, "The efficiency stays above %.0f%% up to %s", 100 * PLOG_GOOD_EFFICIENCY,
                       name_of(good).text);
    if (good == study->last)
        plog_buffer_format(&line, ", the largest size here, where it is %s.",
                           plog_cell_share(good->efficiency, 1).text);
    else
        plog_buffer_format(&line, "%s. It is %s on %s.", good == study->first ? ", the smallest size here" : "",
                           plog_cell_share(good[1].efficiency, 1).text, name_of(good + 1).text);
    plog_finish_field(out, "Verdict", &line);
    plog_buffer_format(&line, "%s, %s", plog_scaling_name(study->scaling), study->reason);
    plog_finish_field(out, "Scaling", &line);
    plog_buffer_format(&line, "the %s%s, against that on %s", basis_of(study),
                       study->is_per_step ? ", since the step counts differ" : " of the slowest rank",
                       name_of(study->first).text);
    plog_finish_field(out, "Compared", &line);
    for (const char *warning = NULL; (warning = plog_buffer_next_word(&study->warnings, warning));)
        plog_write_field(out, "Warning", warning);
}

static void write_sizes(struct plog_out *out, const struct plog_study *study) {
    struct plog_grid times = {.title = "Size"}, parts = {.title = "POP's factors"};
    PLOG_EACH (struct plog_study_size, size, study->sizes) {
        bool is_repeated = size->repeats > 1;
        plog_grid_row(&times, name_of(size).text, 0);
        plog_grid_cell(&times, "Time", plog_cell_seconds(size->time));
        plog_grid_cell(&times, "Runs", is_repeated ? plog_cell_number(size->repeats) : nothing);
        plog_grid_cell(&times, "Min", is_repeated ? plog_cell_seconds(size->min_time) : nothing);
        plog_grid_cell(&times, "Max", is_repeated ? plog_cell_seconds(size->max_time) : nothing);
        plog_grid_cell(&times, "Speed-up", plog_cell_ratio(size->speedup, 1));
        plog_grid_cell(&times, "Efficiency", plog_cell_share(size->efficiency, 1));
        plog_grid_cell(&times, "Core-hours", plog_cell_number(size->core_hours));
        if (!size->has_factors)
            continue;
        plog_grid_row(&parts, name_of(size).text, 0);
        for (int at = 0; at < PLOG_FACTORS; at++)
            plog_grid_cell(&parts, factors[at].label,
                           size->factors[at] > 0 ? plog_cell_share(size->factors[at], 1) : nothing);
    }
    plog_grid_write(&times, out);
    if (parts.rows == 0)
        plog_write_paragraph(out, "POP's factors need the call sites that plogperf run records.");
    plog_grid_write(&parts, out);
}

static void write_lagging(struct plog_out *out, const struct plog_study *study) {
    const struct plog_cell first = name_of(study->first), last = name_of(study->last);
    bool has_rows = false;
    for (enum plog_part_kind kind = 0; kind < PLOG_PART_KINDS; kind++) {
        struct plog_grid grid = {.title = kinds[kind].label};
        for (int at = 0; at < PLOG_SHOWN_PARTS && study->lagging[kind][at].name; at++) {
            const struct plog_lagging_part *part = &study->lagging[kind][at];
            plog_grid_row(&grid, part->name, 0);
            plog_grid_cell(&grid, first.text, plog_cell_seconds(part->first));
            plog_grid_cell(&grid, last.text, plog_cell_seconds(part->last));
            plog_grid_cell(&grid, "Excess", plog_cell_seconds(part->excess));
            plog_grid_cell(&grid, "Share", plog_cell_share(part->excess, study->last->time));
            has_rows = true;
        }
        plog_grid_write(&grid, out);
    }
    plog_write_paragraph(
        out, has_rows ? "These are self times, as means over ranks. The excess is over perfect scaling, and "
                        "its share is of the time at the largest size. The tables overlap."
                      : "Nothing takes 1% of the time more than perfect scaling would give it.");
    if (study->has_only_events)
        plog_write_paragraph(out, "Much of the time is outside steps, and only events are known by step. To compare "
                                  "functions and call sites too, give every run the same number of steps.");
}

void plog_study_write_text(struct plog_out *out, const struct plog_study *study) {
    plog_write_field(out, "Program", plog_names_text(&study->programs, 0));
    write_verdict(out, study);
    write_sizes(out, study);
    write_lagging(out, study);
}

static void write_size(struct plog_json *json, const struct plog_study_size *size) {
    plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
    plog_json_number(json, "ranks", size->trials->size.ranks);
    plog_json_number(json, "threads", size->trials->size.threads);
    plog_json_number(json, "cores", plog_cores_of(size->trials->size));
    plog_json_number(json, "repeats", size->repeats);
    plog_json_number(json, "time", size->time);
    plog_json_number(json, "min_time", size->min_time);
    plog_json_number(json, "max_time", size->max_time);
    plog_json_number(json, "speedup", size->speedup);
    plog_json_number(json, "efficiency", size->efficiency);
    plog_json_number(json, "core_hours", size->core_hours);
    if (size->has_factors) {
        plog_json_open(json, "factors", '{', PLOG_JSON_ONE_LINE);
        for (int at = 0; at < PLOG_FACTORS; at++)
            if (at != PLOG_COMPUTATION || size->factors[at] > 0)
                plog_json_number(json, factors[at].key, size->factors[at]);
        plog_json_close(json, '}');
    }
    plog_json_close(json, '}');
}

static void write_members(struct plog_json *json, const void *source) {
    const struct plog_study *study = source;
    plog_json_text(json, "program", plog_names_text(&study->programs, 0));
    plog_json_text(json, "scaling", plog_scaling_name(study->scaling));
    plog_json_text(json, "basis", basis_of(study));
    plog_json_number(json, "largest_efficient_ranks", study->largest_good->trials->size.ranks);
    plog_json_number(json, "largest_efficient_threads", study->largest_good->trials->size.threads);
    plog_json_open(json, "runs", '[', PLOG_JSON_LINES);
    PLOG_EACH (struct plog_study_size, size, study->sizes)
        write_size(json, size);
    plog_json_close(json, ']');
    for (enum plog_part_kind kind = 0; kind < PLOG_PART_KINDS; kind++) {
        plog_json_open(json, kinds[kind].key, '[', PLOG_JSON_LINES);
        for (int at = 0; at < PLOG_SHOWN_PARTS && study->lagging[kind][at].name; at++) {
            const struct plog_lagging_part *part = &study->lagging[kind][at];
            plog_json_open(json, NULL, '{', PLOG_JSON_ONE_LINE);
            plog_json_text(json, "name", part->name);
            plog_json_number(json, "first", part->first);
            plog_json_number(json, "last", part->last);
            plog_json_number(json, "excess", part->excess);
            plog_json_close(json, '}');
        }
        plog_json_close(json, ']');
    }
    plog_json_open(json, "warnings", '[', PLOG_JSON_LINES);
    for (const char *warning = NULL; (warning = plog_buffer_next_word(&study->warnings, warning));)
        plog_json_text(json, NULL, warning);
    plog_json_close(json, ']');
}

void plog_study_write_json(struct plog_out *out, const struct plog_study *study) {
    struct plog_json json = {.out = out};
    plog_json_open(&json, NULL, '{', PLOG_JSON_LINES);
    write_members(&json, study);
    plog_json_close(&json, '}');
    plog_out_text(out, "\n");
}

void plog_study_write_html(struct plog_out *out, const struct plog_study *study) {
    struct plog_markup markup;
    struct plog_buffer title = {0};
    plog_buffer_format(&title, "%s, from %s to %s", plog_names_text(&study->programs, 0), name_of(study->first).text,
                       name_of(study->last).text);
    plog_out_needs(out, !title.failed);
    plog_html_begin(out, &markup, plog_buffer_text(&title));
    write_verdict(out, study);
    plog_out_text(out, "<section id=\"plots\"></section>\n");
    write_sizes(out, study);
    write_lagging(out, study);
    plog_html_end(out, write_members, study);
    plog_buffer_free(&title);
}
