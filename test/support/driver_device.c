/* The driver's commands for GPUs, counters and memory. */
#include "driver.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static void *stream_numbered(const char *word) {
    return (void *)(uintptr_t)(16 * strtod(word, NULL)); /* NOLINT(performance-no-int-to-ptr) */
}

static int tell_stand_in(struct call *call) {
    double (*command)(const char *const *words);
    void *symbol = dlsym(RTLD_DEFAULT, "stand_in_command");
    memcpy(&command, &symbol, sizeof symbol);
    call->value = command(call->words);
    return 0;
}

/* Touches so many new pages, or with 0 gives the last lot back. */
static int touch(size_t pages) {
    static char *memory;
    static size_t size;
    if (pages == 0)
        return munmap(memory, size);
    size = pages * (size_t)sysconf(_SC_PAGESIZE);
    memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, size, MADV_NOHUGEPAGE);
    memset(memory, 1, size);
    return 0;
}

static double cpu_seconds(void) {
    struct timespec spent;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return (double)spent.tv_sec + (double)spent.tv_nsec / 1e9;
}

static int compute(double seconds) {
    for (double end = cpu_seconds() + seconds; cpu_seconds() < end;)
        continue;
    return 0;
}

static int is_mapped(struct call *call, const char *name) {
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[1024]; fgets(line, sizeof line, maps);)
        call->value += strstr(line, name) != NULL;
    return fclose(maps);
}

int run_device_command(struct call *call) {
    const char *word = call->words[0] ? call->words[0] : "";
    COMMAND("gpu_begin", PLogGpuTimeBegin(stream_numbered(word)));
    COMMAND("gpu_end", PLogGpuTimeEnd(stream_numbered(word)));
    COMMAND("gpu_flops", PLogGpuFlops(strtod(word, NULL)));
    COMMAND("to_gpu", PLogCpuToGpu(strtod(word, NULL)));
    COMMAND("to_host", PLogGpuToCpu(strtod(word, NULL)));
    COMMAND("load", !dlopen(word, RTLD_NOW | RTLD_GLOBAL));
    COMMAND("device", tell_stand_in(call));
    COMMAND("touch", touch(strtoul(word, NULL, 10)));
    COMMAND("compute", compute(strtod(word, NULL)));
    COMMAND("cpu_seconds", (call->value = cpu_seconds(), 0));
    COMMAND("nap", nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL));
    COMMAND("is_mapped", is_mapped(call, word));
    return UNKNOWN_COMMAND;
}
