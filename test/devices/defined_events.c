/* Software-defined events for real PAPI to count: sde:::test::INSTRUCTIONS and CYCLES, each thread's own. */
#include <sde_lib.h>
#include <stdint.h>
#include <stdlib.h>

static _Thread_local long long counts[2];

static long long read_count(void *which) {
    return counts[*(const int *)which];
}

__attribute__((constructor)) static void define_events(void) {
    static int places[] = {0, 1};
    papi_handle_t library = papi_sde_init("test");
    papi_sde_register_counter_cb(library, "INSTRUCTIONS", PAPI_SDE_RO | PAPI_SDE_INSTANT, PAPI_SDE_long_long,
                                 read_count, &places[0]);
    papi_sde_register_counter_cb(library, "CYCLES", PAPI_SDE_RO | PAPI_SDE_INSTANT, PAPI_SDE_long_long, read_count,
                                 &places[1]);
}

/* The script's "device INSTRUCTIONS CYCLES". */
double stand_in_command(const char *const *words);
double stand_in_command(const char *const *words) {
    for (int at = 0; at < 2; at++)
        counts[at] += strtoll(words[at], NULL, 10);
    return 0;
}
