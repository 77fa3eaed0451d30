#include "base/figures.h"

enum {
    RUN = 1 << PLOG_TABLE_RUN,
    FLAT = 1 << PLOG_TABLE_STAGES | 1 << PLOG_TABLE_EVENTS,
    OBJECTS = 1 << PLOG_TABLE_OBJECTS,
    TREE = 1 << PLOG_TABLE_TREE
};

static const struct plog_figure_info figures[PLOG_FIGURES] = {
    [PLOG_FIGURE_FLOPS] = {"flops", "Flops", PLOG_UNIT_NUMBER, PLOG_METRIC_FLOPS, FLAT},
    [PLOG_FIGURE_MESSAGES] = {"messages", "Messages", PLOG_UNIT_NUMBER, PLOG_METRIC_MESSAGES, FLAT},
    [PLOG_FIGURE_BYTES] = {"bytes", "Sent", PLOG_UNIT_BYTES, PLOG_METRIC_BYTES, FLAT},
    [PLOG_FIGURE_RECEIVES] = {"receives", "Receives", PLOG_UNIT_NUMBER, PLOG_METRIC_RECEIVES, FLAT},
    [PLOG_FIGURE_RECEIVED_BYTES] = {"received_bytes", "Received", PLOG_UNIT_BYTES, PLOG_METRIC_RECEIVED_BYTES, FLAT},
    [PLOG_FIGURE_REDUCTIONS] = {"reductions", "Reductions", PLOG_UNIT_NUMBER, PLOG_METRIC_REDUCTIONS, FLAT},
    [PLOG_FIGURE_QUANTITY] = {"quantity", "Quantity", PLOG_UNIT_NUMBER, PLOG_METRIC_QUANTITY, FLAT},
    [PLOG_FIGURE_COUNT] = {"count", "Calls", PLOG_UNIT_NUMBER, PLOG_METRIC_COUNT, FLAT | TREE},
    [PLOG_FIGURE_TIME] = {"time", "Time", PLOG_UNIT_SECONDS, PLOG_METRIC_TIME, RUN | FLAT | TREE},
    [PLOG_FIGURE_SELF] = {"self", "Self", PLOG_UNIT_SECONDS, PLOG_METRIC_SELF, FLAT | TREE},
    [PLOG_FIGURE_CREATED] = {"created", "Created", PLOG_UNIT_NUMBER, PLOG_NO_METRIC, OBJECTS},
    [PLOG_FIGURE_CREATED_BYTES] = {"created_bytes", "Allocated", PLOG_UNIT_BYTES, PLOG_NO_METRIC, OBJECTS},
    [PLOG_FIGURE_DESTROYED] = {"destroyed", "Destroyed", PLOG_UNIT_NUMBER, PLOG_NO_METRIC, OBJECTS},
    [PLOG_FIGURE_DESTROYED_BYTES] = {"destroyed_bytes", "Freed", PLOG_UNIT_BYTES, PLOG_NO_METRIC, OBJECTS},
    [PLOG_FIGURE_PAUSED] = {"paused", "Paused", PLOG_UNIT_SECONDS, PLOG_NO_METRIC, RUN},
    [PLOG_FIGURE_OVERHEAD] = {"overhead", "Overhead", PLOG_UNIT_SECONDS, PLOG_NO_METRIC, RUN},
    [PLOG_FIGURE_ELEMENTS] = {"elements", "Elements", PLOG_UNIT_NUMBER, PLOG_NO_METRIC, RUN},
    [PLOG_FIGURE_THREADS] = {"recording_threads", "Threads", PLOG_UNIT_NUMBER, PLOG_NO_METRIC, RUN},
};

const struct plog_figure_info *plog_figure_info(enum plog_figure figure) {
    return &figures[figure];
}

bool plog_figure_is_in(enum plog_figure figure, enum plog_table_id table) {
    return figures[figure].tables >> table & 1U;
}

enum plog_figure plog_figure_in_order(int place) {
    return (enum plog_figure)((place + PLOG_AMOUNTS) % PLOG_FIGURES);
}

enum plog_figure plog_figure_of_metric(PLogMetric metric) {
    enum plog_figure figure = 0;
    while (figure < PLOG_FIGURES && (metric == PLOG_NO_METRIC || figures[figure].metric != metric))
        figure++;
    return figure;
}

double plog_figure_join_threads(enum plog_figure figure, double first, double second) {
    if (figures[figure].unit == PLOG_UNIT_SECONDS)
        return first > second ? first : second;
    return first + second;
}
