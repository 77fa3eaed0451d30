/* The time loop of TRUST's .TU file: its steps, tables, I/O, communication and GPU. */
#include "base/escape.h"
#include "profile/listing.h"
#include "schema/standard_names.h"
#include "view/trust/trust.h"

#include <math.h>

enum { NAME_WIDTH = 40, TABLE_DIGITS = 7, WIDE_LABEL_WIDTH = 85 };
enum { STANDARD_TABLE_WIDTH = 90, CUSTOM_TABLE_WIDTH = 98, NOTICE_WIDTH = 105, GPU_TABLE_WIDTH = 107 };

static const double mebibyte = 0x1p20;
static const double gibibyte = 0x1p30;
static const double little_on_the_gpu = 50;

struct loop {
    struct plog_out *out;
    const struct plog_profile *profile;
    double time, steps; /* Both are means over ranks. */
};

static struct plog_stat of_loop(const struct loop *loop, enum plog_metric metric) {
    return plog_profile_stat(loop->profile, PLOG_TABLE_SECTIONS, PLOG_SECTION_LOOP, metric);
}

static struct plog_stat of_kind(const struct loop *loop, PLogKind kind, enum plog_metric metric) {
    return plog_profile_kind_stat(loop->profile, PLOG_SECTION_LOOP, kind, metric);
}

static double percent_of_loop(const struct loop *loop, double time) {
    return loop->time > 0 ? 100 * time / loop->time : 0;
}

/* A worker may communicate while the main thread is paused, and so for longer than the loop takes; hence the cap. */
static double percent_communicating(const struct loop *loop) {
    return fmin(percent_of_loop(loop, of_loop(loop, METRIC_COMMUNICATION).mean), 100);
}

static void write_line_with_unit(const struct loop *loop, int label_width, const char *label, double value,
                                 const char *unit) {
    plog_out_format(loop->out, "%-*s%-*s %s\n", label_width, label, PLOG_TU_VALUE_WIDTH - 1,
                    plog_cell_plain(value, PLOG_TU_DIGITS).text, unit);
}

static void write_steps(const struct loop *loop) {
    struct plog_out *out = loop->out;
    double skipped = plog_profile_stat(loop->profile, PLOG_TABLE_RUN, 0, METRIC_SKIPPED_STEPS).max;
    struct plog_stat counted = plog_profile_stat(loop->profile, PLOG_TABLE_RUN, 0, METRIC_STEPS);
    struct plog_step_stat steps;
    if (skipped > 0)
        plog_out_format(out, "The figures of this section leave out the first %.0f step%s.\n", skipped,
                        skipped == 1 ? "" : "s");
    if (loop->steps == 0)
        plog_out_text(out, "No time step was counted, so nothing here is given by the step.\n");
    if (counted.min < counted.max)
        plog_out_format(out, "Ranks counted from %.0f to %.0f steps; figures by the step are over the mean.\n",
                        counted.min, counted.max);
    plog_tu_line(out, "Total time of the time loop:", loop->time);
    plog_tu_line(out, "Number of time steps:", counted.max);
    plog_tu_line(out, "Skipped time steps:", skipped);
    if (plog_profile_steps(loop->profile, PLOG_TABLE_RUN, 0, &steps)) {
        plog_tu_line(out, "Average time per time step:", loop->time / loop->steps);
        plog_tu_line(out, "Standard deviation between time steps:", steps.sd);
    }
    plog_tu_line(out, "Time elapsed in the skipped time steps:",
                 plog_profile_stat(loop->profile, PLOG_TABLE_SECTIONS, PLOG_SECTION_WARMUP, METRIC_TIME).mean);
    plog_out_text(out, "\n");
    if (plog_profile_group_ran(loop->profile, PLOG_SECTION_LOOP, PLOG_GROUP_MPI))
        plog_tu_line(out, "Percent of total time spend in communication:", percent_communicating(loop));
    plog_out_text(out, "\n");
}

