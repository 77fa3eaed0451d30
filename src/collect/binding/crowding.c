#include "collect/binding/crowding.h"

#include "base/clock.h"
#include "base/launcher.h"
#include "device/usage.h"
#include "event/listeners.h"

#include <unistd.h>

/* Only the initializing thread adds to these. Any thread may reset the run. */
static _Atomic int64_t ticks, cpu_nanoseconds;
static const struct plog_node *open_call;
static int64_t opened_at, cpu_when_opened;

static void opened(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    if (!thread->is_main || !node->is_mpi_call || open_call)
        return;
    open_call = node;
    opened_at = now;
    cpu_when_opened = plog_usage_cpu_nanoseconds();
}

static void closed(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    if (!thread->is_main || node != open_call)
        return;
    open_call = NULL;
    cpu_nanoseconds += plog_usage_cpu_nanoseconds() - cpu_when_opened;
    ticks += now - opened_at;
}

static void reset(void) {
    ticks = cpu_nanoseconds = 0;
}

void plog_crowding_prepare(void) {
    static const struct plog_listener listener = {.opened = opened, .closed = closed, .reset = reset};
    reset();
    open_call = NULL;
    int ranks = plog_launcher_ranks_on_host();
    if (ranks > 1 && plog_clock_source() != PLOG_CLOCK_CALLER && ranks > sysconf(_SC_NPROCESSORS_ONLN))
        plog_listeners_add(&listener);
}

double plog_crowding_seconds(void) {
    return (double)ticks / plog_clock_rate() - (double)cpu_nanoseconds / 1e9;
}
