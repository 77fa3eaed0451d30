#include "schema/sites.h"

#define TABLE(name) [PLOG_TABLE_##name - PLOG_TABLE_SITES]

static const struct plog_metric_info sites[PLOG_SITE_COLUMNS + 1] = {
    [PLOG_SITE_TIME] = {"time", .unit = PLOG_UNIT_SECONDS},
    [PLOG_SITE_COUNT] = {"count", .unit = PLOG_UNIT_NUMBER},
    [PLOG_SITE_WAIT] = {"wait", .unit = PLOG_UNIT_SECONDS},
    [PLOG_SITE_BYTES] = {"bytes", .unit = PLOG_UNIT_BYTES},
    [PLOG_SITE_UPPER_WAIT] = {"upper_wait", PLOG_UNIT_SECONDS, .merge = PLOG_MERGE_MEAN},
    [PLOG_SITE_POLLS] = {"polls", .merge = PLOG_MERGE_MEAN},
    [PLOG_SITE_AFTER_POLLS] = {"after_polls", PLOG_UNIT_SECONDS, .merge = PLOG_MERGE_MEAN}};

static const struct plog_metric_info mpi_time[PLOG_MPI_COLUMNS + 1] = {
    [PLOG_MPI_USEFUL] = {"useful", .unit = PLOG_UNIT_SECONDS},
    [PLOG_MPI_WAIT] = {"wait", .unit = PLOG_UNIT_SECONDS},
    [PLOG_MPI_TRANSFER] = {"transfer", .unit = PLOG_UNIT_SECONDS},
    [PLOG_MPI_UPPER_WAIT] = {"upper_wait", PLOG_UNIT_SECONDS, .merge = PLOG_MERGE_MEAN}};

const struct plog_table_info plog_site_tables[] = {
    TABLE(SITES) = {"sites", .columns = sites, .is_pruned = true,
                    .fields =
                        {{.key = "call"}, {"callers", .is_list = true}, {.key = "file"}, {"line", .is_number = true}},
                    .detail_key = "last",
                    .detail_fields = {{"rank", .is_number = true},
                                      {"percent", .is_number = true},
                                      {"functions", .is_list = true},
                                      {"events", .is_list = true}}},
    TABLE(MPI_TIME) = {"mpi_time", .columns = mpi_time, .is_record = true},
    TABLE(STAGE_MPI_TIME) = {"stage_mpi_time", .columns = mpi_time, .fields = {{.key = "stage"}}}};
