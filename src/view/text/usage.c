/* The header's lines about what a run used, and the marks on sampled times. */
#include "findings/findings.h"
#include "profile/breakdown.h"
#include "view/text/sections.h"

#include <math.h>

static struct plog_stat of_run(const struct plog_profile *profile, enum plog_metric metric) {
    return plog_profile_stat(profile, PLOG_TABLE_RUN, 0, metric);
}

struct part {
    const char *label;
    double seconds;
};

/* Without samples, the events' kinds are all there is to go by. */
static void divide_by_events(struct part *parts, const struct plog_profile *profile) {
    parts[PLOG_COMPUTING].label = "compute";
    parts[PLOG_COMMUNICATING].label = "communication";
    parts[PLOG_DOING_IO].label = "file I/O";
    parts[PLOG_ACTIVITIES] =
        (struct part){"under no event", of_run(profile, METRIC_TIME).mean - of_run(profile, METRIC_PAUSED).mean};
    for (int event = 0; event < profile->tables[PLOG_TABLE_EVENTS].count; event++) {
        double self = plog_profile_stat(profile, PLOG_TABLE_EVENTS, event, METRIC_SELF).mean;
        parts[plog_event_activity(profile, event)].seconds += self;
        parts[PLOG_ACTIVITIES].seconds = fmax(parts[PLOG_ACTIVITIES].seconds - self, 0);
    }
}

/* The parts come largest first, down to half a percent. */
void plog_write_breakdown(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_buffer value = {0};
    struct part parts[PLOG_PARTS];
    double whole = 0, start_up = of_run(profile, METRIC_BEFORE_INIT).mean + of_run(profile, METRIC_IN_INIT).mean;
    for (enum plog_time_part part = 0; part < PLOG_PARTS; part++)
        parts[part] = (struct part){plog_table_info(PLOG_TABLE_BREAKDOWN)->columns[part].label,
                                    plog_breakdown_part(profile, part).mean};
    if (profile->tables[PLOG_TABLE_BREAKDOWN].count == 0)
        divide_by_events(parts, profile);
    for (int part = 0; part < PLOG_PARTS; part++)
        whole += parts[part].seconds;
    for (int shown = 0; whole > 0 && shown < PLOG_PARTS; shown++) {
        struct part *largest = parts;
        for (struct part *part = parts; part < parts + PLOG_PARTS; part++)
            largest = part->seconds > largest->seconds ? part : largest;
        if (largest->seconds > whole / 200)
            plog_buffer_format(&value, "%s%s %.0f%%", shown ? ", " : "", largest->label,
                               100 * largest->seconds / whole);
        largest->seconds = 0;
    }
    if (whole > 0 && start_up >= 0.05)
        plog_buffer_format(&value, "; %.1f s more before MPI_Init returned", start_up);
    plog_finish_field(out, "Time", &value);
}

static void write_cpu_use(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_buffer value = {0};
    struct plog_stat cpu = of_run(profile, METRIC_CPU_TIME);
    double time = of_run(profile, METRIC_TIME).mean;
    if (cpu.max > 0 && time > 0)
        plog_buffer_format(&value, "%.2f cores", cpu.mean / time);
    if (value.size > 0 && profile->ranks > 1)
        plog_buffer_format(&value, " a rank; the least is %.2f, on rank %d", cpu.min / time, cpu.min_rank);
    plog_finish_field(out, "CPU use", &value);
}

static void write_peak_memory(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_buffer value = {0};
    struct plog_stat peak = of_run(profile, METRIC_PEAK_MEMORY);
    peak = peak.max > 0 ? peak : of_run(profile, METRIC_MAX_RESIDENT);
    if (peak.max > 0)
        plog_buffer_format(&value, "%s resident", plog_cell_memory(peak.max).text);
    if (peak.max > 0 && profile->ranks > 1)
        plog_buffer_format(&value, " on rank %d; the least is %s, and the sum %s", peak.max_rank,
                           plog_cell_memory(peak.min).text, plog_cell_memory(peak.sum).text);
    plog_finish_field(out, "Peak memory", &value);
}

void plog_write_usage(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_buffer value = {0};
    if (of_run(profile, METRIC_IN_INIT).max > 0)
        plog_buffer_format(&value, "%.2f s before MPI_Init, and %.2f s in it", of_run(profile, METRIC_BEFORE_INIT).mean,
                           of_run(profile, METRIC_IN_INIT).mean);
    plog_finish_field(out, "Start-up", &value);
    write_cpu_use(out, profile);
    write_peak_memory(out, profile);
    if (of_run(profile, METRIC_CPU_TIME).max > 0)
        plog_buffer_format(&value, "%s read and %s written%s",
                           plog_cell_prefixed(of_run(profile, METRIC_BYTES_READ).sum, "B").text,
                           plog_cell_prefixed(of_run(profile, METRIC_BYTES_WRITTEN).sum, "B").text,
                           profile->ranks > 1 ? ", by all ranks" : "");
    plog_finish_field(out, "I/O", &value);
    if (!plog_profile_is_sampled(profile))
        return;
    double samples = plog_profile_sampling(profile, PLOG_SAMPLING_SAMPLES);
    plog_buffer_format(&value, "%.0f, at up to %.0f Hz", samples, plog_profile_sampling(profile, PLOG_SAMPLING_RATE));
    if (samples > 0)
        plog_buffer_format(&value, "; %g%% of the stacks are complete",
                           floor(1000 * plog_profile_sampling(profile, PLOG_SAMPLING_COMPLETE)) / 10);
    plog_finish_field(out, "Samples", &value);
}

struct plog_cell plog_sampled_cell(const struct plog_profile *profile, double seconds) {
    return plog_cell_estimate(seconds, plog_profile_sampling_error(profile, seconds) > seconds / 5);
}

void plog_write_sampling_note(struct plog_out *out, const struct plog_profile *profile) {
    if (profile->tables[PLOG_TABLE_STACKS].count > 0)
        plog_write_paragraph(out, "The times of functions, libraries and files are summed over a rank's threads, and "
                                  "their share is of that sum. "
                                  "In those tables, a time marked ~ rests on fewer than 25 samples.");
}
