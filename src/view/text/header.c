/* What a text report says before and after its tables. */
#include "base/errors.h"
#include "profile/listing.h"
#include "schema/bridges.h"
#include "view/text/sections.h"

enum { VALUE_COLUMN = 16 };

static const char *plural(double count) {
    return count == 1 ? "" : "s";
}

static void write_text(struct plog_out *out, const char *start, const char *text, int indent) {
    if (out->markup) {
        out->markup->paragraph(out, text);
        return;
    }
    plog_out_text(out, start);
    plog_out_wrapped(out, text, 0, indent, PLOG_LINE_WIDTH);
    plog_out_text(out, "\n");
}

void plog_finish_line(struct plog_out *out, struct plog_buffer *line, int indent) {
    plog_out_needs(out, !line->failed);
    write_text(out, "", plog_buffer_text(line), indent);
    plog_buffer_free(line);
}

void plog_write_paragraph(struct plog_out *out, const char *text) {
    write_text(out, "\n", text, 0);
}

void plog_write_field(struct plog_out *out, const char *label, const char *value) {
    if (out->markup) {
        out->markup->field(out, label, value);
        return;
    }
    int column = plog_out_wrapped(out, label, 0, 0, PLOG_LINE_WIDTH);
    if (*value && column > PLOG_LINE_WIDTH / 2) {
        plog_out_text(out, "\n");
        column = 0;
    }
    int start = column + 2 > VALUE_COLUMN ? column + 2 : VALUE_COLUMN;
    if (*value)
        plog_out_repeat(out, ' ', start - column);
    plog_out_wrapped(out, value, start, VALUE_COLUMN, PLOG_LINE_WIDTH);
    plog_out_text(out, "\n");
}

void plog_finish_field(struct plog_out *out, const char *label, struct plog_buffer *value) {
    if (plog_out_needs(out, !value->failed) && value->size > 0)
        plog_write_field(out, label, value->bytes);
    plog_buffer_free(value);
}

void plog_add_run_name(struct plog_buffer *name, const struct plog_profile *profile) {
    plog_buffer_format(name, "%s, ", plog_profile_metadata_text(profile, PLOG_METADATA_PROGRAM));
    if (profile->metadata[PLOG_METADATA_LONE_RANK].known)
        plog_buffer_format(name, "rank %d alone", profile->first_rank);
    else
        plog_buffer_format(name, "%d rank%s", profile->ranks, plural(profile->ranks));
}

void plog_write_title(struct plog_out *out, const struct plog_profile *profile, const char *report) {
    struct plog_buffer line = {0};
    plog_buffer_format(&line, "PLog %s: ", report);
    plog_add_run_name(&line, profile);
    plog_out_repeat(out, '=', PLOG_LINE_WIDTH);
    plog_out_text(out, "\n");
    plog_finish_line(out, &line, 0);
    plog_out_repeat(out, '=', PLOG_LINE_WIDTH);
    plog_out_text(out, "\n");
    if (profile->incomplete)
        plog_write_field(out, "INCOMPLETE", "Memory ran out while this report was made, and figures are missing.");
}

static void write_text_metadata(struct plog_out *out, const struct plog_profile *profile, const char *label,
                                enum plog_metadata field) {
    if (profile->metadata[field].known)
        plog_write_field(out, label, plog_profile_metadata_text(profile, field));
}

static void add_count(struct plog_buffer *list, const struct plog_metadata_value *field, const char *noun) {
    if (field->known)
        plog_buffer_format(list, "%s%.0f %s%s", list->size ? ", " : "", field->number, noun, plural(field->number));
}

static void add_size(struct plog_buffer *list, const struct plog_metadata_value *field, const char *name) {
    if (field->known)
        plog_buffer_format(list, "%s%s%s", list->size ? ", " : "", name, plog_cell_memory(field->number).text);
}

static bool is_first_of_its_model(const struct plog_table *gpus, int row) {
    int first = 0;
    while (gpus->rows[first].name != gpus->rows[row].name)
        first++;
    return first == row;
}

