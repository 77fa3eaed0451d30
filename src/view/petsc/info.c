/* PETSc's default table, ascii_info. The columns and their formats match PETSc's, because scripts count the fields. */
#include "base/escape.h"
#include "profile/listing.h"
#include "view/formats.h"
#include "view/text/sections.h"

enum { EVENT_WIDTH = 16, STAGE_WIDTH = 15, CLASS_WIDTH = 20 };

/* Sums over ranks, by PETSc's conventions: a send and a receive each count as half a message, and a reduction counts
 * once for all ranks. */
struct totals {
    double time, flops, messages, bytes, reductions;
};

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static struct totals totals_of(const struct plog_profile *profile, enum plog_table_id table, int row) {
    double sums[PLOG_METRICS];
    for (enum plog_metric metric = 0; metric < PLOG_METRICS; metric++)
        sums[metric] = plog_profile_stat(profile, table, row, metric).sum;
    /* The run's row holds sends and receives together as transfers; the other rows hold them separately. */
    return (struct totals){sums[METRIC_TIME], sums[METRIC_FLOPS],
                           sums[METRIC_MESSAGES] / 2 + sums[METRIC_RECEIVES] / 2 + sums[METRIC_TRANSFERS] / 2,
                           sums[METRIC_BYTES] / 2 + sums[METRIC_RECEIVED_BYTES] / 2 +
                               sums[METRIC_TRANSFERRED_BYTES] / 2,
                           sums[METRIC_REDUCTIONS] / profile->ranks};
}

static struct totals percentages(struct totals part, struct totals whole) {
    return (struct totals){100 * ratio(part.time, whole.time), 100 * ratio(part.flops, whole.flops),
                           100 * ratio(part.messages, whole.messages), 100 * ratio(part.bytes, whole.bytes),
                           100 * ratio(part.reductions, whole.reductions)};
}

static void write_right(struct plog_out *out, const char *name, int width) {
    plog_out_repeat(out, ' ', width - plog_out_visible(NULL, name, ""));
    plog_out_visible(out, name, "");
}

/* Writes the first `columns` of the maximum, the ratio of maximum to minimum, the mean and the total. */
static void write_overall(struct plog_out *out, const struct plog_profile *profile, const char *label,
                          enum plog_metric metric, double scale, int columns) {
    struct plog_stat stat = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, metric);
    struct totals run = totals_of(profile, PLOG_TABLE_RUN, 0);
    /* PETSc's mean message length is over messages, not over ranks. */
    double mean = metric == METRIC_TRANSFERRED_BYTES ? ratio(run.bytes, run.messages) : scale * stat.mean;
    plog_out_format(out, "%-22s%5.3e   %7.3f", label, scale * stat.max, ratio(stat.max, stat.min));
    if (columns > 2)
        plog_out_format(out, "   %5.3e", mean);
    if (columns > 3)
        plog_out_format(out, "  %5.3e", scale * stat.sum);
    plog_out_text(out, "\n");
}

static void write_run(struct plog_out *out, const struct plog_profile *profile) {
    plog_out_text(out, "\n                         Max       Max/Min     Avg       Total\n");
    write_overall(out, profile, "Time (sec):", METRIC_TIME, 1, 3);
    write_overall(out, profile, "Objects:", METRIC_CREATED, 1, 3);
    write_overall(out, profile, "Flops:", METRIC_FLOPS, 1, 4);
    write_overall(out, profile, "Flops/sec:", METRIC_FLOP_RATE, 1, 4);
    write_overall(out, profile, "MPI Msg Count:", METRIC_TRANSFERS, 0.5, 4);
    write_overall(out, profile, "MPI Msg Len (bytes):", METRIC_TRANSFERRED_BYTES, 0.5, 4);
    write_overall(out, profile, "MPI Reductions:", METRIC_REDUCTIONS, 1, 2);
}

struct report {
    struct plog_out *out;
    const struct plog_profile *profile;
    struct totals run;
    struct plog_listing stages, events, objects;
    bool memory, gpu; /* Each of these adds columns to the event table. */
};

/* Stages are numbered by their position among those that were used. */
static void for_each_stage(const struct report *report, void (*write)(const struct report *, int number, int stage)) {
    for (int number = 0; number < report->stages.count; number++)
        if (plog_profile_stage_is_visible(report->profile, report->stages.entries[number].row))
            write(report, number, report->stages.entries[number].row);
}

static void write_stage_summary(const struct report *report, int number, int stage) {
    struct totals own = totals_of(report->profile, PLOG_TABLE_STAGES, stage);
    struct totals share = percentages(own, report->run);
    plog_out_format(report->out, "%2d: ", number);
    write_right(report->out, plog_profile_row_name(report->profile, PLOG_TABLE_STAGES, stage), STAGE_WIDTH);
    plog_out_format(report->out, ": %6.4e %5.1f%%  %6.4e %5.1f%%  %5.3e %5.1f%%  %5.3e      %5.1f%%  %5.3e %5.1f%%\n",
                    own.time / report->profile->ranks, share.time, own.flops, share.flops, own.messages, share.messages,
                    ratio(own.bytes, own.messages), share.bytes, own.reductions, share.reductions);
}

