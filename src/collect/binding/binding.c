/* Finds where a rank's busy threads may run, whether they have to share CPUs, and whether cores are left unused. */
#include "base/clock.h"
#include "base/text.h"
#include "collect/binding/crowding.h"
#include "collect/binding/placement.h"
#include "collect/collector.h"
#include "comm/comm.h"

#include <math.h>

/* The run's lock guards all of these. */
static uint64_t start_nanoseconds;
static struct plog_census census;

/* This is summed over the ranks of a host. */
static struct {
    float ranks;
    struct host_cpu {
        float need;  /* Each busy thread spreads a demand of one CPU evenly over those that it may use. */
        float ranks; /* How many may use it. */
        /* One rank reads the topology for all, and gives its CPUs' places in these. */
        float is_known, is_allowed, core, package, numa_node;
    } cpus[PLOG_MAX_CPUS];
} host;
static struct plog_cpu_place places[PLOG_MAX_CPUS];

static void start(void) {
    plog_census_start();
    start_nanoseconds = plog_clock_monotonic();
}

/* The kernel's times are ignored if the program supplies its own clock, unless that clock follows real time. */
static bool take_census(void) {
    double elapsed = (double)(plog_clock_monotonic() - start_nanoseconds);
    census.count = 0;
    if (plog_run_option("disable")->plain.on ||
        (plog_clock_source() == PLOG_CLOCK_CALLER && fabs(plog_clock_seconds() * 1e9 - elapsed) >= elapsed / 20))
        return false;
    plog_census_take(&census, plog_run.identity.thread, elapsed);
    return true;
}

static void add_topology(void) {
    const struct plog_cpu_place *own = plog_machine_topology()->places;
    for (int cpu = 0; cpu < PLOG_MAX_CPUS; cpu++)
        host.cpus[cpu] =
            (struct host_cpu){host.cpus[cpu].need, host.cpus[cpu].ranks, own[cpu].is_known, own[cpu].is_allowed,
                              own[cpu].core,       own[cpu].package,     own[cpu].numa_node};
}

/* Returns the CPUs of all the threads. */
static struct plog_cpus survey_host(const struct plog_busy_thread *threads, int count) {
    struct plog_cpus all = {0};
    memset(&host, 0, sizeof host);
    host.ranks = 1;
    for (int cpu = 0; count > 0 && cpu < PLOG_MAX_CPUS; cpu++)
        host.cpus[cpu].ranks = plog_cpus_have(&census.idle_cpus, cpu);
    for (const struct plog_busy_thread *thread = threads; thread < threads + count; thread++)
        for (int cpu = 0, cpus = plog_cpus_count(&thread->cpus); cpu < PLOG_MAX_CPUS; cpu++)
            if (plog_cpus_have(&thread->cpus, cpu)) {
                host.cpus[cpu].need += 1 / (float)cpus;
                host.cpus[cpu].ranks = 1;
                plog_cpus_add(&all, cpu);
            }
    plog_comm_sum_on_host((float *)&host, sizeof host / sizeof(float), add_topology);
    for (int cpu = 0; cpu < PLOG_MAX_CPUS; cpu++) {
        const struct host_cpu *given = &host.cpus[cpu];
        places[cpu] = (struct plog_cpu_place){given->is_known > 0, given->is_allowed > 0, (int16_t)given->core,
                                              (int16_t)given->package, (int16_t)given->numa_node};
    }
    return all;
}

/* If any CPU that the thread may use is not oversubscribed, its binding is not what delays it. */
static bool is_crowded(const struct plog_busy_thread *thread) {
    for (int cpu = 0; cpu < PLOG_MAX_CPUS; cpu++)
        if (plog_cpus_have(&thread->cpus, cpu) && host.cpus[cpu].need <= 1.001F)
            return false;
    return plog_cpus_count(&thread->cpus) > 0;
}

static void set(struct plog_profile *profile, enum plog_metric metric, double value) {
    plog_profile_set(profile, PLOG_TABLE_RUN, plog_profile_run_row(profile), metric, value);
}

