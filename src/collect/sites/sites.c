/* Implements -log_sites. Snapshots and timelines use its listener too, to say where a job hangs. */
#include "collect/collector.h"
#include "collect/sites/record.h"
#include "collect/sites/tables.h"
#include "event/listeners.h"

/* These do not change while the helper thread runs. */
static bool is_reported, is_listening;
static int64_t report_reading;

static void reset(void) {
    plog_sites_generation++;
}

static PLogErr prepare(void) {
    static const struct plog_listener listener = {.reset = reset};
    const struct plog_option_value *sites = plog_collector_option("sites");
    bool has_snapshots = plog_collector_option("snapshot")->words.size > 0;
    is_reported = sites->source == PLOG_SOURCE_NONE ? plog_collector_has_run_defaults() : sites->plain.on;
    is_listening = is_reported || has_snapshots || plog_collector_option("timeline")->words.size > 0;
    plog_records_start(has_snapshots);
    plog_wrapped_listen(&plog_sites_listener, is_listening);
    if (is_listening)
        plog_listeners_add(&listener);
    if (is_listening && plog_wrapped_world)
        plog_records_prepare_walks();
    return PLOG_SUCCESS;
}

static bool is_on(void) {
    return is_reported && plog_wrapped_world;
}

static void fill(struct plog_profile *profile, const struct plog_capture *capture) {
    if (!is_on())
        return;
    int64_t reading = capture->reads_clock ? plog_clock_ticks() : capture->reading;
    if (capture->is_snapshot)
        plog_site_tables_fill(profile, (struct plog_sites_request){reading, .is_on = true, .is_alone = true});
    else
        report_reading = reading;
}

static void agree(struct plog_profile *profile) {
    plog_site_tables_fill(profile, (struct plog_sites_request){report_reading, .is_on = is_on()});
}

static void release(void) {
    plog_wrapped_listen(&plog_sites_listener, false);
    if (is_listening)
        plog_unwind_stop();
    is_reported = is_listening = false;
}

const struct plog_collector plog_sites_collector = {
    .prepare = prepare, .fill = fill, .wants_to_agree = is_on, .agree = agree, .release = release};
