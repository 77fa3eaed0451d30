/* Copies the steps and sections from the recorder into a profile. */
#include "stage/steps.h"
#include "capture/capture.h"
#include "event/events.h"
#include "event/giving_way.h"
#include "event/overhead.h"
#include "schema/kinds.h"
#include "stage/device_steps.h"
#include "stage/section_tally.h"

#include <math.h>

static int section_row(struct plog_profile *profile, const struct plog_section_row *wanted) {
    int section = (int)wanted->section;
    if (wanted->table == PLOG_TABLE_SECTIONS)
        return section;
    bool is_event = wanted->table == PLOG_TABLE_SECTION_EVENTS;
    bool is_aside = plog_step_aside();
    int name = plog_profile_name(profile, is_event ? wanted->event->name : plog_kind_info(wanted->kind)->key);
    int number = plog_profile_row(profile, wanted->table, section, name, 0);
    plog_step_back(is_aside);
    if (number == PLOG_ABSENT)
        return number;
    struct plog_row *row = &profile->tables[wanted->table].rows[number];
    row->order = is_event ? plog_node_id(wanted->event) : wanted->kind;
    if (is_event) {
        plog_capture_describe_event(profile, row, plog_node_id(wanted->event));
        row->depth = row->depth && row->depth < wanted->depth ? row->depth : wanted->depth;
    }
    return number;
}

static void add_share(void *profile, const struct plog_section_row *wanted, enum plog_metric metric, double share) {
    int row = section_row(profile, wanted);
    bool is_aside = plog_step_aside();
    plog_profile_add(profile, wanted->table, row, metric, share);
    plog_step_back(is_aside);
}

void plog_capture_sections(struct plog_profile *profile, const struct plog_thread *thread, int64_t reading) {
    for (enum plog_section section = 0; section < PLOG_SECTIONS; section++)
        if (plog_profile_row(profile, PLOG_TABLE_SECTIONS, PLOG_ABSENT,
                             plog_profile_name(profile, plog_section_name(section)), 0) != (int)section)
            return;
    if (thread)
        plog_tally_sections(
            &(struct plog_section_tally){reading, plog_steps_totals(reading).progress, add_share, profile}, thread);
}

struct step_copy {
    struct plog_profile *profile;
    double steps, rate;
};

static void copy_into_row(const struct step_copy *copy, enum plog_table_id table, int row,
                          const struct plog_series *series) {
    if (row == PLOG_ABSENT)
        return;
    if (!series) {
        copy->profile->tables[table].rows[row].flags |= PLOG_ROW_STEPS_UNKNOWN;
        return;
    }
    bool is_aside = plog_step_aside();
    struct plog_step_stat *column = plog_profile_step_column(copy->profile, table, PLOG_ON_HOST);
    plog_step_back(is_aside);
    if (column)
        column[row] = (struct plog_step_stat){.mean = (double)series->sum / fmax((double)series->steps, 1) / copy->rate,
                                              .min = (double)series->min / copy->rate,
                                              .max = (double)series->max / copy->rate,
                                              .sd = sqrt(series->squares / fmax((double)series->steps, 1)) / copy->rate,
                                              .max_step = (double)series->max_step,
                                              .max_rank = copy->profile->first_rank};
}

/* An event's time per step is always reported in the time loop section, even if the steps ran in another section. */
static int loop_row(struct plog_profile *profile, const struct plog_node *event) {
    int row = plog_profile_find(profile, PLOG_TABLE_SECTION_EVENTS, PLOG_SECTION_LOOP, event->name);
    /* A wrapped MPI call gets no new row: most appear in a section only through their standard counter. */
    if (row != PLOG_ABSENT || profile->tables[PLOG_TABLE_SECTIONS].count < PLOG_SECTIONS ||
        plog_event_locked(plog_node_id(event)).wrapped)
        return row;
    struct plog_section_row wanted = {.table = PLOG_TABLE_SECTION_EVENTS, .section = PLOG_SECTION_LOOP, .event = event};
    for (const struct plog_node *node = event; node; node = plog_node_below(node))
        wanted.depth += plog_node_type(node) == PLOG_NODE_EVENT;
    return section_row(profile, &wanted);
}

int plog_capture_row_of(const struct plog_profile *profile, const struct plog_node *node) {
    int stage = plog_profile_find(profile, PLOG_TABLE_STAGES, PLOG_ABSENT, node->stage->name);
    return node == node->stage ? stage : plog_profile_find(profile, PLOG_TABLE_EVENTS, stage, node->name);
}

static void copy_series(void *context, const struct plog_node *node, bool all_stages,
                        const struct plog_series *series) {
    const struct step_copy *copy = context;
    if (series && series->max == 0)
        return;
    if (all_stages) {
        copy_into_row(copy, PLOG_TABLE_SECTION_EVENTS, loop_row(copy->profile, node), series);
        return;
    }
    copy_into_row(copy, PLOG_TABLE_EVENTS, plog_capture_row_of(copy->profile, node), series);
}

/* Steps that launched no GPU work count as zeros in the statistics. */
static void copy_device_series(void *context, const struct plog_node *node, struct plog_device_series series) {
    const struct step_copy *copy = context;
    enum plog_table_id table = node ? PLOG_TABLE_EVENTS : PLOG_TABLE_RUN;
    int row = node ? plog_capture_row_of(copy->profile, node) : plog_profile_run_row(copy->profile);
    struct plog_step_stat *column = plog_profile_step_column(copy->profile, table, PLOG_ON_DEVICE);
    if (row == PLOG_ABSENT || !column || series.steps == 0)
        return;
    double busy = (double)series.steps;
    double steps = fmax(copy->steps, busy);
    double squares = series.squares + series.mean * series.mean * busy * (steps - busy) / steps;
    copy->profile->tables[table].rows[row].flags |= series.out_of_order ? PLOG_ROW_DEVICE_STEPS_UNKNOWN : 0;
    column[row] = (struct plog_step_stat){.mean = series.mean * busy / steps,
                                          .min = busy < steps ? 0 : series.min,
                                          .max = series.max,
                                          .sd = sqrt(squares / steps),
                                          .max_step = (double)series.max_step,
                                          .max_rank = copy->profile->first_rank};
}

double plog_capture_steps(struct plog_profile *profile, int64_t reading, double rate) {
    struct plog_step_totals totals = plog_steps_totals(reading);
    struct step_copy copy = {profile, (double)totals.counted, rate};
    int run = plog_profile_run_row(profile);
    plog_profile_set(profile, PLOG_TABLE_RUN, run, METRIC_STEPS, copy.steps);
    plog_profile_set(profile, PLOG_TABLE_RUN, run, METRIC_SKIPPED_STEPS, (double)totals.skipped);
    if (totals.counted > 0)
        profile->stepping = (struct plog_stepping){copy.steps, 1, profile->first_rank, (double)totals.first_number};
    copy_into_row(&copy, PLOG_TABLE_RUN, run, &totals.time);
    bool complete = plog_steps_visit_series(reading, copy_series, &copy);
    plog_device_visit_steps(copy_device_series, &copy);
    profile->incomplete |= totals.incomplete || !complete;
    return (double)totals.edge_ticks / rate + (double)(totals.counted + totals.skipped) * 2 * plog_overhead_per_call();
}