static void write_stage_heading(const struct report *report, int number, int stage) {
    plog_out_format(report->out, "\n--- Event Stage %d: ", number);
    plog_out_visible(report->out, plog_profile_row_name(report->profile, PLOG_TABLE_STAGES, stage), "");
    plog_out_text(report->out, "\n");
}

static void write_percentages(struct plog_out *out, struct totals share, int first_width) {
    plog_out_format(out, " %*.0f %2.0f %2.0f %2.0f %2.0f", first_width, share.time, share.flops, share.messages,
                    share.bytes, share.reductions);
}

static double sum_of(const struct report *report, int row, enum plog_metric metric) {
    return plog_profile_stat(report->profile, PLOG_TABLE_EVENTS, row, metric).sum;
}

/* The first three columns describe PETSc's own allocator, so they are always zero. */
static void write_memory_columns(const struct report *report, int row) {
    double change = sum_of(report, row, METRIC_MEMORY_GROWTH) - sum_of(report, row, METRIC_MEMORY_SHRINKAGE);
    plog_out_format(report->out, " %5.0f   %5.0f   %5.0f   %5.0f", 0., 0., 0., change / 1e6);
}

static void write_gpu_columns(const struct report *report, int row) {
    double ranks = report->profile->ranks;
    double flops = sum_of(report, row, METRIC_GPU_FLOPS);
    double time = plog_profile_stat(report->profile, PLOG_TABLE_EVENTS, row, METRIC_GPU_TIME).max;
    if (flops > 0 && time == 0)
        plog_out_text(report->out, "    n/a ");
    else
        plog_out_format(report->out, "   %5.0f", ratio(flops / 1e6, time));
    plog_out_format(
        report->out, "   %4.0f %3.2e %4.0f %3.2e %2.0f", sum_of(report, row, METRIC_TO_GPU_COPIES) / ranks,
        sum_of(report, row, METRIC_TO_GPU_BYTES) / 1e6 / ranks, sum_of(report, row, METRIC_TO_HOST_COPIES) / ranks,
        sum_of(report, row, METRIC_TO_HOST_BYTES) / 1e6 / ranks, 100 * ratio(flops, sum_of(report, row, METRIC_FLOPS)));
}

static void write_event_heading(const struct report *report) {
    enum { MEMORY_WIDTH = 29, GPU_WIDTH = 39 };
    struct plog_out *out = report->out;
    plog_out_text(out, "Event                Count      Time (sec)     Flop                              --- Global "
                       "---  --- Stage ----  Total");
    plog_out_format(out, "%s%s\n", report->memory ? "  Malloc EMalloc MMalloc RMI" : "",
                    report->gpu ? "   GPU    - CpuToGpu -   - GpuToCpu - GPU" : "");
    plog_out_text(out, "                   Max Ratio  Max     Ratio   Max  Ratio  Mess   AvgLen  Reduct  %T %F %M %L "
                       "%R  %T %F %M %L %R Mflop/s");
    plog_out_format(out, "%s%s\n", report->memory ? " Mbytes Mbytes Mbytes Mbytes" : "",
                    report->gpu ? " Mflop/s Count   Size   Count   Size  %F" : "");
    plog_out_rule(out, '-', PLOG_LINE_WIDTH + report->memory * MEMORY_WIDTH + report->gpu * GPU_WIDTH);
}

static void write_event(const struct report *report, int row, struct totals stage) {
    const struct plog_profile *profile = report->profile;
    struct plog_out *out = report->out;
    struct plog_stat count = plog_profile_stat(profile, PLOG_TABLE_EVENTS, row, METRIC_COUNT);
    struct plog_stat time = plog_profile_stat(profile, PLOG_TABLE_EVENTS, row, METRIC_TIME);
    struct plog_stat flops = plog_profile_stat(profile, PLOG_TABLE_EVENTS, row, METRIC_FLOPS);
    struct totals own = totals_of(profile, PLOG_TABLE_EVENTS, row);
    plog_out_repeat(out, ' ',
                    EVENT_WIDTH - plog_out_visible(out, plog_profile_row_name(profile, PLOG_TABLE_EVENTS, row), ""));
    plog_out_format(out, " %7.0f %3.1f %5.4e %3.1f %3.2e %3.1f %2.1e %2.1e %2.1e", count.max,
                    ratio(count.max, count.min), time.max, ratio(time.max, time.min), flops.max,
                    ratio(flops.max, flops.min), own.messages, ratio(own.bytes, own.messages), own.reductions);
    write_percentages(out, percentages(own, report->run), 2);
    write_percentages(out, percentages(own, stage), 3);
    plog_out_format(out, " %5.0f", ratio(own.flops / 1e6, time.max));
    if (report->memory)
        write_memory_columns(report, row);
    if (report->gpu)
        write_gpu_columns(report, row);
    plog_out_text(out, "\n");
}

