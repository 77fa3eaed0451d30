/* Software-defined events for real PAPI to count: sde:::test::INSTRUCTIONS and CYCLES, each thread's own. */
#include <papi.h>
#include <sde_lib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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

/* The script's "device INSTRUCTIONS CYCLES", or "device shut" for the program's own PAPI_shutdown. */
double stand_in_command(const char *const *words);
double stand_in_command(const char *const *words) {
    if (strcmp(words[0], "shut") == 0) {
        PAPI_shutdown();
        return 0;
    }
    for (int at = 0; at < 2; at++)
        counts[at] += strtoll(words[at], NULL, 10);
    return 0;
}
