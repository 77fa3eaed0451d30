/* many_records N -log_timeline DIR: makes N records, two for each call. */
#include <plog/plog.h>

#include <stdlib.h>

int main(int argc, char **argv) {
    PLogInitialize(&argc, &argv);
    for (long records = argc > 1 ? strtol(argv[1], NULL, 10) : 0; records > 0; records -= 2) {
        PLOG_SCOPE("Kernel");
    }
    return PLogFinalize();
}