static void write_events(const struct report *report, int number, int stage) {
    struct plog_span span = plog_listing_span(&report->events, stage);
    struct totals whole = totals_of(report->profile, PLOG_TABLE_STAGES, stage);
    write_stage_heading(report, number, stage);
    plog_out_repeat(report->out, '\n', span.first < span.end);
    for (; span.first < span.end; span.first++)
        write_event(report, report->events.entries[span.first].row, whole);
}

static void write_objects(const struct report *report, int number, int stage) {
    const struct plog_profile *profile = report->profile;
    /* A rank that reports alone is its own process 0. */
    enum plog_metric created = profile->ranks == 1 ? METRIC_CREATED : METRIC_CREATED_ON_RANK_0;
    enum plog_metric destroyed = profile->ranks == 1 ? METRIC_DESTROYED : METRIC_DESTROYED_ON_RANK_0;
    bool first = true;
    write_stage_heading(report, number, stage);
    for (struct plog_span span = plog_listing_span(&report->objects, stage); span.first < span.end; span.first++) {
        int row = report->objects.entries[span.first].row;
        if (plog_profile_at(profile, PLOG_TABLE_OBJECTS, row)->first_rank != profile->first_rank)
            continue;
        plog_out_repeat(report->out, '\n', first);
        first = false;
        write_right(report->out, plog_profile_row_name(profile, PLOG_TABLE_OBJECTS, row), CLASS_WIDTH);
        plog_out_format(report->out, " %5.0f          %5.0f\n",
                        plog_profile_stat(profile, PLOG_TABLE_OBJECTS, row, created).sum,
                        plog_profile_stat(profile, PLOG_TABLE_OBJECTS, row, destroyed).sum);
    }
}

void plog_write_petsc_info(struct plog_out *out, const struct plog_view *view) {
    static const enum plog_metric gpu_metrics[] = {METRIC_GPU_TIME,     METRIC_GPU_FLOPS,      METRIC_TO_GPU_COPIES,
                                                   METRIC_TO_GPU_BYTES, METRIC_TO_HOST_COPIES, METRIC_TO_HOST_BYTES};
    const struct plog_profile *profile = view->profile;
    struct report report = {.out = out, .profile = profile, .run = totals_of(profile, PLOG_TABLE_RUN, 0)};
    plog_out_needs(out, plog_listing_make(&report.stages, profile, PLOG_TABLE_STAGES, PLOG_ORDER_ARRIVAL));
    plog_out_needs(out, plog_listing_make(&report.events, profile, PLOG_TABLE_EVENTS, PLOG_ORDER_ARRIVAL));
    plog_out_needs(out, plog_listing_make(&report.objects, profile, PLOG_TABLE_OBJECTS, PLOG_ORDER_ARRIVAL));
    report.memory = plog_profile_measured(profile, METRIC_PEAK_MEMORY);
    for (int at = 0; at < PLOG_COUNT_OF(gpu_metrics); at++)
        report.gpu |= plog_profile_measured(profile, gpu_metrics[at]);
    plog_write_title(out, profile, "performance summary");
    plog_write_header(out, profile);
    /* Scripts that read PETSc's table find it by this label, and the end of the totals by the next. */
    plog_out_text(
        out, "\n---------- PETSc Performance Summary: in PETSc's format, measured and written by PLog ----------\n");
    write_run(out, profile);
    plog_out_text(out, "\nFlop counting convention: the flops are those that the program declared\n");
    plog_out_text(out, "\nSummary of Stages:   ----- Time ------  ----- Flop ------  --- Messages ---  -- Message "
                       "Lengths --  -- Reductions --\n"
                       "                        Avg     %Total     Avg     %Total    Count   %Total     Avg         "
                       "%Total    Count   %Total\n");
    for_each_stage(&report, write_stage_summary);
    plog_out_text(out, "\n");
    plog_out_rule(out, '-', PLOG_LINE_WIDTH);
    plog_out_rule(out, '-', PLOG_LINE_WIDTH);
    write_event_heading(&report);
    for_each_stage(&report, write_events);
    plog_out_rule(out, '-', PLOG_LINE_WIDTH);
    plog_out_text(out, "\nObject Type          Creations   Destructions. Reports information only for process 0.\n");
    for_each_stage(&report, write_objects);
    plog_out_rule(out, '=', PLOG_LINE_WIDTH);
    plog_write_warnings(out, profile);
    plog_listing_free(&report.stages);
    plog_listing_free(&report.events);
    plog_listing_free(&report.objects);
}
