/* A run of 10,000 events, for timing the viewers. */
#include <plog/plog.h>

int main(int argc, char **argv) {
    PLogInitialize(&argc, &argv);
    for (int at = 0; at < 10000; at++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Event %d", at);
        PLogRegionBegin(name);
        PLogFlops(at);
        PLogRegionEnd(name);
    }
    return PLogFinalize();
}