void plog_write_gpus(struct plog_out *out, const struct plog_profile *profile, bool in_detail) {
    const struct plog_table *gpus = &profile->tables[PLOG_TABLE_GPUS];
    for (int row = 0; row < gpus->count; row++) {
        const struct plog_row *gpu = &gpus->rows[row];
        double memory = plog_profile_stat(profile, PLOG_TABLE_GPUS, row, METRIC_GPU_MEMORY).max;
        struct plog_buffer value = {0};
        if (!in_detail && !is_first_of_its_model(gpus, row))
            continue;
        if (in_detail)
            plog_buffer_format(&value, "device %d%s%s: ", gpu->owner, gpu->detail == PLOG_ABSENT ? "" : " at ",
                               plog_profile_text(profile, gpu->detail));
        plog_buffer_add_text(&value, plog_profile_text(profile, gpu->name));
        if (memory > 0)
            plog_buffer_format(&value, ", %s", plog_cell_memory(memory).text);
        if (!in_detail)
            plog_buffer_format(&value, ", %s", plog_profile_metadata_text(profile, PLOG_METADATA_GPU_RUNTIME));
        if (!in_detail && profile->metadata[PLOG_METADATA_GPU_DRIVER].known)
            plog_buffer_format(&value, ", driver %s", plog_profile_metadata_text(profile, PLOG_METADATA_GPU_DRIVER));
        plog_finish_field(out, "GPU", &value);
    }
}

static void write_machine(struct plog_out *out, const struct plog_profile *profile) {
    const struct plog_metadata_value *metadata = profile->metadata;
    struct plog_buffer value = {0};
    write_text_metadata(out, profile, "Host", PLOG_METADATA_HOST);
    write_text_metadata(out, profile, "OS", PLOG_METADATA_OS);
    write_text_metadata(out, profile, "CPU", PLOG_METADATA_CPU);
    add_count(&value, &metadata[PLOG_METADATA_PACKAGES], "package");
    add_count(&value, &metadata[PLOG_METADATA_CORES], "core");
    add_count(&value, &metadata[PLOG_METADATA_THREADS], "hardware thread");
    add_count(&value, &metadata[PLOG_METADATA_NUMA_NODES], "NUMA node");
    plog_finish_field(out, "Topology", &value);
    add_size(&value, &metadata[PLOG_METADATA_L1_BYTES], "L1d ");
    add_size(&value, &metadata[PLOG_METADATA_L2_BYTES], "L2 ");
    add_size(&value, &metadata[PLOG_METADATA_L3_BYTES], "L3 ");
    plog_finish_field(out, "Caches", &value);
    add_size(&value, &metadata[PLOG_METADATA_MEMORY_BYTES], "");
    plog_finish_field(out, "Memory", &value);
    plog_write_gpus(out, profile, false);
    write_text_metadata(out, profile, "MPI", PLOG_METADATA_MPI);
}

static struct plog_stat of_run(const struct plog_profile *profile, enum plog_metric metric) {
    return plog_profile_stat(profile, PLOG_TABLE_RUN, 0, metric);
}

static void write_traffic_notice(struct plog_out *out, const struct plog_profile *profile) {
    if (plog_profile_lacks_traffic(profile))
        plog_write_field(out, "MPI traffic",
                         "messages were not counted; start the program with plogperf run, or link plogperf-mpi");
}

void plog_write_header(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_buffer value = {0};
    write_text_metadata(out, profile, "Command", PLOG_METADATA_COMMAND);
    write_text_metadata(out, profile, "Date", PLOG_METADATA_DATE);
    write_text_metadata(out, profile, "Batch job", PLOG_METADATA_JOB);
    write_machine(out, profile);
    write_traffic_notice(out, profile);
    const struct plog_bridge *bridge =
        plog_bridge_named(plog_profile_metadata_text(profile, PLOG_METADATA_UNUSED_BRIDGE));
    if (bridge)
        plog_buffer_format(&value, "%s's own events are not recorded; add --bridges %s, or set PLOG_BRIDGES=%s",
                           bridge->title, bridge->name, bridge->name);
    plog_finish_field(out, "Bridges", &value);
    add_count(&value, &profile->metadata[PLOG_METADATA_OPENMP_THREADS], "thread");
    plog_finish_field(out, "OpenMP", &value);

    struct plog_stat elements = of_run(profile, METRIC_ELEMENTS);
    if (elements.sum > 0)
        plog_buffer_format(&value, "%.0f", elements.sum);
    if (elements.min < elements.max)
        plog_buffer_format(&value, ", from %.0f to %.0f a rank", elements.min, elements.max);
    plog_finish_field(out, "Elements", &value);
    for (int row = 0; row < profile->tables[PLOG_TABLE_NOTES].count; row++)
        plog_write_field(out, plog_profile_row_name(profile, PLOG_TABLE_NOTES, row),
                         plog_profile_text(profile, plog_profile_at(profile, PLOG_TABLE_NOTES, row)->detail));
}

