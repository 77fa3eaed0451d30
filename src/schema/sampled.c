#include "schema/sampled.h"

#define SECONDS(key, label)                                                                                            \
    { key, PLOG_UNIT_SECONDS, label, .merge = PLOG_MERGE_STATISTIC }
#define TABLE(name) [PLOG_TABLE_##name - PLOG_FIRST_DECLARED_TABLE]

static const struct plog_metric_info parts[PLOG_PARTS + 1] = {
    [PLOG_PART_COMPUTE] = SECONDS("compute", "compute"),
    [PLOG_PART_TEXT] = SECONDS("text", "formatting text"),
    [PLOG_PART_IO] = SECONDS("io", "file I/O"),
    [PLOG_PART_MPI_WAIT] = SECONDS("mpi_wait", "MPI waiting"),
    [PLOG_PART_MPI_TRANSFER] = SECONDS("mpi_transfer", "MPI transfer"),
    [PLOG_PART_THREADS_WAIT] = SECONDS("threads_wait", "waiting for threads"),
    [PLOG_PART_GPU_WAIT] = SECONDS("gpu_wait", "waiting for the GPU"),
    [PLOG_PART_BLOCKED] = SECONDS("blocked", "blocked"),
    [PLOG_PART_DESCHEDULED] = SECONDS("descheduled", "waiting for a CPU")};

static const struct plog_metric_info sampling[PLOG_SAMPLING_COLUMNS + 1] = {
    [PLOG_SAMPLING_RATE] = {"rate", .merge = PLOG_MERGE_MAX},
    [PLOG_SAMPLING_SAMPLES] = {"samples", .merge = PLOG_MERGE_SUM},
    [PLOG_SAMPLING_COMPLETE] = {"complete", .merge = PLOG_MERGE_MEAN},
    [PLOG_SAMPLING_TIME] = {"time", PLOG_UNIT_SECONDS, .merge = PLOG_MERGE_MEAN}};

static const struct plog_metric_info openmp[PLOG_OPENMP_COLUMNS + 1] = {
    [PLOG_OPENMP_THREADS] = {"threads", .merge = PLOG_MERGE_STATISTIC},
    [PLOG_OPENMP_AVAILABLE] = SECONDS("available", NULL),
    [PLOG_OPENMP_WORKING] = SECONDS("working", NULL),
    [PLOG_OPENMP_WAITING] = SECONDS("waiting", NULL),
    [PLOG_OPENMP_SERIAL] = SECONDS("serial", NULL)};

static const struct plog_metric_info only_threads[] = {{"threads", .merge = PLOG_MERGE_MAX}, {0}};
static const struct plog_metric_info self_and_time[] = {
    [PLOG_FUNCTION_SELF] = SECONDS("self", "Self"), [PLOG_FUNCTION_TIME] = SECONDS("time", "With callees"), {0}};
static const struct plog_metric_info only_self[] = {SECONDS("self", "Self"), {0}};
static const struct plog_metric_info only_time[] = {SECONDS("time", "Time"), {0}};

const struct plog_table_info plog_sampled_tables[] = {
    TABLE(SAMPLING) = {"sampling", .columns = sampling, .is_record = true},
    TABLE(BREAKDOWN) = {"breakdown", .columns = parts, .is_record = true},
    TABLE(FUNCTIONS) = {"functions", "Functions", .columns = self_and_time, .text_rows = 10, .is_sampled = true,
                        .fields = {{.key = "name"}, {.key = "module"}, {.key = "file"}, {"line", .is_number = true}}},
    TABLE(MODULES) = {"modules", "Libraries", .columns = only_self, .text_rows = 5, .is_sampled = true},
    TABLE(FILES) = {"files", "Files", .columns = only_time, .text_rows = 5, .is_sampled = true,
                    .fields = {{.key = "path"}}},
    TABLE(STACKS) = {"stacks", PLOG_OWNED_BY(STACKS), .columns = only_time, .is_sampled = true,
                     .fields = {{.key = "name"}, {.key = "module"}}},
    TABLE(OPENMP) = {"openmp", .columns = openmp, .is_record = true},
    TABLE(REGIONS) = {"regions", "OpenMP regions", .columns = only_time, .text_rows = 10, .is_sampled = true,
                      .is_elapsed = true, .fields = {{.key = "name"}, {.key = "module"}, {.key = "body"}}},
    TABLE(SERIAL) = {"serial", "Serial, outside the regions", .columns = only_time, .text_rows = 5, .is_sampled = true,
                     .is_elapsed = true, .fields = {{.key = "name"}, {.key = "module"}}},
    TABLE(OWN_TIME) = {"own_time", .columns = only_time, .is_sampled = true, .is_elapsed = true,
                       .fields = {{.key = "name"}, {.key = "caller"}, {.key = "routine"}, {.key = "part"}}},
    TABLE(PLACEMENTS) = {"placements", .columns = only_threads}};