static void write_row_start(const struct loop *loop, const char *prefix, const char *name, double time, int digits) {
    plog_out_text(loop->out, prefix);
    plog_out_repeat(loop->out, ' ', NAME_WIDTH - (int)strlen(prefix) - plog_out_visible(loop->out, name, "|"));
    plog_out_format(loop->out, " | %-15s | %4.1f%7s | ", plog_cell_plain(time / loop->steps, digits).text,
                    percent_of_loop(loop, time), "");
}

static void write_calls(const struct loop *loop, double calls) {
    plog_out_format(loop->out, "%-15s", plog_cell_plain(calls / loop->steps, PLOG_TU_DIGITS).text);
}

static void write_event(const struct loop *loop, const char *prefix, int row) {
    const enum plog_table_id table = PLOG_TABLE_SECTION_EVENTS;
    write_row_start(loop, prefix, plog_profile_row_name(loop->profile, table, row),
                    plog_profile_stat(loop->profile, table, row, METRIC_TIME).mean, TABLE_DIGITS);
    write_calls(loop, plog_profile_stat(loop->profile, table, row, METRIC_COUNT).mean);
}

static void write_heading(const struct loop *loop, const char *names, const char *time, const char *last, int width) {
    plog_out_format(loop->out, "%-*s | %-15s | %-11s | %-15s%s\n", NAME_WIDTH, names, time, "% loop time",
                    "Call(s)/step", last);
    plog_out_rule(loop->out, '-', width);
}

/* An event can have a row in the loop's section just to hold its time in steps that ran in another section. */
static bool ran_in_loop(const struct loop *loop, int row) {
    return plog_profile_stat(loop->profile, PLOG_TABLE_SECTION_EVENTS, row, METRIC_COUNT).max > 0 ||
           plog_profile_stat(loop->profile, PLOG_TABLE_SECTION_EVENTS, row, METRIC_TIME).max > 0;
}

static int loop_event_named(const struct loop *loop, const char *name) {
    int row = plog_profile_find(loop->profile, PLOG_TABLE_SECTION_EVENTS, PLOG_SECTION_LOOP, name);
    return ran_in_loop(loop, row) ? row : PLOG_ABSENT;
}

static void write_custom_table(const struct loop *loop) {
    struct plog_listing events;
    bool headed = false;
    plog_out_needs(loop->out, plog_listing_make(&events, loop->profile, PLOG_TABLE_SECTION_EVENTS, PLOG_ORDER_ARRIVAL));
    for (struct plog_span span = plog_listing_span(&events, PLOG_SECTION_LOOP); span.first < span.end; span.first++) {
        int row = events.entries[span.first].row;
        if (!ran_in_loop(loop, row) ||
            plog_profile_at(loop->profile, PLOG_TABLE_SECTION_EVENTS, row)->flags & PLOG_ROW_WRAPPED ||
            plog_standard_named(plog_profile_row_name(loop->profile, PLOG_TABLE_SECTION_EVENTS, row)))
            continue;
        if (!headed) {
            plog_out_text(loop->out, "\n");
            write_heading(loop, "Custom counter description", "Time/step", " | Level", CUSTOM_TABLE_WIDTH);
        }
        headed = true;
        write_event(loop, "Custom_counter::", row);
        plog_out_format(loop->out, " | %-5d\n", plog_profile_at(loop->profile, PLOG_TABLE_SECTION_EVENTS, row)->depth);
    }
    plog_listing_free(&events);
}

/* As in TRUST, the standard rows and the other operations add up to the step. */
static void write_tables(const struct loop *loop) {
    double other = loop->time;
    write_heading(loop, "Standard counter description", "Time/step", "", STANDARD_TABLE_WIDTH);
    for (int place = 0; place < PLOG_STANDARD_NAMES; place++) {
        int row = loop_event_named(loop, plog_standard_at(place)->name);
        if (row != PLOG_ABSENT && plog_is_tabled(plog_standard_at(place)->name)) {
            write_event(loop, "", row);
            other -= plog_profile_stat(loop->profile, PLOG_TABLE_SECTION_EVENTS, row, METRIC_TIME).mean;
            plog_out_text(loop->out, "\n");
        }
    }
    write_custom_table(loop);
    write_row_start(loop, "", "Other operations", other > loop->time * 1e-12 ? other : 0, TABLE_DIGITS);
    plog_out_text(loop->out, "\n");
}

