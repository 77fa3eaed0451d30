#include "device/usage.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { STATUS_BYTES = 4096 };

static _Atomic int64_t own_bytes_read;

void plog_usage_discount_read(int64_t bytes) {
    own_bytes_read += bytes;
}

int64_t plog_usage_cpu_nanoseconds(void) {
    struct timespec spent = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return (int64_t)spent.tv_sec * 1000000000 + spent.tv_nsec;
}

struct plog_usage plog_usage_of_thread(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (struct plog_usage){usage.ru_minflt + usage.ru_majflt, usage.ru_nvcsw, usage.ru_nivcsw};
}

/* Returns the second number of a one-line file in /proc, or -1. */
static int64_t second_number_in(int file) {
    char text[128] = "";
    const char *space = pread(file, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    plog_usage_discount_read((int64_t)strlen(text));
    return space ? strtoll(space, NULL, 10) : -1;
}

bool plog_resident_open(struct plog_held_file *resident) {
    return plog_file_hold(resident, open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
}

int64_t plog_resident_bytes(const struct plog_held_file *resident) {
    int64_t pages = second_number_in(resident->descriptor);
    return pages < 0 ? -1 : pages * sysconf(_SC_PAGESIZE);
}

/* The text is empty if the file cannot be read. */
static void read_text(const char *path, char *text, size_t size) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = file >= 0 ? read(file, text, size - 1) : 0;
    text[got > 0 ? got : 0] = '\0';
    plog_usage_discount_read((int64_t)strlen(text));
    if (file >= 0)
        close(file);
}

struct plog_schedule plog_usage_schedule(pid_t thread) {
    char path[64], text[128], *rest;
    (void)snprintf(path, sizeof path, "/proc/self/task/%ld/schedstat", (long)thread);
    read_text(path, text, sizeof text);
    int64_t ran = strtoll(text, &rest, 10);
    return (struct plog_schedule){ran, strtoll(rest, NULL, 10)};
}

static int64_t number_after(const char *label, const char *text) {
    const char *place = strstr(text, label);
    return place ? strtoll(place + strlen(label), NULL, 10) : 0;
}

/* Unlike the peak from getrusage(), VmHWM restarts at exec, and so leaves out the launcher's memory. */
int64_t plog_resident_peak(void) {
    char status[STATUS_BYTES];
    read_text("/proc/self/status", status, sizeof status);
    return number_after("\nVmHWM:", status) * 1024;
}

static double seconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void plog_usage_of_process(double totals[PLOG_PROCESS_TOTALS]) {
    char text[512];
    int64_t discount = own_bytes_read;
    read_text("/proc/self/io", text, sizeof text);
    totals[PLOG_PROCESS_CPU_SECONDS] = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    totals[PLOG_PROCESS_BYTES_READ] = *text ? (double)(number_after("rchar:", text) - discount) : 0;
    totals[PLOG_PROCESS_BYTES_WRITTEN] = (double)number_after("wchar:", text);
}

/* The start time is the twentieth field after the program's name, which may itself hold spaces and parentheses. */
double plog_usage_age(void) {
    char text[1024];
    read_text("/proc/self/stat", text, sizeof text);
    const char *field = strrchr(text, ')');
    for (int passed = 0; field && passed < 20; passed++)
        field = strchr(field + 1, ' ');
    double ticks = field ? (double)strtoll(field, NULL, 10) : 0;
    return ticks > 0 ? seconds_on(CLOCK_BOOTTIME) - (ticks + 0.5) / (double)sysconf(_SC_CLK_TCK) : 0;
}

bool plog_usage_is_last_thread(void) {
    char status[STATUS_BYTES];
    read_text("/proc/self/status", status, sizeof status);
    return strstr(status, "\nState:\tZ") && strstr(status, "\nThreads:\t2\n");
}