void plog_write_run_time(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_stat time = of_run(profile, METRIC_TIME);
    struct plog_stat paused = of_run(profile, METRIC_PAUSED);
    struct plog_stat overhead = of_run(profile, METRIC_OVERHEAD);
    struct plog_buffer value = {0};

    plog_buffer_add_text(&value, plog_cell_seconds(time.mean).text);
    if (strcmp(plog_cell_seconds(time.min).text, plog_cell_seconds(time.max).text) != 0)
        plog_buffer_format(&value, ", from %s on rank %d to %s on rank %d", plog_cell_seconds(time.min).text,
                           time.min_rank, plog_cell_seconds(time.max).text, time.max_rank);
    plog_finish_field(out, "Run time", &value);
    plog_write_efficiency(out, profile);
    if (paused.max > 0)
        plog_buffer_format(&value, "%s (%s)", plog_cell_seconds(paused.mean).text,
                           plog_cell_share(paused.mean, time.mean).text);
    plog_finish_field(out, "Paused", &value);
    struct plog_stat device = of_run(profile, METRIC_GPU_TIME);
    if (device.max > 0)
        plog_buffer_format(&value, "%s (%s)", plog_cell_seconds(device.mean).text,
                           plog_cell_share(device.mean, time.mean).text);
    plog_finish_field(out, "Device time", &value);
    plog_write_usage(out, profile);
    plog_write_thread_fields(out, profile);

    plog_buffer_format(&value, "an estimated %s", plog_cell_seconds(overhead.max).text);
    if (time.max > 0)
        plog_buffer_format(&value, " (%s)", plog_cell_share(overhead.max, time.max).text);
    plog_buffer_add_text(&value, profile->ranks > 1 ? " on the busiest rank" : "");
    bool has_estimates = false;
    for (int row = 0; row < profile->tables[PLOG_TABLE_EVENTS].count; row++)
        has_estimates |= plog_profile_at(profile, PLOG_TABLE_EVENTS, row)->flags & PLOG_ROW_ESTIMATED;
    plog_buffer_add_text(&value,
                         has_estimates ? "; to keep it low, only some calls of the events marked ~ were timed" : "");
    plog_finish_field(out, "PLog overhead", &value);
}

void plog_write_warnings(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_listing listing;
    plog_out_needs(out, plog_listing_make(&listing, profile, PLOG_TABLE_WARNINGS, PLOG_ORDER_ARRIVAL));
    if (listing.count > 0)
        plog_write_paragraph(out, "Warnings");
    for (int at = 0; at < listing.count; at++) {
        int row = listing.entries[at].row;
        const struct plog_row *warning = plog_profile_at(profile, PLOG_TABLE_WARNINGS, row);
        double count = plog_profile_stat(profile, PLOG_TABLE_WARNINGS, row, METRIC_COUNT).sum;
        struct plog_buffer line = {0};
        plog_buffer_format(&line, "  %s, %.0f time%s on ", plog_error_key(warning->owner), count, plural(count));
        if (warning->ranks > 1)
            plog_buffer_format(&line, "%d ranks from ", warning->ranks);
        plog_buffer_format(&line, "rank %d: \"%s\" %s", warning->first_rank, plog_profile_text(profile, warning->name),
                           plog_profile_text(profile, warning->detail));
        plog_finish_line(out, &line, 4);
    }
    plog_listing_free(&listing);
}