static double write_rate(const struct loop *loop, PLogKind kind) {
    double time = of_kind(loop, kind, METRIC_TIME).max;
    return time > 0 ? of_kind(loop, kind, METRIC_QUANTITY).sum / mebibyte / time : 0;
}

static void write_io(const struct loop *loop) {
    double sequential = write_rate(loop, PLOG_KIND_WRITE);
    double parallel = write_rate(loop, PLOG_KIND_WRITE_PARALLEL);
    struct plog_stat backups = of_kind(loop, PLOG_KIND_BACKUP, METRIC_COUNT);
    if (sequential == 0 && parallel == 0 && backups.max == 0)
        return;
    plog_out_text(loop->out, "\n");
    plog_tu_banner(loop->out, "Time loop statistics: IO", '~', PLOG_TU_WIDTH);
    if (sequential > 0)
        write_line_with_unit(loop, PLOG_TU_LABEL_WIDTH, "Output write sequential:", sequential, "MB/s");
    if (parallel > 0)
        write_line_with_unit(loop, PLOG_TU_LABEL_WIDTH, "Output write parallel:", parallel, "MB/s");
    if (backups.max == 0)
        return;
    /* Back-ups are counted for the job, whether one rank or all of them write them. */
    plog_tu_line(loop->out, "Total number of back-up:", backups.max);
    double bytes = of_kind(loop, PLOG_KIND_BACKUP, METRIC_QUANTITY).sum;
    if (bytes > 0)
        write_line_with_unit(loop, PLOG_TU_LABEL_WIDTH,
                             "Total amount of data per back-up:", bytes / mebibyte / backups.max, "MB");
}

static void write_notice(const struct loop *loop, const char *text) {
    plog_out_text(loop->out, "\n");
    plog_out_rule(loop->out, '-', NOTICE_WIDTH);
    plog_out_format(loop->out, "Warning: %s\n", text);
    plog_out_rule(loop->out, '-', NOTICE_WIDTH);
}

static void write_wide_line(const struct loop *loop, const char *label, double value, const char *unit) {
    write_line_with_unit(loop, WIDE_LABEL_WIDTH, label, value, unit);
}

static void write_traffic(const struct loop *loop) {
    double bandwidth = of_loop(loop, METRIC_BANDWIDTH).max;
    double bytes = of_loop(loop, METRIC_BYTES).sum;
    double messages = of_loop(loop, METRIC_MESSAGES).sum;
    if (bandwidth > 0)
        plog_out_format(loop->out, "%-*s%4s GB/s\n", WIDE_LABEL_WIDTH, "Network maximum bandwidth on all processors:",
                        plog_cell_plain(bandwidth / 1e9, PLOG_TU_DIGITS).text);
    if (bytes == 0 || messages == 0)
        return;
    write_wide_line(loop, "Total network traffic:", bytes / 1e6 / (loop->steps > 0 ? loop->steps : 1),
                    loop->steps > 0 ? "MB/time step" : "MB");
    write_wide_line(loop, "Average message size:", bytes / 1e3 / messages, "kB");
}

static void write_communication(const struct loop *loop) {
    struct plog_stat share = of_loop(loop, METRIC_COMMUNICATION_SHARE);
    struct plog_stat waiting = of_loop(loop, METRIC_WAITING_SHARE);
    const struct plog_metadata_value *latency = &loop->profile->metadata[PLOG_METADATA_LATENCY];
    if (loop_event_named(loop, plog_standard_at(PLOG_STANDARD_PETSC_SOLVER)->name) != PLOG_ABSENT)
        write_notice(loop, "a PETSc solver ran. Unless its own messages were timed, the figures below lack them.");
    plog_out_text(loop->out, "\n");
    write_wide_line(
        loop, "Average of the fraction of the time spent in communications between processors:", 100 * share.mean, "%");
    write_wide_line(
        loop, "Max of the fraction of the time spent in communications between processors:", 100 * share.max, "%");
    write_wide_line(
        loop, "Min of the fraction of the time spent in communications between processors:", 100 * share.min, "%");
    if (latency->known)
        write_wide_line(
            loop, "Time of one mpsum measured by an internal bench over 0.1s (network latency):", latency->number, "");
    write_traffic(loop);
    if (!latency->known && loop->profile->ranks > 1)
        return;
    write_wide_line(loop, "Min waiting time:", 100 * waiting.min, "% of total time");
    write_wide_line(loop, "Max waiting time:", 100 * waiting.max, "% of total time");
    write_wide_line(loop, "Avg waiting time:", 100 * waiting.mean, "% of total time");
}

