/* plogperf predict uses SimGrid to predict a timeline's run time on other machines. */
#include "base/files.h"
#include "cli/commands.h"
#include "cli/draft_folder.h"
#include "cli/program.h"
#include "cli/reruns.h"
#include "cli/simulation.h"
#include "view/text/sections.h"

#include <errno.h>
#include <stdlib.h>

static struct plog_flag speed_flag = {"--speed", "FACTOR,...",
                                      "how many times as fast the other machine's cores are; 1 by default", NULL};
static struct plog_flag latency_flag = {"--latency", "TIME,...", "of a message between two ranks; 1us by default",
                                        NULL};
static struct plog_flag bandwidth_flag = {"--bandwidth", "RATE,...", "of each rank's link, each way; 10GB/s by default",
                                          NULL};
static struct plog_flag eager_limit_flag = {
    "--eager-limit", "SIZE", "from this size on, a message waits for its receive; 64KiB by default", NULL};
static struct plog_flag platform_flag = {"--platform", "FILE",
                                         "a SimGrid platform, in place of the latency and the bandwidth", NULL};
static struct plog_flag hosts_flag = {"--hostfile", "FILE",
                                      "that platform's host for each rank; by default they take turns", NULL};
static struct plog_flag keep_flag = {"--keep", "DIR", "leave the trace, and the last row's platform and log, there",
                                     NULL};
static struct plog_flag *const flags[] = {PLOG_SIMGRID_FLAGS, &speed_flag,       &latency_flag,
                                          &bandwidth_flag,    &eager_limit_flag, &platform_flag,
                                          &hosts_flag,        &keep_flag,        NULL};

/* This lives until the process exits, so nothing in it is freed. */
static struct {
    struct plog_timeline timeline;
    struct plog_action_rules rules;
    struct plog_action_summary summary;
    struct plog_values speeds, latencies, bandwidths;
    struct plog_simulation simulation;
    struct plog_buffer folder;
    struct plog_grid table;
} own = {.table.title = "Speed"};

static void print_help(void) {
    printf("DIR is the folder of -log_timeline. Lists give a row for each combination. Units: 2us, 10GB/s, 100Gb/s, "
           "2Gflop/s.\n");
    plog_flags_print(flags);
}

static bool take_file(const struct plog_flag *flag, const char **path) {
    *path = flag->given ? realpath(flag->given, NULL) : NULL;
    return *path || !flag->given || !plog_command_fail("cannot read %s: %s", flag->given, strerror(errno));
}

static bool take_flags(void) {
    if (platform_flag.given && (latency_flag.given || bandwidth_flag.given))
        return !plog_command_fail(
            "a platform has its own network, so --platform goes with neither --latency nor --bandwidth");
    if (hosts_flag.given && !platform_flag.given)
        return !plog_command_fail("--hostfile names the hosts of a --platform");
    own.simulation.has_eager_limit = eager_limit_flag.given;
    return plog_rules_take(&own.rules) && plog_flag_values(&speed_flag, PLOG_MEASURE_FACTOR, 1, &own.speeds) &&
           plog_flag_values(&latency_flag, PLOG_MEASURE_TIME, 1e-6, &own.latencies) &&
           plog_flag_values(&bandwidth_flag, PLOG_MEASURE_BANDWIDTH, 1e10, &own.bandwidths) &&
           plog_flag_value(&eager_limit_flag, PLOG_MEASURE_SIZE, 65536, &own.simulation.eager_limit) &&
           take_file(&platform_flag, &own.simulation.platform) && take_file(&hosts_flag, &own.simulation.hosts) &&
           (plog_program_exists(PLOG_SIMULATOR) ||
            !plog_command_fail("needs SimGrid's smpirun on the PATH. Debian and Ubuntu have it in libsimgrid-dev; see "
                               "simgrid.org for others"));
}

/* Returns the simulated hosts' flop rate. With --instructions it is the measured rate, unless --host-speed is given. */
static double host_speed(void) {
    const struct plog_action_summary *summary = &own.summary;
    bool is_measured = own.rules.needs_instructions && !plog_host_speed_flag.given;
    return is_measured && summary->computed > 0 && summary->instructions > 0
               ? summary->instructions / summary->computed * 1e9
               : own.rules.flops_per_second;
}

static struct plog_cell seconds_cell(int64_t nanoseconds) {
    return plog_cell_seconds((double)nanoseconds / 1e9);
}

