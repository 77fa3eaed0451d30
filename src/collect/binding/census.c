#include "collect/binding/census.h"

#include "collect/helper_thread.h"
#include "device/usage.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>

/* A busy thread runs, or waits to, for this share of the run and this many nanoseconds at least. */
static const double least_share = 0.05, least_nanoseconds = 1e7;

struct reading {
    pid_t thread;
    struct plog_schedule schedule;
};

static struct plog_buffer at_start;

static void read_threads(struct plog_buffer *readings) {
    DIR *folder = opendir("/proc/self/task");
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream. */
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        struct reading reading = {.thread = (pid_t)strtol(entry->d_name, NULL, 10)};
        if (reading.thread <= 0)
            continue;
        reading.schedule = plog_usage_schedule(reading.thread);
        PLOG_PACK(readings, reading);
    }
    if (folder)
        closedir(folder);
}

void plog_census_start(void) {
    plog_buffer_free(&at_start);
    read_threads(&at_start);
}

static struct plog_schedule since_start(struct reading now) {
    const struct reading *before = (const void *)at_start.bytes;
    for (size_t at = 0; at < at_start.size / sizeof now; at++)
        if (before[at].thread == now.thread && before[at].schedule.ran <= now.schedule.ran)
            return (struct plog_schedule){now.schedule.ran - before[at].schedule.ran,
                                          now.schedule.waited - before[at].schedule.waited};
    return now.schedule;
}

static void add_idle(struct plog_census *census, const struct plog_cpus *cpus) {
    for (int cpu = 0; cpu < PLOG_MAX_CPUS; cpu++)
        if (plog_cpus_have(cpus, cpu) && plog_cpus_have(&census->threads[0].cpus, cpu))
            return;
    plog_cpus_add_all(&census->idle_cpus, cpus);
}

static void add(struct plog_census *census, struct reading reading, double nanoseconds) {
    struct plog_schedule spent = since_start(reading);
    bool is_busy = (double)(spent.ran + spent.waited) >= fmax(least_share * nanoseconds, least_nanoseconds);
    struct plog_cpus cpus = plog_machine_affinity(reading.thread);
    if (census->count == 0)
        census->is_first_busy = is_busy;
    if (!is_busy && census->count > 0)
        add_idle(census, &cpus);
    else if (PLOG_RESERVE(census->threads, census->capacity, census->count + 1))
        census->threads[census->count++] = (struct plog_busy_thread){(double)spent.ran / nanoseconds,
                                                                     fmin((double)spent.waited / nanoseconds, 1), cpus};
}

void plog_census_take(struct plog_census *census, pid_t first, double nanoseconds) {
    struct plog_buffer now = {0};
    census->count = 0;
    census->idle_cpus = (struct plog_cpus){0};
    add(census, (struct reading){first, plog_usage_schedule(first)}, nanoseconds);
    read_threads(&now);
    const struct reading *readings = (const void *)now.bytes;
    for (size_t at = 0; census->count > 0 && at < now.size / sizeof *readings; at++)
        if (readings[at].thread != first && readings[at].thread != plog_helper_thread_id())
            add(census, readings[at], nanoseconds);
    plog_buffer_free(&now);
}

void plog_census_free(struct plog_census *census) {
    free(census->threads);
    *census = (struct plog_census){0};
    plog_buffer_free(&at_start);
}
