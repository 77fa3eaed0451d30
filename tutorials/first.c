#include <plog/plog.h>

int main(int argc, char **argv) {
    PLogInitialize(&argc, &argv); /* Takes -log_view out of argv. */
    PLogRegionBegin("Count");
    for (volatile int i = 0; i < 10000000; i = i + 1)
        continue;
    PLogRegionEnd("Count");
    return PLogFinalize(); /* Prints the report. */
}