static bool add_row(double speed, double latency, double bandwidth) {
    struct plog_grid *table = &own.table;
    double seconds;
    own.simulation.folder = own.folder.bytes;
    own.simulation.flops_per_second = host_speed() * speed;
    own.simulation.latency = latency;
    own.simulation.bandwidth = bandwidth;
    if (!plog_simulate(&own.timeline, &own.simulation, &seconds))
        return false;
    plog_grid_row(table, plog_cell_plain(speed, 4).text, 0);
    if (!platform_flag.given) {
        plog_grid_cell(table, "Latency", plog_cell_seconds(latency));
        plog_grid_cell(table, "Bandwidth", plog_cell_prefixed(bandwidth, "B/s"));
    }
    plog_grid_cell(table, "Predicted", plog_cell_seconds(seconds));
    plog_grid_cell(table, "Measured", seconds_cell(own.summary.measured));
    plog_grid_cell(table, "Ratio", plog_cell_ratio(seconds, (double)own.summary.measured / 1e9));
    return true;
}

/* The hosts of a user's platform have a fixed speed, so --speed scales the work in the trace instead. */
static bool write_trace(double speed) {
    own.rules.speed = platform_flag.given ? speed : 1;
    plog_action_summary_free(&own.summary);
    plog_buffer_free(&own.timeline.notices);
    plog_export_simgrid(&own.timeline, own.folder.bytes, &own.rules, &own.summary);
    return !plog_timeline_has_failed(&own.timeline);
}

/* Only a user's platform needs a new trace for each speed. */
static void fill_table(void) {
    for (int speed = 0; speed < own.speeds.count; speed++) {
        if ((speed == 0 || platform_flag.given) && !write_trace(own.speeds.items[speed]))
            return;
        for (int latency = 0; latency < own.latencies.count; latency++)
            for (int bandwidth = 0; bandwidth < own.bandwidths.count; bandwidth++)
                if (!add_row(own.speeds.items[speed], own.latencies.items[latency], own.bandwidths.items[bandwidth]))
                    return;
    }
}

static bool print_table(void) {
    const struct plog_timeline *timeline = &own.timeline;
    const struct plog_action_summary *summary = &own.summary;
    struct plog_out out = {.stream = stdout};
    struct plog_buffer line = {0};
    plog_buffer_format(&line, "%s on %s", timeline->ranks->program,
                       plog_cell_counted(timeline->rank_count, timeline->rank_count == 1 ? "rank" : "ranks").text);
    if (summary->spilled > 0)
        plog_buffer_format(&line, "; spilling its timeline took up to %s, which predictions leave out",
                           seconds_cell(summary->spilled).text);
    plog_write_field(&out, "Run", plog_buffer_text(&line));
    line.size = 0;
    plog_buffer_add_text(&line, own.rules.needs_instructions ? "counted instructions" : "the gaps between MPI calls");
    if (!platform_flag.given || !own.rules.needs_instructions)
        plog_buffer_format(&line, ", at %s", plog_cell_prefixed(host_speed(), "flop/s").text);
    if (summary->dropped > 0)
        plog_buffer_format(&line, "; those under %s are dropped, up to %s on a rank",
                           seconds_cell(own.rules.shortest_gap).text, seconds_cell(summary->dropped).text);
    plog_write_field(&out, "Work", plog_buffer_text(&line));
    plog_write_field(&out, "Machine",
                     platform_flag.given ? platform_flag.given
                                         : "a host for each rank, with a link of its own to one switch");
    plog_buffer_free(&line);
    plog_grid_write(&own.table, &out);
    int error = plog_out_flush(&out);
    return !error || !plog_command_fail("cannot write to standard output: %s", strerror(error));
}

static bool predict(const char *folder) {
    struct plog_timeline *timeline = &own.timeline;
    const char *place = keep_flag.given ? keep_flag.given : plog_temporary_folder();
    if (plog_timeline_open(timeline, folder, PLOG_EVERY_RANK) && plog_command_tell(timeline)) {
        int error = plog_draft_open(&own.folder, place);
        if (!error)
            fill_table();
        if (!error && keep_flag.given)
            error = plog_draft_commit(&own.folder);
        if (error)
            plog_timeline_fail(timeline, "cannot write in %s: %s", place, strerror(error));
        plog_draft_close(&own.folder);
    }
    return plog_command_tell(timeline) && print_table();
}

static int run(int count, char **words) {
    const char *folder;
    bool good = plog_arguments_take(flags, &folder, 1, "one folder, as in: plogperf predict trace --latency 2us", count,
                                    words) &&
                take_flags() && predict(folder);
    return good ? 0 : PLOG_EXIT_ERROR;
}

const struct plog_command plog_command_predict = {
    "predict", "DIR [--speed FACTOR] [--latency TIME] [--bandwidth RATE] [--platform FILE]",
    "Predict a timeline's run time on another machine, with SimGrid.", run, print_help};