/* Of the threads that share CPUs, the one that runs most is taken to hold the others up. Returns true if any do. */
static bool judge_waits(struct plog_profile *profile, const struct plog_busy_thread *threads, int count) {
    double time = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).sum -
                  plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_PAUSED).sum;
    const struct plog_busy_thread *busiest = NULL;
    double longest = 0, all = 0;
    for (const struct plog_busy_thread *thread = threads; thread < threads + count; thread++) {
        longest = fmax(longest, thread->waiting);
        all += thread->waiting;
        if (is_crowded(thread) && (!busiest || thread->running > busiest->running))
            busiest = thread;
    }
    set(profile, METRIC_BUSY_THREADS, count);
    set(profile, METRIC_LONGEST_CPU_WAIT, longest * time);
    set(profile, METRIC_OFF_CPU_IN_MPI, fmax(plog_crowding_seconds(), 0));
    set(profile, METRIC_ALL_CPU_WAITS, all * time);
    set(profile, METRIC_SHARES_CORE, busiest != NULL);
    set(profile, METRIC_CORE_WAIT, busiest ? busiest->waiting * time : 0);
    return busiest;
}

static void judge_cores(struct plog_profile *profile, const struct plog_cpus *own, bool wants_more) {
    struct plog_cpus used = {0}, usable = {0};
    double own_cpus = 0, threads = 0;
    for (int cpu = 0; cpu < PLOG_MAX_CPUS; cpu++) {
        own_cpus += plog_cpus_have(own, cpu) ? 1 / host.cpus[cpu].ranks : 0;
        threads += host.cpus[cpu].need;
        if (host.cpus[cpu].ranks > 0)
            plog_cpus_add(&used, cpu);
        if (host.cpus[cpu].ranks > 0 || places[cpu].is_allowed)
            plog_cpus_add(&usable, cpu);
    }
    set(profile, METRIC_HOST_CPUS, plog_cpus_count(&usable));
    set(profile, METRIC_HOST_RANKS, host.ranks);
    set(profile, METRIC_HOST_THREADS, round(threads));
    struct plog_cpus own_cores = plog_cores_of(own, places);
    used = plog_cores_of(&used, places);
    usable = plog_cores_of(&usable, places);
    set(profile, METRIC_OWN_CPUS, own_cpus);
    set(profile, METRIC_OWN_CORES, plog_cpus_count(&own_cores));
    if (wants_more)
        set(profile, METRIC_SPARE_CORES,
            floorf((float)(plog_cpus_count(&usable) - plog_cpus_count(&used)) / host.ranks));
}

/* An initializing thread that only waits for the others is left out. */
static void judge(struct plog_profile *profile) {
    int skipped = census.count > 1 && !census.is_first_busy, count = census.count - skipped;
    const struct plog_busy_thread *threads = count > 0 ? census.threads + skipped : &(struct plog_busy_thread){0};
    struct plog_cpus own = survey_host(threads, count);
    struct plog_buffer placement = {0};
    if (plog_cpus_count(&own) == 0)
        return;
    plog_add_placement(&placement, threads, count, &own, places);
    plog_cpus_add_all(&own, &census.idle_cpus);
    /* Unless it is told a number, the OpenMP runtime starts a thread for each CPU that the rank is bound to. */
    bool shares_cpus = judge_waits(profile, threads, count);
    judge_cores(profile, &own, shares_cpus || !plog_environment("OMP_NUM_THREADS"));
    profile->incomplete |= placement.failed;
    plog_profile_record(profile, plog_table_info(PLOG_TABLE_PLACEMENTS), PLOG_ABSENT, plog_buffer_text(&placement),
                        &(double){count});
    plog_buffer_free(&placement);
}

static void release(void) {
    plog_census_free(&census);
}

const struct plog_collector plog_binding_collector = {.synchronize = plog_crowding_prepare,
                                                      .start = start,
                                                      .wants_to_agree = take_census,
                                                      .agree = judge,
                                                      .release = release};