/* Returns the kind's percentage of the loop. */
static double write_gpu_row(const struct loop *loop, const char *label, PLogKind kind) {
    double time = of_kind(loop, kind, METRIC_TIME).mean + of_kind(loop, kind, METRIC_GPU_TIME).mean;
    double bytes = of_kind(loop, kind, METRIC_QUANTITY).mean;
    write_row_start(loop, "", label, time, PLOG_TU_DIGITS);
    write_calls(loop, of_kind(loop, kind, METRIC_COUNT).mean);
    plog_out_text(loop->out, " | ");
    if ((kind == PLOG_KIND_GPU_TO_DEVICE || kind == PLOG_KIND_GPU_TO_HOST) && time > 0 && bytes > 0)
        plog_out_format(loop->out, "%s GB/s", plog_cell_plain(bytes / gibibyte / time, PLOG_TU_DIGITS).text);
    plog_out_text(loop->out, "\n");
    return percent_of_loop(loop, time);
}

static void write_gpu(const struct loop *loop) {
    enum { DIGITS = 3 };
    plog_out_text(loop->out, "\n");
    plog_tu_banner(loop->out, "GPU statistics", '-', GPU_TABLE_WIDTH);
    write_heading(loop, "Counter description", "Time per step", " | Bandwidth ", GPU_TABLE_WIDTH);
    double computing = write_gpu_row(loop, "Libraries:", PLOG_KIND_GPU_LIBRARY);
    computing += write_gpu_row(loop, "Kernels:", PLOG_KIND_GPU_KERNEL);
    double copying = write_gpu_row(loop, "Copy host to device:", PLOG_KIND_GPU_TO_DEVICE);
    copying += write_gpu_row(loop, "Copy device to host:", PLOG_KIND_GPU_TO_HOST);
    double allocating = write_gpu_row(loop, "Alloc/Free on device:", PLOG_KIND_GPU_ALLOC);
    double communicating = percent_communicating(loop);
    double rest = 100 - computing - copying - allocating - communicating;
    plog_out_format(loop->out, "GPU: %s%% Copy H<->D: %s%% Alloc/free: %s%% Comm: %s%% CPU & I/O: %s%%\n",
                    plog_cell_plain(computing, DIGITS).text, plog_cell_plain(copying, DIGITS).text,
                    plog_cell_plain(allocating, DIGITS).text, plog_cell_plain(communicating, DIGITS).text,
                    plog_cell_plain(rest > 1e-9 ? rest : 0, DIGITS).text);
    if (computing < little_on_the_gpu)
        write_notice(loop, "the GPU computes for under 50% of the time loop.");
}

void plog_tu_write_loop(struct plog_out *out, const struct plog_profile *profile) {
    struct loop loop = {out, profile, 0, plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_STEPS).mean};
    loop.time = of_loop(&loop, METRIC_TIME).mean;
    plog_tu_banner(out, plog_trust_section_title(PLOG_SECTION_LOOP), '~', PLOG_TU_WIDTH);
    write_steps(&loop);
    if (loop.steps > 0)
        write_tables(&loop);
    plog_tu_write_exchanges(out, profile, PLOG_SECTION_LOOP, loop.steps);
    plog_tu_write_solver(out, profile, PLOG_SECTION_LOOP);
    write_io(&loop);
    if (plog_profile_group_ran(profile, PLOG_SECTION_LOOP, PLOG_GROUP_MPI))
        write_communication(&loop);
    if (loop.steps > 0 && plog_profile_group_ran(profile, PLOG_SECTION_LOOP, PLOG_GROUP_GPU))
        write_gpu(&loop);
}
