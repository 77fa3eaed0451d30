/* What the benchmarks share. A cost is a ratio to two bare reads of the processor's counter, in the same process. */
#ifndef MEASURE_H
#define MEASURE_H

#include <plog/plog.h>

#include <stdlib.h>
#include <time.h>

enum { PAIRS = 8000 };

static const double no_target = 0;

static inline uint64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static inline void read_counter(void) {
#if defined(__x86_64__)
    __asm__ volatile("rdtsc" : : : "rax", "rdx");
#elif defined(__aarch64__)
    uint64_t count;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
#else
    nanoseconds();
#endif
}

static inline void bare_reads(void) {
    for (int pair = 0; pair < PAIRS; pair++) {
        read_counter();
        read_counter();
    }
}

struct cost {
    void (*run)(void);
    double bare, measured; /* Nanoseconds a pair. */
};

static inline void keep_least(double *least, void (*run)(void)) {
    uint64_t start = nanoseconds();
    run();
    double each = (double)(nanoseconds() - start) / PAIRS;
    if (*least == 0 || each < *least)
        *least = each;
}

static inline int compare_figures(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

/* Sorts the figures, and returns the one at that place. */
static inline double ranked(double *figures, int count, int place) {
    qsort(figures, (size_t)count, sizeof *figures, compare_figures);
    return figures[place];
}

static inline void report_heading(const char *title) {
    printf("%-48s %7s %7s %7s %7s\n", title, "ns", "bare ns", "ratio", "target");
}

/* These return false for a missed target. */
static inline bool report_figure(const char *label, double figure, double target) {
    printf("%-64s %7.2f", label, figure);
    if (target != no_target)
        printf(" %7.2f  %s", target, figure <= target ? "met" : "MISSED");
    printf("\n");
    return target == no_target || figure <= target;
}

static inline bool report(const char *label, struct cost cost, double target) {
    char start[96];
    (void)snprintf(start, sizeof start, "%-48s %7.1f %7.1f", label, cost.measured, cost.bare);
    return report_figure(start, cost.measured / cost.bare, target);
}

#endif
